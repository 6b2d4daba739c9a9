#include "studies/cohorts.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/authority.hpp"
#include "studies/selection_bias.hpp"

namespace assize {
namespace {

// Then the earlier rates would overrate a release.
bool is_more_lenient(const Confusion& before, const Confusion& now) {
  return has_risen({before.fp, before.people_failed()}, {now.fp, now.people_failed()}) ||
         has_risen({before.tp, before.people_passed()}, {now.tp, now.people_passed()});
}

// The first that they are like, or the last such that overrules it. Cohort 0 is the study's first cases.
std::optional<std::size_t> cohort_like(const Study& study, const Approval& approval, const Profile& added) {
  std::optional<std::size_t> found;
  for (std::size_t number = 0; number <= study.cohorts.size(); ++number) {
    if ((!found || study.cohorts[number - 1].overrules) &&
        !unlikeness(study, number, approval, added, 1).any())
      found = number;
  }
  return found;
}

void add_lengths(Study& study, std::size_t number, const Cohort& added) {
  auto& [profile, passed, overrules] = number == 0 ? static_cast<Cohort&>(study) : study.cohorts[number - 1];
  if (profile.cases == 0) return;  // of a study from before lengths were kept
  for (const auto& [length, count] : added.profile.lengths.counts) profile.lengths.counts[length] += count;
  for (const auto& [length, count] : added.passed_lengths.counts) passed.counts[length] += count;
}

// The scored cases that have joined a cohort since it began, the newest first.
std::vector<StudyCase*> later_cases(Study& study, std::size_t number) {
  const std::size_t first = study.cohort(number).profile.cases;
  std::vector<StudyCase*> cases;
  std::size_t scored = 0;
  for (StudyCase& subject : study.cases) {
    if (subject.cohort == number && subject.values.front() && ++scored > first) cases.push_back(&subject);
  }
  std::ranges::reverse(cases);
  // A study from before profiles were kept does not say which cases were its first.
  return first == 0 ? std::vector<StudyCase*>() : cases;
}

// Tests the `added` cases against the cohort's: alone, and then with more and more of its latest additions,
// so that small files cannot do what one large file may not. If the judge is more lenient on them, gives
// those additions. `undrawn` is their file, unless they are a random draw.
std::optional<std::vector<StudyCase*>> contradicting_cases(Study& study, std::size_t number, Confusion added,
                                                           const std::optional<Place>& undrawn) {
  const Confusion all = confusion_at(study, study.pass_score, number);
  const bool could_be_chosen = undrawn && added.judge_failed() > 0;
  std::vector<StudyCase*> later = later_cases(study, number);
  Confusion moved;
  for (std::size_t tested = 0;;) {
    const bool is_last = moved.total() == later.size();
    if (is_last || added.total() >= 2 * tested) {
      tested = added.total();
      const Confusion before{all.tp - moved.tp, all.fn - moved.fn, all.fp - moved.fp, all.tn - moved.tn};
      if (is_more_lenient(before, added)) break;
      if (could_be_chosen) refuse_chosen_additions(before, added, *undrawn);
    }
    if (is_last) return std::nullopt;
    const StudyCase& next = *later[moved.total()];
    for (Confusion* table : {&moved, &added})
      table->add(passes(next.label, study.pass_score), passes(next.values.front().value(), study.pass_score));
  }
  later.resize(moved.total());
  return later;
}

// Gives the number of the cohort that the cases at `positions` join or begin.
std::size_t join_cohort(Record& record, const Study& measured, const LabelledCases& labelled,
                        std::span<const std::uint32_t> positions) {
  Study& study = record.study;
  Cohort added = cohort_of(measured, labelled, positions);
  if (added.profile.cases == 0) return 0;
  // Labels that name no model are like the first ones that name none, whatever the dataset names.
  const Approval approval = added.profile.models.empty() ? Approval() : record.approval.value_or(Approval());
  if (const std::optional<std::size_t> like = cohort_like(study, approval, added.profile)) {
    Study part;
    for (const std::size_t position : positions) part.cases.push_back(measured.cases[position]);
    std::optional<Place> undrawn;
    if (labelled.dataset.sample(positions.front()).empty())
      undrawn = Place{labelled.dataset.place(positions.front()).file};
    const auto contradicting =
        contradicting_cases(study, *like, confusion_at(part, study.pass_score), undrawn);
    if (!contradicting) {
      add_lengths(study, *like, added);
      return *like;
    }
    added.overrules = true;
    for (StudyCase* subject : *contradicting) subject->cohort = study.cohorts.size() + 1;
  }
  study.cohorts.push_back(added);
  return study.cohorts.size();
}

// They count among the cohort's first cases, against which later additions are tested.
void join_decided_ties(Study& study, const Study& measured, const LabelledCases& labelled,
                       std::span<const std::uint32_t> positions) {
  const Cohort ties = cohort_of(measured, labelled, positions);
  const std::size_t number = cohort_like(study, {}, ties.profile).value_or(0);
  add_lengths(study, number, ties);
  Profile& profile = number == 0 ? study.profile : study.cohorts[number - 1].profile;
  if (profile.cases > 0) {
    profile.cases += ties.profile.cases;
    profile.named += ties.profile.named;
    for (const auto& [field, count] : ties.profile.fields) profile.fields[field] += count;
  }
  for (const std::size_t position : positions)
    study.cases.insert(study.cases.begin(), measured.cases[position])->cohort = number;
}

}  // namespace

void extend_study(Record& record, const Study& measured, const LabelledCases& labelled,
                  std::span<const StudyCase> earlier_ties) {
  std::set<std::string_view> tied;
  for (const StudyCase& tie : earlier_ties) tied.insert(tie.key);
  std::map<std::string, std::vector<std::uint32_t>> by_source;
  std::map<std::string, std::vector<std::uint32_t>> ties_by_model;
  for (std::uint32_t position = 0; position < measured.cases.size(); ++position) {
    const std::string draw = labelled.dataset.sample(position);
    const std::string model = labelled.dataset.facts_of(position).model;
    (tied.contains(measured.cases[position].key) ? ties_by_model[model]
                                                 : by_source[draw.empty() ? model : draw])
        .push_back(position);
  }
  for (const auto& [model, positions] : ties_by_model)
    join_decided_ties(record.study, measured, labelled, positions);
  for (const auto& [source, positions] : by_source) {
    const std::size_t cohort = join_cohort(record, measured, labelled, positions);
    for (const std::size_t position : positions)
      record.study.cases.emplace_back(measured.cases[position]).cohort = cohort;
  }
}

}  // namespace assize
