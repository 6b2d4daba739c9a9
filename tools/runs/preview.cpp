#include "runs/preview.hpp"

#include <array>

#include "adapters/start_judges.hpp"
#include "analysis/planning.hpp"
#include "analysis/useful_votes.hpp"
#include "config/project_file.hpp"
#include "core/lookup.hpp"
#include "engine/run.hpp"
#include "engine/survey.hpp"
#include "inputs/case_files.hpp"
#include "records/records.hpp"
#include "reports/advice.hpp"
#include "runs/state_folder.hpp"
#include "studies/control_cases.hpp"

namespace assize {
namespace {

Asker asker_for(Judges& judges, const fs::path& store) {
  return fs::exists(store) ? Asker(judges, store, Asker::Stored::reuse) : Asker(judges);
}

// The messages, or for a judge that takes none, the fields of the case.
std::vector<Explanation::PromptPart> prompt_of(const Request& request) {
  constexpr std::array roles{"system", "user", "assistant"};
  std::vector<Explanation::PromptPart> parts;
  const auto add = [&](const char* role, const std::string& content) { parts.push_back({role, content}); };
  for (const Message& message : request.messages) add(roles.at(message.role), message.content);
  if (!parts.empty()) return parts;

  const BareCase& bare = *request.subject;
  add("rubric", bare.rubric);
  const char* first_output = bare.output_b.kind == ASSIZE_FIELD_ABSENT ? "output" : "output_a";
  for (const auto& [name, field] :
       {std::pair("input", &bare.input), std::pair(first_output, &bare.output),
        std::pair("output_b", &bare.output_b), std::pair("reference", &bare.reference),
        std::pair("context", &bare.context), std::pair("criteria", &bare.case_criteria),
        std::pair("tags", &bare.tags)}) {
    if (field->kind != ASSIZE_FIELD_ABSENT) add(name, field->content);
  }
  return parts;
}

}  // namespace

Preview::Preview(const Project& project, std::span<const MetricConfig> metrics,
                 const std::optional<fs::path>& data, const std::optional<fs::path>& store)
    : file(import_file(data_file(project, data), project.dataset)),
      records(load_records(project.calibration_folder(), project.metric_names())),
      judges(start_judges(project, metrics)),
      asker(asker_for(judges, store_file(project, store))),
      run{.dataset = dataset.facts(), .survey = survey(dataset, project.dataset)} {
  run.lanes = judges.lane_facts();
  require_useful_votes(judges, metrics, run.dataset.shape);
}

bool Preview::is_settled(ShownCase shown, const PreparedMetric& metric) {
  bool would_call = false;
  Reuse stored_only = *shown.reuse;
  stored_only.in_place_of_call = [&] {
    would_call = true;
    return Unscored();
  };
  shown.reuse = &stored_only;
  metric.grader->grade(shown, asker).take();
  return !would_call;
}

PreparedMetric Preview::prepare(const MetricConfig& config) {
  const Record* record = find_by(records, config.name, &Record::metric);
  return {judges, config, dataset.facts(), record ? &record->study : nullptr};
}

Reuse Preview::reuse_of(const PreparedMetric& metric) const {
  return reuse_for(find_by(records, metric.facts.name, &Record::metric), metric.facts);
}

std::optional<ControlCases> Preview::controls_of(const MetricConfig& config,
                                                 const PreparedMetric& metric) const {
  const Record* record = find_by(records, config.name, &Record::metric);
  if (!has_controls(record, config, metric)) return std::nullopt;
  return find_controls(judges.project().dataset, config, record->study, 1);
}

Explanation::OfCase Preview::exchanges_about(const Case& subject, const PreparedMetric& metric) {
  Explanation::OfCase about{subject.facts.id, subject.facts.withheld};
  if (!subject.text) return about;
  const Reuse reuse = reuse_of(metric);
  metric.grader->each_question(
      {&subject.facts, &*subject.text, &reuse}, [&](const Question& question, const ShownCase& shown) {
        const std::optional<Transcript> stored = asker.recall(question, shown);
        if (!stored && !contains(metric.judges, &question.judge)) return;
        about.exchanges.push_back({question.judge.config().name, shown.swapped,
                                   prompt_of(question.request(shown)), stored.value_or(Transcript()),
                                   shown.sample, shown.if_needed});
      });
  return about;
}

Outlook Preview::outlook_of(const MetricConfig& config, const PreparedMetric& metric) const {
  const Record* record = find_by(records, config.name, &Record::metric);
  MetricEvidence evidence{
      {.name = config.name,
       .required = config.required,
       .facts = metric.facts,
       .survey = config.where.empty() ? run.survey : survey(dataset, judges.project().dataset, config.where)},
      record};
  evidence.lane_skipped = metric.skipped() != nullptr;
  evidence.facts->study = reuse_of(metric).study;
  if (const std::optional<ControlCases> controls = controls_of(config, metric))
    evidence.facts->controls = controls->planned;
  const MetricVerdict verdict = verdict_at_best(evidence);
  return {metric.facts, verdict.calibration, record && record->is_gate(), verdict.reasons,
          outlook(verdict, run)};
}

}  // namespace assize
