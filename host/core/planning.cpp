#include "core/planning.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/agreement.hpp"
#include "core/distributions.hpp"
#include "core/doubt.hpp"

namespace assize {
namespace {

// Nobody will gather more than this many times the evidence that they have.
constexpr double greatest_growth = 100;

bool settled(const Bounds& bounds, double line) { return side_of(bounds, line) != Side::astride; }

std::size_t grown(std::size_t count, double factor) {
  return static_cast<std::size_t>(std::lround(static_cast<double>(count) * factor));
}

Confusion grown(const Confusion& table, double factor) {
  return {grown(table.tp, factor), grown(table.fn, factor), grown(table.fp, factor), grown(table.tn, factor)};
}

// To within a twentieth.
std::optional<double> least_growth(double limit, const std::function<bool(double)>& suffices) {
  double factor = 1;
  while (factor < limit) {
    factor = std::min(factor * 1.05, limit);
    if (suffices(factor)) return factor;
  }
  return std::nullopt;
}

// `formula` is `carried` or `audited`. An audit cannot outgrow the dataset, hence `most_labels_growth`.
Remedy threshold_remedy(decltype(carried) formula, const Confusion& labels, double most_labels_growth,
                        const Tally& tally, const Terms& terms) {
  const double z = normal_quantile(terms.confidence);
  const auto bounds_with = [&](double cases_growth, double labels_growth) {
    const double cases = static_cast<double>(tally.cases()) * cases_growth;
    return formula(grown(labels, labels_growth), {tally.judge_pass_rate().value_or(0) * cases, cases}, z);
  };
  const auto settles = [&](double cases_growth, double labels_growth) {
    return settled(bounds_with(cases_growth, labels_growth), *terms.threshold);
  };

  Remedy remedy{.leans_to_pass = reaches(bounds_with(1, 1).estimate, *terms.threshold)};
  if (settles(1, 1)) return remedy;  // only doubt stands in the way
  auto cases = least_growth(greatest_growth, [&](double factor) { return settles(factor, 1); });
  auto more_labels = least_growth(most_labels_growth, [&](double factor) { return settles(1, factor); });
  if (!cases && !more_labels) {
    cases = more_labels =
        least_growth(greatest_growth, [&](double factor) { return settles(factor, factor); });
    remedy.needs_both = cases.has_value();
  }
  if (cases) remedy.cases = grown(tally.cases(), *cases);
  if (more_labels) remedy.labels = grown(labels.total(), *more_labels);
  return remedy;
}

}  // namespace

PassCounts pass_counts(const Confusion& study, double threshold, double confidence, std::size_t cases) {
  const double z = normal_quantile(confidence);
  // Downwards, so that every count from the answer up will do.
  const auto least_count = [&](double Bounds::* limit, std::size_t count) {
    while (count > 0 && reaches(carried(study, {count - 1, cases}, z).*limit, threshold)) --count;
    return count;
  };
  const std::size_t to_pass = least_count(&Bounds::lower, cases + 1);
  return {to_pass, least_count(&Bounds::upper, to_pass)};
}

double chance_of_passing(const Confusion& study, double quality, std::size_t needed, std::size_t cases) {
  const double true_positive_rate = wilson({study.tp, study.people_passed()}, admission::z).estimate;
  const double false_positive_rate = wilson({study.fp, study.people_failed()}, admission::z).estimate;
  return binomial_tail(needed, cases, std::lerp(false_positive_rate, true_positive_rate, quality));
}

Remedy carried_remedy(const Confusion& study, const Tally& tally, const Terms& terms) {
  return threshold_remedy(carried, study, greatest_growth, tally, terms);
}

Remedy audited_remedy(const Confusion& audit, const Tally& tally, const Terms& terms) {
  return threshold_remedy(audited, audit, Share(tally.cases(), audit.total()).rate().value_or(1), tally,
                          terms);
}

Remedy baseline_remedy(const Differences& differences, const Terms& terms, std::size_t least_pairs) {
  const double line = -*terms.max_drop;
  const double mean = differences.mean().value_or(0);
  const std::size_t certain = differences.pairs() - differences.in_doubt().size();
  const double variance =
      certain < 2 ? 0 : differences.squared_deviations_from(mean) / static_cast<double>(certain - 1);
  const auto settles = [&](std::size_t pairs) {
    const double margin = student_margin(variance * static_cast<double>(pairs - 1), pairs, terms.confidence);
    return settled({mean, mean - margin, mean + margin}, line);
  };

  Remedy remedy{.leans_to_pass = reaches(mean, line)};
  const std::size_t pairs = std::max(differences.pairs(), least_pairs);
  if (settles(pairs)) {
    if (pairs > differences.pairs()) remedy.cases = pairs;
  } else if (const auto growth = least_growth(greatest_growth,
                                              [&](double factor) { return settles(grown(pairs, factor)); })) {
    remedy.cases = grown(pairs, *growth);
  }
  return remedy;
}

std::optional<LabelsWanted> labels_to_admit(const Confusion& study) {
  using namespace admission;
  constexpr std::size_t most_labels = 5000;
  // Where a class has no labels yet, the judge gets the benefit of the doubt.
  const double tpr = Share(study.tp, study.people_passed()).rate().value_or(1);
  const double tnr = Share(study.tn, study.people_failed()).rate().value_or(1);
  const auto youden_with = [&](std::size_t passes, std::size_t fails) {
    return youden_lower({tpr * static_cast<double>(passes), passes},
                        {tnr * static_cast<double>(fails), fails}, z);
  };

  std::size_t passes = std::max(study.people_passed(), least_of_each_class);
  std::size_t fails = std::max(study.people_failed(), least_of_each_class);
  while (passes + fails < least_labels || youden_with(passes, fails) < least_youden) {
    if (passes + fails >= study.total() + most_labels) return std::nullopt;
    ++(youden_with(passes + 1, fails) > youden_with(passes, fails + 1) ? passes : fails);
  }
  return LabelsWanted{passes - study.people_passed(), fails - study.people_failed()};
}

double best_pass_score(const Study& study) {
  constexpr int steps = 20;
  const auto merit = [&](double cut) {
    return std::pair(youden_lower(confusion_at(study, cut)), -std::abs(cut - study.pass_score));
  };
  double best = study.pass_score;
  for (int step = 1; step <= steps; ++step) {
    const double cut = static_cast<double>(step) / steps;
    if (merit(cut) > merit(best)) best = cut;
  }
  return best;
}

}  // namespace assize
