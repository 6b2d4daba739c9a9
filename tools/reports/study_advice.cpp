#include "reports/study_advice.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "analysis/planning.hpp"
#include "console/figures.hpp"
#include "core/lookup.hpp"
#include "reports/advice_authority.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// A bias is reported only when chance alone would give it about one time in a hundred.
constexpr double beyond_chance = 2.58;

std::string in_words(Shortfall shortfall, const Agreement& agreement) {
  using namespace admission;
  const Confusion& table = agreement.table;
  switch (shortfall) {
    case Shortfall::too_few_labels:
      return fmt::format("The judge scored {}, and at least {} are needed.",
                         counted(table.total(), "labelled case"), least_labels);
    case Shortfall::too_few_passes:
      return fmt::format("People passed {}, and at least {} are needed.",
                         counted(table.people_passed(), "scored case"), least_of_each_class);
    case Shortfall::too_few_fails:
      return fmt::format("People failed {}, and at least {} are needed.",
                         counted(table.people_failed(), "scored case"), least_of_each_class);
    case Shortfall::too_many_unscored:
      return fmt::format("In one run {} of {} got no usable score, and at most {}% may.",
                         with_commas(agreement.most_unscored), counted(agreement.cases, "case"),
                         most_unscored_percent);
    case Shortfall::too_many_ties:
      return fmt::format(
          "People tie on {} of {}, and at most {}% may tie. Leaving out these hard cases would overrate the "
          "judge.",
          with_commas(agreement.tied), counted(agreement.cases + agreement.tied, "case"), most_tied_percent);
    case Shortfall::weak_agreement:
      return fmt::format(
          "The judge agrees too little with people: its agreement beyond chance may be as low as {}, and {} "
          "is needed.",
          decimal_beside(*agreement.youden_lower, least_youden), least_youden);
    case Shortfall::too_few_runs: break;
  }
  return fmt::format("A study needs at least {} runs.", least_runs);
}

std::optional<std::string> on_repeats(const StudyReport& report) {
  if (report.repeated == 0) return std::nullopt;
  return fmt::format("Merged {} with others of the same case. A case counts once, with the majority's label.",
                     counted(report.repeated, "row"));
}

std::optional<std::string> on_tied_winners(const StudyReport& report) {
  const Study& study = report.record.study;
  const Confusion& table = report.agreement.table;
  const std::size_t uncounted = disagreements_in(study).size() - table.fn - table.fp;
  if (uncounted == 0) return std::nullopt;
  const bool tie_passes = passes(value_of(Winner::tie), study.pass_score);
  return fmt::format(
      "In {}, one side says tie and the other {}. Admission counts that as agreement, since both {} at a "
      "pass score of {}. The page lists them with the disagreements.",
      counted(uncounted, "pair"), tie_passes ? "A" : "B", tie_passes ? "pass" : "fail", study.pass_score);
}

std::optional<std::string> on_ties(const StudyReport& report) {
  const std::vector<StudyCase>& tied = report.record.study.tied;
  if (tied.empty()) return std::nullopt;
  std::vector<std::string> ids;
  ids.reserve(tied.size());
  for (const StudyCase& subject : tied) ids.push_back(shortened(subject.id, 32));
  return fmt::format(
      "The labels of {} tie, and a tie is left out until another label decides it: {}.{}",
      counted(tied.size(), "case"), some_of(ids),
      report.ties_page ? fmt::format(" One more person can label them in {}.", *report.ties_page) : "");
}

std::optional<std::string> on_additions(const StudyReport& report) {
  if (!report.additions || !report.record_file) return std::nullopt;
  return fmt::format("Added {} and changed {}. The study already had {}.",
                     counted(report.additions->cases, "case"), counted(report.additions->corrected, "label"),
                     with_commas(report.additions->known));
}

std::string cohort_in_words(const Study& study, std::size_t index) {
  const std::set<std::string>& models = study.cohorts[index].profile.models;
  const Confusion own = confusion_at(study, study.pass_score, index + 1);
  const std::string subject = fmt::format(
      "The outputs of {}{} {}, and the judge caught {} of their {}.", counted(own.total(), "added case"),
      models.empty() ? "" : " by " + some_of(std::vector(models.begin(), models.end())),
      study.cohorts[index].overrules ? "contradict the earlier error rates" : "are unlike the first ones",
      with_commas(own.tn), counted(own.people_failed(), "fail"));
  if (is_enough_for_cohort(own))
    return subject +
           " A run of outputs like them needs no audit, and is corrected by their error rates alone.";
  return fmt::format(
      "{} A run of outputs like them needs an audit until they alone show the judge's agreement: "
      "that takes {} labels, with fails among them, and a lower bound of {}.",
      subject, admission::least_labels, admission::least_youden);
}

std::optional<std::string> on_escalation(const StudyReport& report) {
  const Study& study = report.record.study;
  if (!report.is_cascade) return std::nullopt;
  const std::size_t escalated = escalated_in(study);
  return fmt::format(
      "The cascade escalated {} of {}{}. A run in which its last judge passes a far larger share needs an "
      "audit.",
      with_commas(escalated), counted(study.cases.size(), "case"),
      escalated == 0 ? ", so its last judge was not measured" : "");
}

std::optional<std::string> on_adaptations(const StudyReport& report) {
  const std::set<std::string>& adaptations = report.record.study.adaptations;
  if (adaptations.empty()) return std::nullopt;
  return fmt::format("The server needed adapted requests, which this study covers: {}.",
                     join(std::vector(adaptations.begin(), adaptations.end()), "; "));
}

std::optional<std::string> on_lacking_controls(const StudyReport& report) {
  if (!report.admitted() || !report.labels_path || report.record.study.controls > 0) return std::nullopt;
  return fmt::format(
      "The metric's `labels`, {}, holds no failure that the judge caught, so runs have no controls. "
      "Put these labels there, and a run will notice a model that changes under the same name.",
      *report.labels_path);
}

bool is_approved(const Record& record) {
  return record.approval && record.approval->of_this_study && !record.retirement;
}

// Krippendorff's lowest limit for even tentative conclusions.
std::optional<std::string> on_labellers(const StudyReport& report) {
  constexpr double least_alpha = 0.667;
  constexpr std::size_t least_shared = 20;
  const Labellers& labellers = report.labellers;
  if (labellers.shared < least_shared || labellers.alpha.value_or(1) >= least_alpha) return std::nullopt;
  return "The labellers often disagree, which limits how well any judge can agree with them. Read the "
         "disputed cases, and make the rubric settle them.";
}

std::optional<std::string> on_unscored(const StudyReport& report) {
  if (report.first_failure.empty()) return std::nullopt;
  return fmt::format("Not every case got a score. The first that did not, {}", report.first_failure);
}

std::optional<std::string> on_doubt(const StudyReport& report) {
  if (report.in_doubt == 0) return std::nullopt;
  return fmt::format(
      "Counted as unscored, since a gate would not rely on them either: {} that were truncated, scored "
      "outside the scale, or only partly covered by the judge's quotes.",
      counted(report.in_doubt, "case"));
}

std::optional<std::string> on_flips(const StudyReport& report) {
  const double flip_rate = report.agreement.flip_rate.value_or(0);
  if (flip_rate < 0.05) return std::nullopt;
  return fmt::format("The judge is inconsistent: {} of the cases passed in one run and failed in another.",
                     percent(flip_rate));
}

std::optional<std::string> on_length(const StudyReport& report) {
  const double bias = report.length_bias.value_or(0);
  const double chance = beyond_chance / std::sqrt(static_cast<double>(report.agreement.table.total()));
  if (std::abs(bias) < std::max(0.2, chance)) return std::nullopt;
  return fmt::format("The judge rates {} outputs higher than people do (correlation {}).",
                     bias > 0 ? "longer" : "shorter", signed_decimal(bias));
}

std::optional<std::string> on_position(const StudyReport& report) {
  const PairAgreement pair = report.figures.pair.value_or(PairAgreement{});
  const auto [fewer, more] = std::minmax(pair.favours_first, pair.favours_second);
  if (static_cast<double>(more - fewer) <= beyond_chance * std::sqrt(static_cast<double>(more + fewer)))
    return std::nullopt;
  return fmt::format(
      "The judge favours the output that is shown {}: that explains {} of the {} whose winner changed with "
      "the order.",
      more == pair.favours_first ? "first" : "second", with_commas(more), counted(more + fewer, "pair"));
}

// The best of twenty cuts is a little better by luck alone, so a small gain goes unmentioned.
std::optional<std::string> on_cut(const StudyReport& report) {
  const Study& study = report.record.study;
  const double cut = best_pass_score(study);
  const double at_best = youden_lower(confusion_at(study, cut)).value_or(0);
  if (at_best < std::max(report.agreement.youden_lower.value_or(0), 0.0) + 0.05) return std::nullopt;
  const bool moves_labels =
      confusion_at(study, cut).people_passed() != report.agreement.table.people_passed();
  return fmt::format(
      "The judge would agree best at pass_score = {} (now {}), where its agreement beyond chance is at least "
      "{}.{}",
      cut, study.pass_score, decimal(at_best),
      moves_labels ? " People's grades are cut there too, so a pass would mean something else." : "");
}

std::string label_more(const LabelsWanted& wanted) {
  std::vector<std::string> kinds;
  if (wanted.passes > 0)
    kinds.push_back(fmt::format("about {} that people pass", counted(wanted.passes, "more case")));
  if (wanted.fails > 0) {
    kinds.push_back(fmt::format("about {} that people fail (bad outputs of older releases are a good source)",
                                counted(wanted.fails, "more case")));
  }
  return fmt::format("Label {}, without looking at the judge's scores, then add them with `--add`.",
                     join(kinds, " and "));
}

}  // namespace

std::vector<std::string> shortfalls_in_words(const Agreement& agreement) {
  std::vector<std::string> sentences;
  sentences.reserve(agreement.shortfalls.size());
  for (const Shortfall shortfall : agreement.shortfalls) sentences.push_back(in_words(shortfall, agreement));
  return sentences;
}

std::vector<std::string> findings(const StudyReport& report) {
  std::vector<std::string> all;
  if (!report.record_file) {
    all.push_back(report.lane.status == LaneStatus::stopped
                      ? "The judge stopped before the study was done: " + report.lane.reason
                  : report.lost_calls > 0 ? fmt::format("{} timed out or failed, so the study is invalid.",
                                                        counted(report.lost_calls, "judgement"))
                                          : "The judge gave too few usable scores.");
    all.emplace_back("Nothing was recorded, and any earlier record is unchanged.");
  } else if (report.admitted()) {
    all.push_back(fmt::format(
        "The judge's agreement beyond chance (0 for guessing, 1 if never wrong) is at least {}, "
        "and {} is needed.",
        decimal_beside(*report.agreement.youden_lower, admission::least_youden), admission::least_youden));
  } else {
    all = shortfalls_in_words(report.agreement);
  }
  for (const auto look :
       {on_additions, on_repeats, on_ties, on_tied_winners, on_labellers, on_unscored, on_doubt, on_flips,
        on_length, on_position, on_cut, on_escalation, on_adaptations, on_lacking_controls}) {
    if (std::optional<std::string> finding = look(report)) all.push_back(std::move(*finding));
  }
  for (std::size_t i = 0; report.record_file && i < report.record.study.cohorts.size(); ++i)
    all.push_back(cohort_in_words(report.record.study, i));
  if (report.record_file && report.record.is_gate() && !is_approved(report.record)) {
    all.emplace_back(
        "The gate's approval was of an older study, so the gate is blocked until it is approved again or "
        "retired.");
  }

  return all;
}

std::string next_step(const StudyReport& report) {
  const Record& record = report.record;
  if (report.admitted() && is_approved(record))
    return fmt::format("The approval stands. Commit {}, and the labels.", *report.record_file);
  if (report.admitted()) {
    const Confusion& table = report.agreement.table;
    return fmt::format(
        "People passed {} of these cases, and a release must be clearly above its threshold. Choose the "
        "terms and approve them, as in {}.",
        percent(*Share(table.people_passed(), table.total()).rate()),
        approve_line(record.metric, record.is_gate() ? record.approval->terms : example_terms(table)));
  }
  const std::vector<Shortfall>& shortfalls = report.agreement.shortfalls;
  if (!report.record_file || contains(shortfalls, Shortfall::too_many_unscored)) {
    return "Fix what kept the judge from scoring, then calibrate again.";
  }
  if (contains(shortfalls, Shortfall::too_many_ties)) {
    return fmt::format(
        "Have one more person label the ties{}. Keep their file with the other labels, and run `assize "
        "calibrate {} --add FILE`.",
        report.ties_page ? " in " + *report.ties_page : "", record.metric);
  }
  if (const std::optional<LabelsWanted> wanted = labels_to_admit(report.agreement.table))
    return label_more(*wanted);
  return "More labels would not admit this judge. Read the disagreements, make the rubric say what people "
         "looked for or choose a stronger judge, then calibrate again.";
}

}  // namespace assize
