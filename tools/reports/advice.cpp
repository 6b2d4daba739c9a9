#include "reports/advice.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "analysis/unscored.hpp"
#include "console/figures.hpp"
#include "core/lookup.hpp"
#include "reports/advice_authority.hpp"
#include "reports/advice_cases.hpp"
#include "reports/advice_checks.hpp"
#include "reports/advice_controls.hpp"
#include "reports/advice_review.hpp"
#include "reports/advice_slices.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

const LaneFacts* broken_lane_of(const MetricVerdict& metric, const RunFacts& run) {
  return find_by(run.lanes, true, [&](const LaneFacts& lane) {
    return metric.facts && metric.facts->asks(lane.name) && lane.status != LaneStatus::ran;
  });
}

std::string cure_for_unscored(const MetricVerdict& metric, const RunFacts& run) {
  const Tally& tally = metric.tally;
  if (metric.survey.cases == 0) return "Correct `where`, or restore its cases.";
  if (tally.withheld() * 2 > tally.unscored()) {
    return "If these cases may be graded and shown in reports, set data_policy = \"permitted\" under "
           "[dataset] and on "
           "the cases themselves; if not, take them out of the dataset.";
  }
  if (tally.no_output() * 2 > tally.unscored()) {
    return "The file records failed requests, which have no output to judge. Generate those outputs again, "
           "then repeat `assize run`.";
  }
  if (is_check(metric)) return clear_up_doubt(metric);
  if (const LaneFacts* lane = broken_lane_of(metric, run)) {
    return fmt::format("Fix the judge \"{}\" ({}), then repeat `assize run`.", lane->name, lane->reason);
  }
  if (const std::optional<Advice> advice = on_controls(metric)) return advice->step;
  if (tally.errors() * 2 > tally.unscored()) {
    return fmt::format(
        "See what the judge said instead of a score with `assize explain {} ID`, then repeat "
        "`assize run`.",
        metric.name);
  }
  if (tally.count(Failure::timeout) * 2 > tally.unscored()) {
    return "Raise the judge's timeout_seconds and repeat `assize run`, which asks only for what is missing.";
  }
  const bool has_errors = tally.count(Failure::provider_error) * 2 > tally.unscored();
  std::string repeat = fmt::format(
      "{} `assize run`, which asks only for what is missing.",
      has_errors ? "Fix the cause of the judge's errors, which the report gives for each case. Then repeat"
                 : "Repeat");
  if (!metric.approval || tally.scored() == 0) return repeat;
  return repeat + " If the judge keeps refusing the same cases, approve again with a higher --max-unscored.";
}

Advice on_gap(const MetricVerdict& metric, const RunFacts& run) {
  const Tally& tally = metric.tally;
  switch (metric.gap.value_or(Gap::unscored)) {
    case Gap::not_judged:
      return {"The run holds no evidence for this gate.", "Judge it with a full `assize run`."};
    case Gap::no_plugin:
      return {"The judge's plugin is absent or cannot be loaded, so this gate has no evidence.",
              "Install the plugin, check it with `assize plugin list`, then repeat `assize run`."};
    case Gap::lane_skipped:
      return {"The gate's own judge was skipped, and no other may decide for it.",
              cure_for_unscored(metric, run)};
    case Gap::other_study:
      return {
          "The run was not judged under the gate's current study, and the model may have changed in between.",
          "Judge its cases again with `assize run`."};
    case Gap::controls: return on_controls(metric).value();
    case Gap::shard_lacking:
      return {fmt::format("Only {} of {} shards {} here, and part of a run decides nothing.",
                          run.shards.size(), run.shard_count, run.shards.size() == 1 ? "is" : "are"),
              fmt::format("Pass the folders of all {} shards to `assize verdict RUN...`.", run.shard_count)};
    case Gap::stopped_for_other_terms:
      return {"The run stopped early under another approval, and its result does not apply to this one.",
              "Repeat `assize run`, which asks only for the cases that were left out."};
    case Gap::cut_short:
      return {
          fmt::format("--limit left out {} of {}, and a quick look decides nothing.",
                      with_commas(metric.survey.cases - tally.cases()), counted(metric.survey.cases, "case")),
          "Repeat `assize run` without --limit. It asks only about the rest."};
    case Gap::must_pass_unscored: return on_must_pass_open(metric);
    case Gap::slice_in_doubt: return on_slices_in_doubt(metric);
    case Gap::passes_in_doubt:
      return {
          fmt::format("The judge surely fails only {} of {}, and {} in doubt. That could hide a judge that "
                      "passes more than its study allows.",
                      with_commas(tally.count(Standing::failed)), counted(tally.cases(), "case"),
                      with_commas(tally.count(Standing::in_doubt)) +
                          (tally.count(Standing::in_doubt) == 1 ? " is" : " are")),
          clear_up_doubt(metric) + " Or label a draw of `assize sample`, and give it to `--audit`."};
    case Gap::rows_lacking:
      return {fmt::format("The run covers only {} of {}.", with_commas(tally.cases()),
                          counted(metric.survey.cases, "case")),
              "Repeat `assize run`, which asks only for what is missing."};
    case Gap::unscored: break;
  }
  if (tally.cases() == 0) return {"No case matches the metric's `where`.", cure_for_unscored(metric, run)};
  const std::string allowance =
      tally.scored() == 0
          ? ""
          : fmt::format(", and the approval allows {}", percent(metric.approval->terms.max_unscored));
  return {fmt::format("There is no score for {} of {}{}.", with_commas(tally.unscored()),
                      counted(tally.cases(), "case"), allowance),
          cure_for_unscored(metric, run)};
}

Advice on_mismatch(const MetricVerdict& metric) {
  const auto cause = [&]() -> std::string {
    switch (metric.mismatch.value_or(Mismatch::few_pairs)) {
      case Mismatch::metric_absent: return "it did not judge this metric";
      case Mismatch::fingerprint: return "it was judged with another rubric, judge or settings";
      case Mismatch::served_model:
        return "its provider served another model, or needed other requests, than in the study";
      case Mismatch::other_study:
        return "it was not judged under the current study, and the model may have changed in between";
      case Mismatch::stopped_early: return "it stopped early";
      case Mismatch::cut_short: return "--limit cut it short";
      case Mismatch::shard_lacking: return "it lacks a shard (`assize verdict` merges them)";
      case Mismatch::overrated:
        return "the audit shows that people rate this release much lower than the judge does";
      case Mismatch::too_small:
        return fmt::format(
            "it has far fewer than the {} that the gate needs, so much of this run would be "
            "compared with nothing",
            counted(*metric.approval->terms.min_cases, "case"));
      case Mismatch::few_pairs: break;
    }
    return fmt::format("under {}% of its cases are in this run with the same id and input",
                       least_paired_percent);
  };
  const std::string finding = fmt::format("The baseline cannot be compared: {}.", cause());
  if (metric.mismatch == Mismatch::overrated)
    return {finding, "Read the audited cases that people failed and fix them, then draw a new audit."};
  const std::string step =
      "Judge the last good release on today's inputs with `assize run --data FILE --out RUN`, then pass "
      "`--baseline RUN`.";
  if (metric.mismatch.value_or(Mismatch::few_pairs) != Mismatch::few_pairs) return {finding, step};
  return {finding,
          "If each release has new ids, or a new prompt in its `input`, first map `id` and `input` to "
          "columns that stay the same, with `columns` under [dataset]. " +
              step};
}

std::string needed_passes(const MetricVerdict& metric) {
  return fmt::format("{} of all {}", with_commas(metric.facts->early_stop->needed_passes),
                     counted(metric.survey.cases, "case"));
}

Advice on_no_chance(const MetricVerdict& metric) {
  return {fmt::format("With {}{} the gate cannot pass, however good the release is.",
                      counted(metric.survey.cases, "case"),
                      metric.survey.case_weight < 1 ? " in " + counted(metric.survey.groups, "group") : ""),
          "Add cases to the dataset or labels to the study, or approve a lower --threshold."};
}

Advice on_giving_up(const MetricVerdict& metric) {
  if (metric.facts->early_stop->needed_passes > metric.survey.cases) return on_no_chance(metric);
  return {
      fmt::format(
          "It stopped early: the judge passed {} of a random {}, so it will not pass the {} that are needed.",
          with_commas(metric.tally.count(Standing::passed)), with_commas(metric.tally.cases()),
          needed_passes(metric)),
      metric.tally.count(Standing::failed) == 0 ? raise_the_pass_rate(metric)
                                                : "Fix the failing cases in report.html; for exact figures "
                                                  "or a review, repeat `assize run` without "
                                                  "--early-stop."};
}

Advice on(Reason reason, const MetricVerdict& metric, const RunFacts& run) {
  switch (reason) {
    case Reason::below_threshold: return on_threshold(metric);
    case Reason::regression: return on_baseline(metric);
    case Reason::inconclusive: return on_inconclusive(metric, run);
    case Reason::incomplete_evidence: return on_gap(metric, run);
    case Reason::no_gate: {
      const Advice why = on_not_gating(metric, run);
      return {"The metric is required to be a gate, and is not one. " + why.finding,
              metric.retirement ? "Take `required = true` off the metric, or approve it again."
              : metric.calibration != Calibration::uncalibrated
                  ? why.step
                  : fmt::format("If it was approved, commit or restore calibration/{}.json. Otherwise: {}",
                                metric.name, why.step)};
    }
    case Reason::synthetic:
      return {
          "The fake judge can neither pass nor fail a release.",
          "Connect a real judge in assize.toml or, for a demonstration, run again with `--allow-synthetic`."};
    case Reason::stale: return on_staleness(metric, run);
    case Reason::drifted: return on_drift(metric, run);
    case Reason::metric_removed: return on_removal(metric);
    case Reason::audit_required: return on_audit(metric, run);
    case Reason::baseline_missing:
      return {"The gate limits the drop from a baseline, and none was given.",
              "Run again with `--baseline RUN`, the run folder of the last good release. For a first "
              "release, compare its run with itself: `assize verdict RUN --baseline RUN`."};
    case Reason::baseline_not_comparable: return on_mismatch(metric);
    case Reason::cannot_pass: return on_giving_up(metric);
    case Reason::dataset_changed: return on_dataset(metric);
    case Reason::must_pass_failed: return on_must_pass_failed(metric);
    case Reason::needs_review: return on_must_pass_open(metric);
    case Reason::slice_below_threshold: return on_failed_slices(metric);
    case Reason::no_evidence: break;
  }
  return {"No case was scored.", cure_for_unscored(metric, run)};
}

// The reason that gave the metric its outcome: one that blocks comes before one that fails.
Reason leading_reason(const MetricVerdict& metric) {
  const auto rank = [&](Reason reason) {
    const bool fails = contains(std::array{Reason::below_threshold, Reason::regression,
                                           Reason::must_pass_failed, Reason::slice_below_threshold},
                                reason);
    return fails ? 1 : reason == Reason::inconclusive ? 2 : 0;
  };
  return std::ranges::min(metric.reasons, {}, rank);
}

std::string describe(const Approval& approval, bool exact) {
  const Terms& terms = approval.terms;
  std::vector<std::string> demands;
  if (terms.threshold)
    demands.push_back(fmt::format("{} at least {} of cases", exact ? "the check passes" : "people would pass",
                                  percent_beside(*terms.threshold, *terms.threshold)));
  for (const std::string& column : terms.each_slice)
    demands.push_back(fmt::format("no value of `{}` is under that", column));
  if (terms.max_drop)
    demands.push_back(fmt::format("the mean falls at most {:g} from the baseline", *terms.max_drop));
  return fmt::format("A gate, approved by {}: it passes when {}{}.", approval.signature.approver,
                     join(demands, " and "),
                     exact ? "" : fmt::format(", with {} confidence", percent(terms.confidence)));
}

std::vector<std::string> grounds(const MetricVerdict& metric, const RunFacts& run) {
  std::vector<std::string> all;
  all.reserve(metric.reasons.size());
  for (const Reason reason : metric.reasons) all.push_back(on(reason, metric, run).finding);
  if (!all.empty()) return all;
  if (metric.outcome != Outcome::pass) return {on_not_gating(metric, run).finding};

  if (metric.threshold) all.push_back(on_threshold(metric).finding);
  if (metric.baseline) all.push_back(on_baseline(metric).finding);
  if (all.empty()) {
    all.push_back(
        fmt::format("It stopped early: the judge passed {} of a random {}, so it is almost certain to pass "
                    "the {} that are needed.",
                    with_commas(metric.tally.count(Standing::passed)), with_commas(metric.tally.cases()),
                    needed_passes(metric)));
  }
  return all;
}

}  // namespace

bool lacks_many_scores(const MetricVerdict& metric, const RunFacts& run) {
  return metric.outcome == Outcome::informational && run.whole() &&
         many_unscored(metric.tally.scored(), metric.tally.cases());
}

std::vector<std::string> findings(const MetricVerdict& metric, const RunFacts& run) {
  std::vector<std::string> all = grounds(metric, run);
  if (lacks_many_scores(metric, run)) {
    all.insert(all.begin(), fmt::format("It scored only {} of {}.", with_commas(metric.tally.scored()),
                                        counted(metric.tally.cases(), "case")));
  }
  for (std::string& note : review_findings(metric)) all.push_back(std::move(note));
  for (std::string& note : notes(metric)) all.push_back(std::move(note));
  if (std::optional<std::string> note = note_on_controls(metric)) all.push_back(std::move(*note));
  return all;
}

std::string next_step(const Verdict& verdict, const RunFacts& run) {
  if (!verdict.reasons.empty()) {
    const auto judged = std::ranges::find_if(
        verdict.metrics, [](const MetricVerdict& metric) { return metric.facts.has_value(); });
    return judged == verdict.metrics.end() ? "Repeat `assize run`."
                                           : on(verdict.reasons.front(), *judged, run).step;
  }
  for (const MetricVerdict& metric : verdict.metrics) {
    if (metric.outcome != verdict.outcome || metric.reasons.empty()) continue;
    const Reason reason = leading_reason(metric);
    return audit_at_hand(reason, metric) +
           led_by_review(on(reason, metric, run).step, reason, metric, verdict);
  }
  if (verdict.outcome == Outcome::pass || verdict.metrics.empty()) return "";
  for (const MetricVerdict& metric : verdict.metrics) {
    if (lacks_many_scores(metric, run)) return cure_for_unscored(metric, run);
  }
  if (!run.whole()) return on_gap({.gap = Gap::shard_lacking}, run).step;
  if (verdict.synthetic)
    return "These scores are made up. Connect a real judge in assize.toml, then try it with `assize check "
           "--probe`.";
  const auto open =
      std::ranges::find_if(verdict.metrics, [](const MetricVerdict& metric) { return !metric.retirement; });
  return open == verdict.metrics.end() ? "" : on_not_gating(*open, run).step;
}

std::string outlook(const MetricVerdict& at_best, const RunFacts& run) {
  const bool gate = at_best.approval && at_best.approval->terms.gates();
  std::vector<std::string> sentences;
  const auto add = [&](const Advice& advice) { sentences.push_back(advice.finding + " " + advice.step); };
  if (gate) sentences.push_back(describe(*at_best.approval, is_check(at_best)));
  if (at_best.outcome == Outcome::blocked) sentences.emplace_back("A run would be blocked.");
  for (const Reason reason : at_best.reasons) {
    // The figures are hypothetical, so they are not quoted.
    const bool of_figures = reason == Reason::inconclusive || reason == Reason::below_threshold;
    add(of_figures ? on_no_chance(at_best) : on(reason, at_best, run));
  }
  if (sentences.empty()) add(on_not_gating(at_best, run));
  for (std::string& note : notes(at_best)) sentences.push_back(std::move(note));
  if (std::optional<std::string> note = note_on_controls(at_best)) sentences.push_back(std::move(*note));
  return join(sentences, " ");
}

}  // namespace assize
