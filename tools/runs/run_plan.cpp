#include "runs/run_plan.hpp"

#include <algorithm>

#include "core/lookup.hpp"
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

}  // namespace

RunPlan plan_run(Preview& preview) {
  const Project& project = preview.judges.project();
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
  return plan;
}

}  // namespace assize
