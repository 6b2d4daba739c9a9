#include "core/agreement.hpp"

#include <algorithm>

namespace assize {
namespace {

std::optional<double> value_in(const StudyCase& subject, std::size_t run) {
  return run < subject.values.size() ? subject.values[run] : std::nullopt;
}

std::size_t unscored_in(const Study& study, std::size_t run) {
  return static_cast<std::size_t>(
      std::ranges::count_if(study.cases, [&](const StudyCase& subject) { return !value_in(subject, run); }));
}

std::optional<double> flip_rate_of(const Study& study) {
  Share flipped(0, 0);
  for (const StudyCase& subject : study.cases) {
    const std::vector<double> values = subject.scored_values();
    if (values.size() < 2) continue;
    ++flipped.whole;
    const auto [lowest, highest] = std::ranges::minmax(values);
    if (passes(lowest, study.pass_score) != passes(highest, study.pass_score)) ++flipped.part;
  }
  return flipped.rate();
}

std::vector<Shortfall> shortfalls_of(const Agreement& agreement) {
  using namespace admission;
  std::vector<Shortfall> found;
  if (agreement.table.total() < least_labels) found.push_back(Shortfall::too_few_labels);
  if (agreement.table.people_passed() < least_of_each_class) found.push_back(Shortfall::too_few_passes);
  if (agreement.table.people_failed() < least_of_each_class) found.push_back(Shortfall::too_few_fails);
  if (agreement.most_unscored * 100 > agreement.cases * most_unscored_percent) {
    found.push_back(Shortfall::too_many_unscored);
  }
  if (agreement.tied * 100 > (agreement.cases + agreement.tied) * most_tied_percent)
    found.push_back(Shortfall::too_many_ties);
  if (agreement.youden_lower && *agreement.youden_lower < least_youden) {
    found.push_back(Shortfall::weak_agreement);
  }
  if (agreement.runs < least_runs) found.push_back(Shortfall::too_few_runs);
  return found;
}

}  // namespace

Confusion confusion_at(const Study& study, double pass_score, std::optional<std::size_t> cohort) {
  Confusion table;
  for (const StudyCase& subject : study.cases) {
    if (const std::optional<double> value = value_in(subject, 0);
        value && cohort.value_or(subject.cohort) == subject.cohort) {
      table.add(passes(subject.label, pass_score), passes(*value, pass_score));
    }
  }
  return table;
}

std::optional<double> youden_lower(const Confusion& table) {
  if (table.people_passed() == 0 || table.people_failed() == 0) return std::nullopt;
  return youden_lower({table.tp, table.people_passed()}, {table.tn, table.people_failed()}, admission::z);
}

Agreement agreement_of(const Study& study) {
  const Confusion table = confusion_at(study, study.pass_score);
  Agreement agreement{.runs = study.runs(),
                      .cases = study.cases.size(),
                      .tied = study.tied.size(),
                      .unscored = unscored_in(study, 0),
                      .table = table,
                      .tpr = Share(table.tp, table.people_passed()).rate(),
                      .tnr = Share(table.tn, table.people_failed()).rate(),
                      .kappa = kappa(table),
                      .youden_lower = youden_lower(table),
                      .flip_rate = flip_rate_of(study)};
  for (std::size_t run = 0; run < study.runs(); ++run) {
    agreement.most_unscored = std::max(agreement.most_unscored, unscored_in(study, run));
  }
  agreement.shortfalls = shortfalls_of(agreement);
  return agreement;
}

}  // namespace assize
