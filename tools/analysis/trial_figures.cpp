#include "analysis/trial_figures.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/digest.hpp"

namespace assize {
namespace {

// People's passes, or their fails. Empty ones are left out.
std::vector<std::vector<TrialCase>> classes_of(std::span<const TrialCase> cases) {
  std::vector<std::vector<TrialCase>> classes(2);
  for (const TrialCase& subject : cases) classes[subject.people_passed ? 1 : 0].push_back(subject);
  std::erase_if(classes, [](const auto& members) { return members.empty(); });
  return classes;
}

// Of the group that a random case is in.
double mean_group_size(std::span<const TrialCase> cases) {
  std::map<std::size_t, double> sizes;
  double squares = 0;
  for (const TrialCase& subject : cases) squares += 2 * sizes[subject.group]++ + 1;
  return squares / static_cast<double>(cases.size());
}

}  // namespace

std::vector<TrialCase> split_for_trial(const LabelledCases& labelled, double pass_score) {
  std::vector<TrialCase> cases;
  std::map<std::size_t, std::string> least_keys;  // by group
  for (std::size_t position = 0; position < labelled.cases.size(); ++position) {
    const CaseFacts facts = labelled.dataset.facts_of(position);
    if (!facts.has_text()) continue;
    const StudyCase& subject = labelled.cases[position];
    cases.push_back(
        {position, facts.group.value_or(position), subject.label, passes(subject.label, pass_score)});
    std::string& least = least_keys.try_emplace(cases.back().group, subject.key).first->second;
    least = std::min(least, subject.key);
  }
  for (TrialCase& subject : cases)
    subject.held_out = sha256(least_keys.at(subject.group)).hex().front() >= '8';
  return cases;
}

std::vector<TrialCase> part_of(std::span<const TrialCase> cases, bool held_out) {
  std::vector<TrialCase> part;
  std::ranges::copy_if(cases, std::back_inserter(part),
                       [&](const TrialCase& subject) { return subject.held_out == held_out; });
  return part;
}

std::size_t smaller_class(std::span<const TrialCase> cases) {
  const auto passed = static_cast<std::size_t>(std::ranges::count(cases, true, &TrialCase::people_passed));
  return std::min(passed, cases.size() - passed);
}

double balanced_agreement(std::span<const TrialCase> cases, const Marks& right) {
  const auto classes = classes_of(cases);
  double sum = 0;
  for (const std::vector<TrialCase>& members : classes) {
    const auto is_right = [&](const TrialCase& subject) { return right[subject.position]; };
    sum += Share(std::ranges::count_if(members, is_right), members.size()).rate().value_or(0);
  }
  return sum / static_cast<double>(classes.size());
}

PairedDifference paired_difference(std::span<const TrialCase> cases, const Marks& one, const Marks& other) {
  const auto change = [&](const TrialCase& subject) {
    return (one[subject.position] ? 1 : 0) - (other[subject.position] ? 1 : 0);
  };
  PairedDifference difference{.estimate = balanced_agreement(cases, one) - balanced_agreement(cases, other)};
  double variance = 0;
  std::map<std::size_t, double> deviations;  // by group, since a group's cases tend to change together
  const auto classes = classes_of(cases);
  for (const std::vector<TrialCase>& members : classes) {
    // Two judges that happen to differ on few cases would have next to no spread. So each class gets two
    // imaginary groups, one of +1 and one of -1.
    const double group_size = mean_group_size(members);
    const double size = static_cast<double>(members.size()) + 2 * group_size;
    const double weight = 1 / (size * static_cast<double>(classes.size()));
    double sum = 0;
    for (const TrialCase& subject : members) sum += change(subject);
    for (const TrialCase& subject : members)
      deviations[subject.group] += weight * (change(subject) - sum / size);
    difference.centre += weight * sum;
    variance += 2 * std::pow(weight * group_size, 2);
  }
  for (const auto& entry : deviations) variance += entry.second * entry.second;
  difference.error = std::sqrt(variance);
  return difference;
}

}  // namespace assize
