#include "labelling/whole_cases.hpp"

#include "import/import.hpp"
#include "project/case_keys.hpp"

namespace assize {

WholeCases::WholeCases(std::span<const RunFolder> folders, DataPolicy policy) {
  for (const RunFolder& folder : folders) {
    const fs::path file = folder.path() / reviewable_file;
    if (!present(file)) continue;
    Observer silent;  // the run has said all there is to say about these cases
    const Dataset cases = import_cases(file, pieces_of_file(file), {.policy = policy}, silent).dataset;
    for (std::size_t position = 0; position < cases.size(); ++position) {
      const Case subject = cases.at(position);
      mark_ = cases.sample(position);
      if (subject.text) kept_.emplace(subject.facts.text_key, subject);
    }
  }
}

void WholeCases::add_texts(EachCase each_case, TextSource texts) {
  each_case_ = std::move(each_case);
  texts_ = std::move(texts);
}

std::optional<Case> WholeCases::find(const DrawnCase& drawn) const {
  if (!dataset_) {
    const auto found = kept_.find(drawn.text_key);
    return found == kept_.end() ? std::nullopt : std::optional(found->second);
  }
  Case subject = dataset_->at(drawn.position);
  subject.facts.tags.clear();  // a folder keeps none, and its page must be the same
  return subject.text ? std::optional(std::move(subject)) : std::nullopt;
}

void WholeCases::each(const std::function<void(const Case&)>& visit) const {
  for (const auto& [key, subject] : kept_) visit(subject);
  for (std::size_t position = 0; dataset_ && position < dataset_->size(); ++position)
    visit(dataset_->at(position));
  if (!each_case_) return;
  each_case_([&](const CaseFacts& subject) {
    const std::string line = texts_(subject.position, subject.text_key);
    if (line.empty()) return;
    CaseText text = text_in(line);
    const CaseKeys keys = keys_of(subject.id, text);
    if (keys.text == subject.text_key) visit({subject, std::move(text), keys.content});
  });
}

}  // namespace assize
