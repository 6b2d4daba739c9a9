#include <algorithm>
#include <set>

#include "cli/commands.hpp"
#include "console/terminal.hpp"
#include "core/lookup.hpp"
#include "inputs/needs.hpp"
#include "inputs/selection.hpp"
#include "records/records.hpp"
#include "reports/preview_report.hpp"
#include "runs/preview.hpp"
#include "runs/probe.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// A short rationale and a score. A model that reasons first spends many times this.
constexpr std::size_t output_tokens_a_score = 80;

void each_control_question(const Preview& preview, const MetricConfig& config, const PreparedMetric& metric,
                           const Grader::QuestionVisitor& visit) {
  const std::optional<ControlCases> controls = preview.controls_of(config, metric);
  for (std::size_t position = 0; controls && controls->dataset && position < controls->dataset->size();
       ++position) {
    const Case subject = controls->dataset->at(position);
    metric.grader->each_question({&subject.facts, &*subject.text}, visit);
  }
}

void plan_call(CallEstimate& total, const Question& question, const ShownCase& shown, std::size_t scores) {
  const Usage usage{.input_tokens = static_cast<std::uint64_t>(estimated_tokens(question.request(shown))),
                    .output_tokens = scores * output_tokens_a_score};
  PlannedCalls& planned = shown.if_needed ? total.if_needed : total.sure;
  ++planned.calls;
  planned.usage.add(usage);
  if (const std::optional<Prices>& prices = question.judge.config().prices)
    planned.cost = planned.cost.value_or(0) + cost_of(usage, *prices);
}

void plan_case(CallEstimate& total, Preview& preview, const MetricConfig& config,
               const PreparedMetric& metric, const ShownCase& whole, std::size_t scores) {
  const bool is_settled = config.voting && preview.is_settled(whole, metric);
  bool asked = false;
  bool stored = true;
  bool truncated = false;
  metric.grader->each_question(whole, [&](const Question& question, const ShownCase& shown) {
    if (shown.standby || !question.judge.lane()) return;
    asked = true;
    truncated = shown.truncated;
    if (is_settled || preview.asker.recall(question, shown)) return;
    stored = false;
    plan_call(total, question, shown, scores);
  });
  total.truncated += truncated ? 1 : 0;
  total.stored += asked && stored ? 1 : 0;
}

CallEstimate estimate(Preview& preview, const MetricConfig& config, const PreparedMetric& metric) {
  const Reuse reuse = preview.reuse_of(metric);
  const std::size_t scores = std::max<std::size_t>(1, config.rubric.criteria.size()) *
                             (preview.dataset.facts().shape == Shape::pair ? 2 : 1);
  CallEstimate total;
  if (!metric.judges.empty() && metric.judges.front()->config().prices) total.sure.cost = 0;
  for (std::size_t position = 0; position < preview.dataset.size(); ++position) {
    const Case subject = preview.dataset.at(position);
    if (!matches(config.where, subject.facts)) continue;
    total.withheld += subject.facts.withheld && !config.check ? 1 : 0;
    if (!subject.text) continue;
    plan_case(total, preview, config, metric, {&subject.facts, &*subject.text, &reuse}, scores);
  }
  if (total.sure.calls + total.if_needed.calls == 0) return total;
  each_control_question(preview, config, metric, [&](const Question& question, const ShownCase& shown) {
    if (!shown.standby) plan_call(total, question, shown, scores);
  });
  return total;
}

OutputCensus count_outputs(const Dataset& dataset) {
  OutputCensus census;
  const auto is_blank = [](const Field* output) { return output && trim(output->text).empty(); };
  for (std::size_t position = 0; position < dataset.size(); ++position) {
    const Case subject = dataset.at(position);
    if (subject.facts.no_output) ++census.missing;
    if (subject.text &&
        (is_blank(&subject.text->output()) || is_blank(subject.text->find(FieldName::output_b))))
      ++census.empty;
  }
  return census;
}

// The first case that may be sent, without the instructions that are the same for every case.
std::optional<RunPlan::Example> example_for(Preview& preview, const PreparedMetric& metric) {
  for (std::size_t position = 0; position < preview.dataset.size(); ++position) {
    const Case subject = preview.dataset.at(position);
    if (!subject.text || !matches(metric.facts.where, subject.facts)) continue;
    Explanation::OfCase about = preview.exchanges_about(subject, metric);
    if (about.exchanges.empty()) break;
    std::vector<Explanation::PromptPart> prompt = std::move(about.exchanges.front().prompt);
    prompt.erase(prompt.begin());
    return RunPlan::Example{about.id, metric.facts.name, std::move(prompt)};
  }
  return std::nullopt;
}

void list_gates(const Project& project, bool as_json) {
  std::set<std::string> names;
  for (const MetricConfig& metric : project.metrics) {
    if (metric.required) names.insert(metric.name);
  }
  for (const Record& record : load_records(project.calibration_folder(), project.metric_names())) {
    if (record.is_gate()) names.insert(record.metric);
  }
  if (as_json)
    return print(json::dump_pretty(json::Object{{"gates", json::Array(names.begin(), names.end())}}));
  for (const std::string& name : names) print(name + "\n");
}

}  // namespace

Exit check_command(const CommonOptions& common, const CheckOptions& options) {
  Project project = load_project(common.config);
  if (options.gates) {
    list_gates(project, common.json);
    return Exit::success;
  }
  if (options.probe) {
    project.judging.max_parse_retries = 0;
    for (JudgeConfig& judge : project.judges) judge.max_retries = 0;
  }
  Preview preview(project, project.metrics, common.data, common.store);
  require_selections(preview.file, project.dataset, project.metrics);
  require_needs(preview.file, project.metrics);
  for (const JudgeConfig& judge : project.judges) preview.judges.named(judge.name);

  RunPlan plan{preview.dataset.facts(), preview.file.reading, count_outputs(preview.dataset),
               preview.judges.lane_facts()};
  for (const MetricConfig& config : project.metrics) {
    const PreparedMetric metric = preview.prepare(config);
    plan.metrics.push_back(
        {preview.outlook_of(config, metric), estimate(preview, config, metric), config.rubric.withholds});
    if (!plan.example) plan.example = example_for(preview, metric);
    plan.calls += plan.metrics.back().estimate.sure.calls;
    plan.calls_if_needed += plan.metrics.back().estimate.if_needed.calls;
  }
  for (const Record& record : preview.records) {
    if (record.is_gate() && !find_by(project.metrics, record.metric, &MetricConfig::name))
      plan.removed_gates.push_back(record.metric);
  }
  plan.probes = options.probe;
  if (!common.json) print(plan_text(plan));
  const std::vector<Probe> probes = options.probe ? probe_judges(preview) : std::vector<Probe>();
  json::Value document = plan_document(plan);
  if (options.probe) document.set("probes", probes_document(probes));
  print(common.json ? json::dump_pretty(document) : probes_text(probes));
  return std::ranges::all_of(probes, &Probe::score) ? Exit::success : Exit::failure;
}

}  // namespace assize
