#include "reports/advice_cases.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "console/figures.hpp"
#include "core/agreement.hpp"
#include "reports/advice_authority.hpp"
#include "reports/advice_review.hpp"
#include "reports/advice_slices.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string rounded(double count) { return with_commas(static_cast<std::size_t>(std::lround(count))); }

std::vector<std::string> audit_findings(const MetricVerdict& metric) {
  const AuditCauses& causes = metric.audit_causes;
  std::vector<std::string> found;
  if (const std::optional<Confusion>& added = causes.weak_cohort) {
    found.push_back(fmt::format(
        "The {} that were added for outputs like these do not show that the judge is accurate enough: it "
        "caught {} of their {}.",
        counted(added->total(), "label"), with_commas(added->tn), counted(added->people_failed(), "fail")));
  } else if (!causes.new_models.empty()) {
    found.push_back(fmt::format("The study has no output from the model {}.", some_of(causes.new_models)));
  }
  if (causes.unnamed_models) {
    found.emplace_back("The study's cases named their `model`, and this run has cases that do not.");
  }
  if (causes.lengths) {
    found.push_back(fmt::format(
        "The outputs are unlike the study's: their median length is about {} characters, and was about {}.",
        rounded(causes.lengths->median_in_run), rounded(causes.lengths->median_in_study)));
  }
  if (causes.no_claims) {
    found.push_back(fmt::format(
        "The judge finds no claim in {} of the outputs, which is far more often than in its study.",
        with_commas(metric.tally.count(Warning::no_claims))));
  }
  if (causes.escalated) {
    found.push_back(fmt::format(
        "The cascade's last judge decides {} of the {} passes, which is far more often than in its study.",
        with_commas(metric.tally.escalated(Standing::passed)),
        with_commas(metric.tally.count(Standing::passed))));
  }
  if (causes.highest_pass_rate) {
    found.push_back(fmt::format(
        "The judge passes {} of the cases. By its study it would pass at most {}, even if all were good.",
        percent_beside(*metric.tally.certain_passes().rate(), *causes.highest_pass_rate),
        percent_beside(*causes.highest_pass_rate, *metric.tally.certain_passes().rate())));
  }
  if (causes.missed_failures) found.push_back(on_missed_failures(metric));
  return found;
}

std::string on_lost_slices(const std::vector<Slice>& lost) {
  if (lost.front().value.empty()) {
    return fmt::format(
        "The gate holds each value of `{}` to its threshold, and the file or `slices` now lacks that column.",
        lost.front().column);
  }
  std::vector<std::string> names;
  names.reserve(lost.size());
  for (const Slice& slice : lost) names.push_back(name_of_slice(slice));
  return fmt::format("The gate holds each slice to its threshold, and no case is left with {}.",
                     some_of(names));
}

// What added labels lack, before they can stand in for audits.
std::string what_cohort_lacks(const Confusion& added, const std::string& metric) {
  using namespace admission;
  if (added.total() >= least_labels && added.people_failed() >= least_of_each_class) {
    return fmt::format(
        "The judge errs too often on such outputs. To end the audits, improve its rubric, run `assize "
        "calibrate {}` and approve it.",
        metric);
  }
  const std::string more =
      added.total() < least_labels
          ? fmt::format("at least {} more such outputs, with fails among them", least_labels - added.total())
          : fmt::format("about {} more such outputs that people fail, from hard inputs for example",
                        least_of_each_class - added.people_failed());
  return fmt::format("To end the audits, label {}, and give them to `assize calibrate {} --add NEW`.", more,
                     metric);
}

// A draw is from the whole dataset, of which the metric may have only a part.
std::size_t audit_size(const MetricVerdict& metric, std::size_t dataset_cases) {
  constexpr std::size_t advised = 100;
  return std::min(dataset_cases, advised * dataset_cases / std::max<std::size_t>(metric.survey.cases, 1));
}

std::string unpaired_cases(std::size_t count, const std::vector<std::string>& ids) {
  constexpr std::size_t most_shown = 3;
  const std::span shown = std::span(ids).first(std::min(ids.size(), most_shown));
  return fmt::format("{} ({}{})", counted(count, "case"), join(shown, ", "),
                     count > shown.size() ? ", …" : "");
}

void note_unpaired(const BaselineCheck& check, std::vector<std::string>& all) {
  if (check.removed > 0) {
    all.push_back(fmt::format("Removed since the baseline, and so in doubt: {}.",
                              unpaired_cases(check.removed, check.evidence.removed_ids)));
  }
  if (check.added > 0) {
    all.push_back(fmt::format("Added since the baseline, and so not compared: {}.",
                              unpaired_cases(check.added, check.evidence.added_ids)));
  }
  if (check.removed > 0 && check.added > 0) {
    all.emplace_back(
        "A case whose id or input was edited counts as removed and added. To compare it, judge the "
        "baseline's release on the edited cases.");
  }
}

}  // namespace

Advice on_dataset(const MetricVerdict& metric) {
  std::vector<std::string> found;
  std::vector<std::string> steps;
  found.reserve(metric.dataset_changes.lost_fields.size() + 1);
  for (const LostField& lost : metric.dataset_changes.lost_fields) {
    found.push_back(fmt::format("{} of the study's cases had `{}`, and {} of this run's do.",
                                percent(lost.share_in_study), lost.name, percent(lost.share_in_run)));
  }
  if (!found.empty()) {
    steps.push_back(
        fmt::format("Restore the column, or map its new name with columns = {{ {} = \"NAME\" }} under "
                    "[dataset]. If it was removed on purpose, repeat {} on cases without it.",
                    metric.dataset_changes.lost_fields.front().name, calibrate_line(metric)));
  }
  const DatasetChanges& changes = metric.dataset_changes;
  const Terms& terms = metric.approval->terms;
  const std::string again = approve_line(metric.name, terms);
  if (changes.other_where) {
    const Where& then = metric.approval->where;
    found.push_back(fmt::format("`where` is not as it was approved, on {}.",
                                then.empty() ? "all cases" : "cases with " + conditions_of(then)));
    Terms resized = terms;
    resized.min_cases.reset();
    steps.push_back(
        fmt::format("Undo the change, or approve it with {}.", approve_line(metric.name, resized)));
    return {join(found, " "), join(steps, " ")};
  }
  if (changes.lost_must_pass) {
    std::vector<std::string> lost;
    std::ranges::set_difference(metric.approval->must_pass, metric.survey.must_pass,
                                std::back_inserter(lost));
    found.push_back(
        fmt::format("These cases were `must_pass` at the approval, and are gone or have lost the mark: {}.",
                    some_of(lost)));
  }
  if (!changes.lost_slices.empty()) found.push_back(on_lost_slices(changes.lost_slices));
  if (changes.too_few) {
    found.push_back(fmt::format("The dataset has {}, and the approval asks for at least {}.",
                                counted(metric.survey.cases, "case"), with_commas(*terms.min_cases)));
    Terms lowered = terms;
    lowered.min_cases = metric.survey.cases;
    steps.push_back(fmt::format(
        "Restore the missing cases. If the dataset is meant to be this small, approve it with {}.",
        approve_line(metric.name, lowered)));
  } else if (metric.dataset_changes.lost_groups) {
    found.push_back(fmt::format("The dataset's cases are repeats of {}, where it had {} at the approval.",
                                counted(metric.survey.groups, "distinct case"),
                                with_commas(metric.approval->groups)));
  }
  if (steps.empty())
    steps.push_back(
        fmt::format("Restore what is missing. If the dataset is meant to be so, approve it with {}.", again));
  return {join(found, " "), join(steps, " ")};
}

Advice on_audit(const MetricVerdict& metric, const RunFacts& run) {
  const std::string audit = fmt::format(
      "Draw cases with `assize sample --size {} --out audit.xlsx`, label them, and run again with `--audit "
      "audit.xlsx`.",
      audit_size(metric, run.dataset.cases));
  const AuditCauses& causes = metric.audit_causes;
  if (!causes.any()) return {fmt::format("An audit needs at least {} cases.", least_audited_cases), audit};

  if (causes.weak_cohort && metric.survey.cases >= least_audited_cases) {
    return {join(audit_findings(metric), " "),
            fmt::format("If you have an audit of these very outputs, give it to `--audit`. Otherwise: {} {}",
                        audit, what_cohort_lacks(*causes.weak_cohort, metric.name))};
  }

  const std::string step =
      metric.survey.cases >= least_audited_cases
          ? fmt::format(
                "{} Then run `assize calibrate {} --add audit.xlsx`, so that similar releases need no audit.",
                audit, metric.name)
          : fmt::format("Add labelled outputs like these to the study, repeat {}, then approve it.",
                        calibrate_line(metric));
  return {join(audit_findings(metric), " ") + " The judge's errors on these outputs are unknown.",
          causes.unnamed_models
              ? "Restore the `model` column, or map it with `columns` under [dataset]. Otherwise: " + step
              : step};
}

std::vector<std::string> notes(const MetricVerdict& metric) {
  std::vector<std::string> all;
  if (metric.facts && metric.facts->subset) {
    all.push_back(fmt::format("It applies to the {} with {}.", counted(metric.survey.cases, "case"),
                              conditions_of(metric.facts->where)));
  }
  if (metric.must_pass.failed.count > 0 && !metric.has(Reason::must_pass_failed))
    all.push_back(on_must_pass_failed(metric).finding);
  if (metric.must_pass.open.count > 0 && !metric.has(Reason::needs_review) &&
      metric.gap != Gap::must_pass_unscored)
    all.push_back(on_must_pass_open(metric).finding);
  if (!metric.approval || !metric.approval->terms.gates()) return all;
  if (const Profile& profile = metric.survey.profile;
      profile.models.size() > 1 && !profile.fields.contains("output_b")) {
    all.push_back(fmt::format(
        "The gate pools the outputs of {}, so a good model can hide a bad one. To gate one of them, give the "
        "metric where = {{ model = \"NAME\" }}.",
        some_of(std::vector(profile.models.begin(), profile.models.end()))));
  }
  const std::size_t cases = metric.survey.cases;
  if (const double independent = static_cast<double>(cases) * metric.survey.case_weight;
      std::lround(independent) < static_cast<long>(cases) && !is_check(metric)) {
    all.push_back(fmt::format(
        "The {} form {} (copies, or one input or `group`), so they count as {} independent cases.",
        counted(cases, "case"), counted(metric.survey.groups, "group"), rounded(independent)));
  }
  if (metric.baseline) note_unpaired(*metric.baseline, all);
  if (const std::size_t then = metric.approval->cases.value_or(cases);
      then != cases && !metric.has(Reason::dataset_changed)) {
    all.push_back(fmt::format("The dataset has {} {} than the {} at its approval.",
                              with_commas(std::max(then, cases) - std::min(then, cases)),
                              cases < then ? "fewer" : "more", counted(then, "case")));
  }
  if (metric.predates_guards) {
    all.emplace_back(
        "An older Assize made this gate's study. Calibrating and approving again would add guards against "
        "repeated labels, lost cases and fields, unlike outputs, replies from before the study, and changes "
        "to a plugin or to a script outside the project.");
  }
  if (!metric.required && !metric.has(Reason::metric_removed)) {
    all.emplace_back("The metric lacks `required = true`, so a run without its record would not be blocked.");
  }
  return all;
}

}  // namespace assize
