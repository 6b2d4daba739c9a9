#include <fmt/core.h>
#include <algorithm>

#include "adapters/start_judges.hpp"
#include "cli/commands.hpp"
#include "cli/spending.hpp"
#include "config/grader_keys.hpp"
#include "config/names.hpp"
#include "config/project_file.hpp"
#include "config/rubric_examples.hpp"
#include "config/rubric_file.hpp"
#include "core/lookup.hpp"
#include "inputs/needs.hpp"
#include "reports/trial_report.hpp"
#include "runs/state_folder.hpp"
#include "studies/study_cases.hpp"
#include "studies/trial.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::size_t most_examples = 20;

void check_trial_options(const TrialOptions& options, const MetricConfig& metric) {
  if (options.margin <= 0 || options.margin >= 0.5)
    throw SetupError("--margin is a difference in agreement, above 0 and under 0.5, such as 0.05.");
  if (!options.examples) return;
  if (*options.examples == 0 || *options.examples > most_examples)
    throw SetupError(fmt::format("--examples is from 1 to {}.", most_examples));
  if (metric.grader != GraderName::rubric)
    throw SetupError(
        fmt::format("the grader {} takes no examples. Leave out --examples.", name_of(metric.grader)));
  if (options.rubrics.empty() && metric.rubric.file.empty())
    throw SetupError(
        fmt::format("examples belong in a rubric, and {} has none. Name one with --rubric.", metric.name));
}

std::vector<std::string> judges_to_try(const TrialOptions& options, const Project& project,
                                       const MetricConfig& metric) {
  if (options.judges.empty()) return metric.voting ? metric.voting->judges : std::vector{metric.judge};
  std::vector<std::string> names;
  for (const std::string& given : options.judges) {
    const std::string& name = judge_named(project, given, {"--judge"}).name;
    if (!contains(names, name)) names.push_back(name);
  }
  return names;
}

// The metric under each rubric, with one judge.
std::vector<MetricConfig> variants_to_try(const TrialOptions& options, const Project& project,
                                          MetricConfig metric) {
  metric.voting.reset();
  if (options.rubrics.empty()) return {metric};
  std::vector<MetricConfig> variants;
  for (const fs::path& file : options.rubrics) {
    metric.rubric = load_rubric(file, project.root, {"--rubric"});
    fit_rubric_to_grader(metric, TomlEntry("grader", {file.string()}, name_of(metric.grader)));
    if (!find_by(variants, metric.rubric.file, [](const MetricConfig& one) { return one.rubric.file; }))
      variants.push_back(metric);
  }
  return variants;
}

}  // namespace

Exit trial_command(const CommonOptions& common, const CalibrateOptions& options, const Project& project,
                   const MetricConfig& metric) {
  const TrialOptions& trying = options.trial;
  check_trial_options(trying, metric);
  const std::vector<std::string> names = judges_to_try(trying, project, metric);
  const std::vector<MetricConfig> variants = variants_to_try(trying, project, metric);
  TrialReport report{
      .metric = metric.name, .metric_table = table_of_metric(project, metric.name), .margin = trying.margin};

  const StudySource source = read_study_labels(options.labels, project, metric);
  std::vector<const LabelledCase*> labelled = decided_cases(source.labels);
  report.left_out =
      source.labels.skipped.examples + std::erase_if(labelled, [&](const LabelledCase* subject) {
        return std::ranges::any_of(variants, [&](const MetricConfig& one) {
          return has_example(one.rubric, subject->entry.text());
        });
      });
  if (labelled.empty())
    throw SetupError("every labelled case is a tie, or is a rubric's example. Label more cases.");
  require_needs({dataset_of_labelled(labelled), source.reading}, variants);

  Judges judges = start_judges(project, {}, within_budget(options.spending, {.fallbacks = false}));
  for (const std::string& name : names) {
    if (const Judge& judge = judges.named(name); !judge.lane())
      throw SetupError(judge.config().place,
                       fmt::format("the judge \"{}\" cannot be asked: {}", name, judge.skip_reason()));
  }
  Asker asker(judges, writable_store(project, common.store),
              trying.refresh ? Asker::Stored::replace : Asker::Stored::reuse);
  const auto batcher = start_batches(judges, common, options.spending, Batcher::Collections::share_replies);
  asker.use(batcher.get());

  Trial trial(asker, source, std::move(labelled), variants.front());
  for (const MetricConfig& variant : variants) trial.add(variant, names, report.trials);
  trial.rank(report.trials);
  const std::optional<Contender> present = trial.contender_for(metric);
  report.tried_present = present.has_value();
  if (!report.is_spoiled()) report.choice = trial.choice(trying.margin, present);
  if (report.choice && trying.examples) {
    const Finalist& best = report.choice->best_judge;
    const auto file_of = [](const MetricConfig& one) { return one.rubric.file; };
    report.examples =
        trial.try_examples(best, *find_by(variants, best.contender.rubric, file_of), *trying.examples);
  }
  if (batcher) batcher->forget_used_replies();
  report.lanes = judges.lane_facts();
  print(common.json ? json::dump_pretty(trial_document(report))
                    : trial_summary(report, Terminal::standard_output()));
  return report.is_spoiled() ? Exit::failure : Exit::success;
}

}  // namespace assize
