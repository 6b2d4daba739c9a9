#include "core/agreement.hpp"

#include <algorithm>
#include <cmath>

#include "core/exact_sum.hpp"

namespace assize {
namespace {

std::optional<double> value_in(const StudyCase& subject, std::size_t run) {
  return run < subject.values.size() ? subject.values[run] : std::nullopt;
}

std::size_t unscored_in(const Study& study, std::size_t run) {
  return static_cast<std::size_t>(
      std::ranges::count_if(study.cases, [&](const StudyCase& subject) { return !value_in(subject, run); }));
}

void measure_closeness(const Study& study, Agreement& agreement) {
  std::vector<double> labels;
  std::vector<double> values;
  ExactSum errors;
  for (const StudyCase& subject : study.cases) {
    if (const std::optional<double> value = value_in(subject, 0)) {
      labels.push_back(subject.label);
      values.push_back(*value);
      errors.add(std::abs(*value - subject.label));
    }
  }
  agreement.spearman = spearman(labels, values);
  agreement.mae = Share(errors.total(), values.size()).rate();
}

double sample_variance(const std::vector<double>& values) {
  ExactSum sum;
  for (const double value : values) sum.add(value);
  const double mean = sum.mean(values.size());
  ExactSum squares;
  for (const double value : values) squares.add((value - mean) * (value - mean));
  return squares.mean(values.size() - 1);
}

void measure_steadiness(const Study& study, Agreement& agreement) {
  std::size_t repeated = 0;
  std::size_t flipped = 0;
  ExactSum variances;
  for (const StudyCase& subject : study.cases) {
    std::vector<double> values;
    for (const std::optional<double>& value : subject.values) {
      if (value) values.push_back(*value);
    }
    if (values.size() < 2) continue;
    ++repeated;
    variances.add(sample_variance(values));
    const auto [lowest, highest] = std::ranges::minmax(values);
    if (passes(lowest, study.pass_score) != passes(highest, study.pass_score)) ++flipped;
  }
  agreement.variance = Share(variances.total(), repeated).rate();
  agreement.flip_rate = Share(flipped, repeated).rate();
  for (std::size_t run = 0; run < study.runs(); ++run) {
    agreement.most_unscored = std::max(agreement.most_unscored, unscored_in(study, run));
  }
}

Winner winner_by_label(double label) {
  if (label == value_of(Winner::tie)) return Winner::tie;
  return label > value_of(Winner::tie) ? Winner::a : Winner::b;
}

PairAgreement measure_pairs(const Study& study) {
  PairAgreement pair;
  Share right(0, 0);
  std::size_t swapped = 0;
  for (const StudyCase& subject : study.cases) {
    const std::vector<Winner>& winners = subject.order_winners;
    right.part += static_cast<double>(std::ranges::count(winners, winner_by_label(subject.label)));
    right.whole += static_cast<double>(winners.size());
    if (winners.size() != 2) continue;
    ++swapped;
    const double with_a_first = value_of(winners[0]);
    const double with_a_second = value_of(winners[1]);
    if (with_a_first > with_a_second) ++pair.favours_first;
    if (with_a_first < with_a_second) ++pair.favours_second;
  }
  pair.accuracy = right.rate();
  pair.positional_agreement = Share(swapped - pair.favours_first - pair.favours_second, swapped).rate();
  return pair;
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
  if (agreement.youden_lower && *agreement.youden_lower < least_youden) {
    found.push_back(Shortfall::weak_agreement);
  }
  if (agreement.runs < least_runs) found.push_back(Shortfall::too_few_runs);
  return found;
}

}  // namespace

Confusion confusion_at(const Study& study, double pass_score) {
  Confusion table;
  for (const StudyCase& subject : study.cases) {
    if (const std::optional<double> value = value_in(subject, 0)) {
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
                      .unscored = unscored_in(study, 0),
                      .table = table,
                      .tpr = Share(table.tp, table.people_passed()).rate(),
                      .tnr = Share(table.tn, table.people_failed()).rate(),
                      .kappa = kappa(table),
                      .youden_lower = youden_lower(table)};
  measure_closeness(study, agreement);
  measure_steadiness(study, agreement);
  if (study.shape == Shape::pair) agreement.pair = measure_pairs(study);
  agreement.shortfalls = shortfalls_of(agreement);
  return agreement;
}

}  // namespace assize
