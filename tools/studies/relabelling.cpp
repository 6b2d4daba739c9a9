#include "studies/relabelling.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/lookup.hpp"
#include "studies/study_cases.hpp"

namespace assize {
namespace {

void add_recorded_opinions(LabelledCase& subject, const StudyCase& known, bool tied) {
  if (known.opinions.empty() && !tied)
    subject.said.push_back({{"", known.label}, Statement::Source::recorded});
  for (const Opinion& opinion : known.opinions)
    subject.said.push_back({opinion, Statement::Source::recorded});
}

struct Known {
  StudyCase subject;
  bool tied;
};

// Each gets the other's opinions. True if that changes the label on record.
bool update(Known& known, LabelledCase& labelled, double pass_score) {
  add_recorded_opinions(labelled, known.subject, known.tied);
  labelled.weigh(pass_score);
  const bool changed = labelled.label != (known.tied ? std::nullopt : std::optional(known.subject.label));
  const StudyCase now = study_case_of(labelled);
  known.subject.label = now.label;
  known.subject.opinions = now.opinions;
  if (!now.tags.empty()) known.subject.tags = now.tags;
  known.tied = !labelled.label;
  return changed;
}

}  // namespace

bool adopt_keys(Study& study, const StudyLabels& labels) {
  std::map<std::pair<std::string_view, double>, std::set<std::string_view>> keys;
  for (const LabelledCase* subject : decided_cases(labels))
    keys[{subject->entry.id, *subject->label}].insert(subject->key);
  for (StudyCase& subject : study.cases) {
    const auto found = keys.find({subject.id, subject.label});
    if (subject.key.empty() && found != keys.end() && found->second.size() == 1)
      subject.key = *found->second.begin();
  }
  return !find_by(study.cases, std::string(), &StudyCase::key);
}

Relabelling relabel(Study& study, const StudyLabels& labels) {
  std::vector<Known> all;
  all.reserve(study.cases.size() + study.tied.size());
  for (StudyCase& subject : std::exchange(study.cases, {})) all.push_back({std::move(subject), false});
  for (StudyCase& subject : std::exchange(study.tied, {})) all.push_back({std::move(subject), true});
  std::map<std::string, std::size_t> by_key;
  for (const Known& known : all) by_key.emplace(known.subject.key, by_key.size());

  Relabelling found;
  for (LabelledCase subject : labels.cases) {
    if (const auto place = by_key.find(subject.key); place != by_key.end()) {
      auto& [known, tied] = all[place->second];
      const bool changed = update(all[place->second], subject, study.pass_score);
      if (tied || !known.values.empty()) {
        ++(changed ? found.counts.corrected : found.counts.known);
        continue;
      }
    }
    if (subject.label) {
      found.unjudged.push_back(std::move(subject));
    } else {
      all.push_back({study_case_of(subject), true});
    }
  }
  found.counts.cases = found.unjudged.size();

  for (Known& known : all) {
    // A tie that is decided before it was ever judged comes back as a new case.
    if (known.tied || !known.subject.values.empty())
      (known.tied ? study.tied : study.cases).push_back(std::move(known.subject));
  }
  return found;
}

}  // namespace assize
