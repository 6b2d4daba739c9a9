#include "runs/probe.hpp"

#include <map>

#include "lanes/clock.hpp"

namespace assize {
namespace {

class Prober {
 public:
  explicit Prober(Preview& preview) : preview_(preview), asker_(preview.judges) {}

  // Asks those of the metric's judges that have not been asked. False if it has no question about this case.
  bool ask_about(const Case& subject, const PreparedMetric& metric, bool is_made_up) {
    bool has_question = false;
    metric.grader->each_question({&subject.facts, &*subject.text},
                                 [&](const Question& question, const ShownCase& shown) {
                                   has_question = true;
                                   if (!question.judge.lane() || probes_.contains(&question.judge)) return;
                                   Probe& probe = probes_[&question.judge] = ask(question, shown);
                                   if (!is_made_up) probe.subject = {subject.facts.id, metric.facts.name};
                                 });
    return has_question;
  }

  Probe result_for(const Judge& judge) {
    if (!probes_.contains(&judge) && judge.lane()) ask_about_a_made_up_case(judge);
    Probe probe = probes_[&judge];
    probe.lane = judge.facts();
    if (!judge.lane()) probe.outcome = Unscored{Failure::missing, judge.skip_reason()};
    return probe;
  }

 private:
  Probe ask(const Question& question, const ShownCase& shown) {
    const Seconds start = now();
    Task<Grade> asking = asker_.ask(question, shown);
    while (!asking.done()) asker_.turn(0.1);
    return {.outcome = asking.take().evidence.outcome, .seconds = now() - start};
  }

  void ask_about_a_made_up_case(const Judge& judge) {
    MetricConfig config{.name = "probe", .judge = judge.config().name};
    config.rubric.text = config.rubric.instructions = "Does the output answer the question correctly?";
    Case subject{.facts = {.id = "probe"},
                 .text = CaseText{{FieldName::input, {"What is the capital of Peru?"}},
                                  {FieldName::output, {"It is Lima."}},
                                  {FieldName::reference, {"Lima"}}}};
    if (preview_.dataset.facts().shape == Shape::pair)
      subject.text->set(FieldName::output_b, {"It is Quito."});
    ask_about(subject, preview_.prepare(config), true);
  }

  Preview& preview_;
  Asker asker_;
  std::map<const Judge*, Probe> probes_;
};

}  // namespace

std::vector<Probe> probe_judges(Preview& preview) {
  const Project& project = preview.judges.project();
  Prober prober(preview);
  for (const MetricConfig& config : project.metrics) {
    if (config.check) continue;
    const PreparedMetric metric = preview.prepare(config);
    for (std::size_t position = 0; position < preview.dataset.size(); ++position) {
      const Case subject = preview.dataset.at(position);
      if (subject.text && matches(config.where, subject.facts) && prober.ask_about(subject, metric, false))
        break;
    }
  }
  std::vector<Probe> probes;
  probes.reserve(project.judges.size());
  for (const JudgeConfig& judge : project.judges)
    probes.push_back(prober.result_for(preview.judges.named(judge.name)));
  return probes;
}

}  // namespace assize
