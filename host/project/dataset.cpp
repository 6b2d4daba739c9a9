#include "project/dataset.hpp"

#include <endian.h>
#include <fmt/core.h>

#include "project/conversation.hpp"
#include "support/packing.hpp"
#include "support/text.hpp"

namespace assize {

Dataset::Stored Dataset::entry(std::size_t position) const {
  return unpack<Stored>(entries_.read(offsets_.at(position)));
}

CaseFacts Dataset::facts_of(std::size_t position) const {
  auto subject = unpack<CaseFacts>(entries_.read(offsets_.at(position)));
  subject.group = groups_.of(position);
  return subject;
}

Case Dataset::at(std::size_t position, Reader reader) const {
  Stored stored = entry(position);
  Case subject{.content_key = stored.content_key};
  if (reader == Reader::check ? !stored.no_output : stored.has_text())
    subject.text = unpack<CaseText>(texts_.read(stored.text_offset));
  subject.facts = static_cast<CaseFacts&&>(stored);
  subject.facts.group = groups_.of(position);
  return subject;
}

Place Dataset::place(std::size_t position) const {
  const Stored stored = entry(position);
  return {stored.file.empty() ? file_ : stored.file, stored.line};
}

DatasetBuilder::DatasetBuilder(const fs::path& file, DataPolicy policy) : policy_(policy) {
  dataset_.file_ = file.string();
  dataset_.facts_.name = repaired_utf8(file.filename().string());
}

void DatasetBuilder::add(CaseEntry entry) {
  if (dataset_.size() == 0) dataset_.facts_.shape = entry.text.shape();
  if (entry.text.shape() != dataset_.facts_.shape) {
    throw SetupError(
        {dataset_.file_, entry.line},
        fmt::format("pairs and single outputs are mixed: this case is not like the one on line {}. "
                    "Keep them in separate files.",
                    dataset_.place(0).line));
  }
  if (entry.id.empty()) entry.id = std::to_string(dataset_.size() + 1);
  if (!entry.no_output) entry.measures = measures_of(entry.text);
  // Only the keys see this. A failed request is no copy of an empty output, nor of another failed request.
  if (entry.no_output) entry.text.set(FieldName::output, {"no output: " + entry.id});
  const CaseKeys keys = keys_of(entry.id, entry.text);
  entry.position = dataset_.size();
  entry.input_key = keys.input;
  entry.text_key = keys.text;
  const std::uint64_t key = htobe64(keys.text);
  digest_.bytes({reinterpret_cast<const char*>(&key), sizeof key});
  repeats_.add(entry.id, entry.group_name, keys);

  for (const auto& [name, field] : entry.text)
    dataset_.facts_.has_conversations = dataset_.facts_.has_conversations || conversation_of(field);
  entry.withheld |= !may_be_sent(policy_);
  const Spool::Offset text_offset = dataset_.texts_.pack(std::exchange(entry.text, {}));
  dataset_.offsets_.push_back(dataset_.entries_.pack(entry, keys.content, text_offset));
}

Dataset DatasetBuilder::finish(Ids ids) && {
  if (dataset_.size() == 0) throw SetupError({dataset_.file_}, "the file holds no cases. Add at least one.");
  std::size_t original = 0;
  std::size_t repeat = dataset_.size();  // the earliest so far
  repeats_.each_like_id([&](std::size_t earlier, std::size_t later) {
    if (later >= repeat || dataset_.entry(earlier).id != dataset_.entry(later).id) return;
    original = earlier;
    repeat = later;
  });
  if (ids == Ids::unique && repeat < dataset_.size()) {
    throw SetupError(dataset_.place(repeat),
                     fmt::format("the id \"{}\" is already used on line {}. Give each case its own id.",
                                 shortened(dataset_.entry(repeat).id, 80), dataset_.place(original).line));
  }
  dataset_.groups_ = repeats_.groups();
  dataset_.facts_.cases = dataset_.size();
  dataset_.facts_.digest = digest_.finish().hex();
  return std::move(dataset_);
}

}  // namespace assize
