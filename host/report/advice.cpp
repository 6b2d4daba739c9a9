#include "report/advice.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "report/advice_checks.hpp"
#include "report/figures.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// A command that is offered for copying must not do more than it says, whatever a model is called.
std::string shell_word(std::string_view word) {
  constexpr std::string_view safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+";
  if (!word.empty() && word.find_first_not_of(safe) == std::string_view::npos) return std::string(word);
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

constexpr std::size_t most_named = 5;

std::string some_of(std::span<const std::string> names) {
  if (names.size() <= most_named) return join(names, ", ");
  return fmt::format("{} and {} more", join(names.first(most_named), ", "), names.size() - most_named);
}

std::string calibrate_line(const MetricVerdict& metric) {
  return fmt::format("`assize calibrate {} --labels FILE`", metric.name);
}

std::string recalibrate(const MetricVerdict& metric) {
  return fmt::format("Measure the judge again with {}, then approve it.", calibrate_line(metric));
}

const LaneFacts* lane_of(const MetricVerdict& metric, const RunFacts& run) {
  if (!metric.facts) return nullptr;
  const auto found = std::ranges::find(run.lanes, metric.facts->judge, &LaneFacts::name);
  return found == run.lanes.end() ? nullptr : &*found;
}

// ---- Missing scores ----

std::string cure_for_unscored(const MetricVerdict& metric, const RunFacts& run) {
  const Tally& tally = metric.tally;
  if (tally.withheld() * 2 > tally.unscored()) {
    return "If these cases may be sent to the judge, set data_policy = \"permitted\" under [dataset] and on "
           "the cases themselves; if not, take them out of the dataset.";
  }
  if (const LaneFacts* lane = lane_of(metric, run); lane && lane->status != LaneStatus::ran) {
    return fmt::format("Mend the judge \"{}\" ({}), then repeat `assize run`.", lane->name, lane->reason);
  }
  if (tally.errors() * 2 > tally.unscored()) {
    return fmt::format(
        "See what the judge said instead of a verdict with `assize explain {} ID`, then repeat "
        "`assize run`.",
        metric.name);
  }
  if (tally.count(Failure::timeout) * 2 > tally.unscored()) {
    return "Raise the judge's timeout_seconds and repeat `assize run`, which asks only for what is missing.";
  }
  return "Repeat `assize run`, which asks only for what is missing.";
}

Advice on_gap(const MetricVerdict& metric, const RunFacts& run) {
  const Tally& tally = metric.tally;
  switch (metric.gap.value_or(Gap::unscored)) {
    case Gap::not_judged: return {"The run holds no evidence for this gate.", "Judge it with `assize run`."};
    case Gap::no_plugin:
      return {"The judge's plugin is absent or cannot be loaded, so this gate has nothing to go on.",
              "Install the plugin, check it with `assize plugin list`, then repeat `assize run`."};
    case Gap::lane_skipped:
      return {"The gate's own judge was skipped, and no other may decide for it.",
              cure_for_unscored(metric, run)};
    case Gap::shard_lacking:
      return {fmt::format("Only {} of {} shards {} here, and part of a run decides nothing.",
                          run.shards.size(), run.shard_count, run.shards.size() == 1 ? "is" : "are"),
              fmt::format("Pass the folders of all {} shards to `assize verdict RUN...`.", run.shard_count)};
    case Gap::stopped_for_other_terms:
      return {"The run stopped early under another approval, and what it settled does not settle this one.",
              "Repeat `assize run`, which asks only for the cases that were left out."};
    case Gap::rows_lacking:
      return {fmt::format("The run covers only {} of {}.", with_commas(tally.cases()),
                          counted(run.dataset.cases, "case")),
              "Repeat `assize run`, which asks only for what is missing."};
    case Gap::unscored: break;
  }
  const std::string allowance =
      tally.scored() == 0
          ? ""
          : fmt::format(", and the approval allows {}", percent(metric.approval->terms.max_unscored));
  return {fmt::format("There is no score for {} of {}{}.", with_commas(tally.unscored()),
                      counted(tally.cases(), "case"), allowance),
          cure_for_unscored(metric, run)};
}

// ---- Authority ----

Advice on_staleness(const MetricVerdict& metric) {
  if (metric.changes.outdate_the_study()) {
    return {fmt::format("The study no longer describes this judge. Changed since: {}.",
                        what_changed(metric.changes)),
            fmt::format("Undo the change, or measure the judge again with {} and approve it.",
                        calibrate_line(metric))};
  }
  if (!metric.admitted) {
    return {"The latest study does not admit the judge, so the earlier approval has lapsed.",
            fmt::format("Improve the rubric or add labels, then repeat {}.", calibrate_line(metric))};
  }
  return {"A new study awaits approval.",
          fmt::format("Approve it with {}.", approve_line(metric.name, metric.approval->terms))};
}

Advice on_drift(const MetricVerdict& metric) {
  const Changes& changes = metric.changes;
  return {fmt::format("The provider now serves {}, and in the study it {}.", some_of(changes.served_models),
                      changes.studied_models.empty() ? "named no model"
                                                     : "served " + some_of(changes.studied_models)),
          recalibrate(metric)};
}

Advice on_not_gating(const MetricVerdict& metric) {
  const std::string approve = approve_line(metric.name, {.threshold = 0.8});
  const bool approvable = metric.admitted && !metric.changes.outdate_the_study();
  const std::string step = approvable ? fmt::format("Make it a gate with {}.", approve) : recalibrate(metric);
  switch (metric.calibration) {
    case Calibration::uncalibrated:
      return {"Its judge has not been measured against people's labels, so it informs and does not gate.",
              fmt::format("Draw cases with `assize sample --size {} --out labels.csv`, label them, then run "
                          "`assize calibrate {} --labels labels.csv`.",
                          std::clamp<std::size_t>(metric.tally.cases(), 1, 200), metric.name)};
    case Calibration::calibrating:
      if (metric.changes.outdate_the_study()) return {on_staleness(metric).finding, step};
      return {metric.admitted ? "Its judge was admitted, but nobody has approved it, so it does not gate."
                              : "Its study did not admit the judge, so it does not gate.",
              metric.admitted ? step : on_staleness(metric).step};
    case Calibration::retired:
      return {
          fmt::format("It was retired by {}: {}", metric.retirement->approver, metric.retirement->rationale),
          step};
    case Calibration::stale: return {on_staleness(metric).finding, step};
    case Calibration::drifted: return on_drift(metric);
    case Calibration::calibrated: break;
  }
  return {"Its approval has neither --threshold nor --max-drop, so it does not gate.", step};
}

Advice on_audit(const MetricVerdict& metric, const RunFacts& run) {
  const std::string audit = fmt::format(
      "Draw cases with `assize sample --size {} --out audit.csv`, label them, and run again with `--audit "
      "audit.csv`.",
      std::min<std::size_t>(run.dataset.cases, 100));
  if (metric.unaudited_models.empty()) {
    return {fmt::format("An audit needs at least {} cases.", least_audited_cases), audit};
  }
  const bool auditable = metric.approval->terms.threshold && run.dataset.cases >= least_audited_cases;
  return {
      fmt::format("The study holds no output of {}, and a judge can err differently on another model's work.",
                  some_of(metric.unaudited_models)),
      auditable ? audit
                : fmt::format("Add labelled outputs of that model, repeat {}, then approve it.",
                              calibrate_line(metric))};
}

Advice on_mismatch(const MetricVerdict& metric) {
  const auto cause = [&]() -> std::string_view {
    switch (metric.mismatch.value_or(Mismatch::few_pairs)) {
      case Mismatch::metric_absent: return "it did not judge this metric";
      case Mismatch::fingerprint: return "it was judged with another rubric, judge or settings";
      case Mismatch::served_model: return "its provider served another model than in the study";
      case Mismatch::stopped_early: return "it stopped early";
      case Mismatch::shard_lacking: return "it lacks a shard (`assize verdict` merges them)";
      case Mismatch::few_pairs: break;
    }
    return "under 90% of its cases are in this run with the same id and input";
  };
  return {fmt::format("The baseline cannot be compared: {}.", cause()),
          "Judge the last good release on today's inputs with `assize run --data FILE --out RUN`, then pass "
          "`--baseline RUN`."};
}

std::string needed_passes(const MetricVerdict& metric, const RunFacts& run) {
  return fmt::format("{} of all {}", with_commas(metric.facts->early_stop->needed_passes),
                     counted(run.dataset.cases, "case"));
}

Advice on_giving_up(const MetricVerdict& metric, const RunFacts& run) {
  if (metric.facts->early_stop->needed_passes > run.dataset.cases) {
    return {
        fmt::format("With {} the gate could not pass even if the judge passed them all.",
                    counted(run.dataset.cases, "case")),
        "Add cases to the dataset, or labels to the study; `assize run` without --early-stop says which."};
  }
  return {
      fmt::format(
          "It stopped early: the judge passed {} of a random {}, so it will not pass the {} that are needed.",
          with_commas(metric.tally.count(Standing::passed)), with_commas(metric.tally.cases()),
          needed_passes(metric, run)),
      "Mend the failing cases in report.html; for exact figures, repeat `assize run` without --early-stop."};
}

Advice on(Reason reason, const MetricVerdict& metric, const RunFacts& run) {
  switch (reason) {
    case Reason::below_threshold: return on_threshold(metric);
    case Reason::regression: return on_baseline(metric);
    case Reason::inconclusive: return on_inconclusive(metric);
    case Reason::incomplete_evidence: return on_gap(metric, run);
    case Reason::no_gate: {
      const Advice why = on_not_gating(metric);
      return {"The metric is required to be a gate, and is not one. " + why.finding, why.step};
    }
    case Reason::synthetic:
      return {
          "The evidence is synthetic: no real judge read these cases.",
          "Connect a real judge in assize.toml or, for a demonstration, run again with `--allow-synthetic`."};
    case Reason::stale: return on_staleness(metric);
    case Reason::drifted: return on_drift(metric);
    case Reason::metric_removed:
      return {"The metric has left the configuration, but a gate stays a gate until it is retired.",
              fmt::format("Put it back, or end it with `assize retire {} --approver NAME --rationale WHY`.",
                          shell_word(metric.name))};
    case Reason::audit_required: return on_audit(metric, run);
    case Reason::baseline_missing:
      return {"The gate limits the fall from a baseline, and none was given.",
              "Run again with `--baseline RUN`, the run folder of the last good release. A first release can "
              "be its own baseline."};
    case Reason::baseline_not_comparable: return on_mismatch(metric);
    case Reason::cannot_pass: return on_giving_up(metric, run);
    case Reason::no_evidence: break;
  }
  return {"No case was scored.", cure_for_unscored(metric, run)};
}

// The reason that gave the metric its outcome: one that blocks comes before one that fails.
Reason leading_reason(const MetricVerdict& metric) {
  const auto rank = [&](Reason reason) {
    const bool fails = reason == Reason::below_threshold || reason == Reason::regression;
    return fails ? 1 : reason == Reason::inconclusive ? 2 : 0;
  };
  return std::ranges::min(metric.reasons, {}, rank);
}

}  // namespace

std::vector<std::string> findings(const MetricVerdict& metric, const RunFacts& run) {
  std::vector<std::string> all;
  all.reserve(metric.reasons.size());
  for (const Reason reason : metric.reasons) all.push_back(on(reason, metric, run).finding);
  if (!all.empty()) return all;
  if (metric.outcome != Outcome::pass) return {on_not_gating(metric).finding};

  if (metric.threshold) all.push_back(on_threshold(metric).finding);
  if (metric.baseline) all.push_back(on_baseline(metric).finding);
  if (all.empty()) {
    all.push_back(
        fmt::format("It stopped early: the judge passed {} of a random {}, so it is all but certain to pass "
                    "the {} that are needed.",
                    with_commas(metric.tally.count(Standing::passed)), with_commas(metric.tally.cases()),
                    needed_passes(metric, run)));
  }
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
    if (metric.outcome == verdict.outcome && !metric.reasons.empty())
      return on(leading_reason(metric), metric, run).step;
  }
  if (verdict.outcome == Outcome::pass || verdict.metrics.empty()) return "";
  if (!run.whole()) return on_gap({.gap = Gap::shard_lacking}, run).step;
  if (verdict.synthetic)
    return "These scores are made up. Connect a real judge in assize.toml, then try it with `assize check`.";
  const auto open =
      std::ranges::find_if(verdict.metrics, [](const MetricVerdict& metric) { return !metric.retirement; });
  return open == verdict.metrics.end() ? "" : on_not_gating(*open).step;
}

std::string what_changed(const Changes& changes) {
  std::vector<std::string> all = changes.parts;
  if (changes.fingerprint && all.empty()) all.emplace_back("the fingerprint");
  if (changes.studied_pass_score)
    all.push_back(fmt::format("pass_score ({} in the study)", *changes.studied_pass_score));
  return join(all, ", ");
}

std::string approve_line(std::string_view metric, const Terms& terms) {
  const Terms usual;
  std::string line = fmt::format("`assize approve {}", metric);
  if (terms.threshold) line += fmt::format(" --threshold {}", *terms.threshold);
  if (terms.max_drop) line += fmt::format(" --max-drop {}", *terms.max_drop);
  if (terms.confidence != usual.confidence) line += fmt::format(" --confidence {}", terms.confidence);
  if (terms.max_unscored != usual.max_unscored) line += fmt::format(" --max-unscored {}", terms.max_unscored);
  if (terms.allow_inconclusive) line += " --inconclusive allow";
  for (const std::string& model : terms.allowed_models) line += " --allow-model " + shell_word(model);
  return line + " --approver NAME --rationale WHY`";
}

}  // namespace assize
