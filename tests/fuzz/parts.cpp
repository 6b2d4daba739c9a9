// The input is a judge's reply to the checklist, claims and passages graders.
#include <deque>

#include "fuzz.hpp"
#include "graders/prepared_metric.hpp"
#include "scripted_project.hpp"

using namespace assize;

namespace {

void inspect_parts(const Grade& result) {
  if (const Unscored* rejected = result.evidence.unscored()) {
    promise(!rejected->reason.empty() && json::is_utf8(rejected->reason), "a rejection gives its reason");
    return;
  }
  const Score& score = *result.evidence.score();
  promise(score.value >= 0 && score.value <= 1, "a value lies on 0..1");
  promise(json::is_utf8(score.rationale), "a rationale is UTF-8");
  const bool all_passed = std::ranges::all_of(score.parts, &ScorePart::passed);
  promise(!all_passed || score.value == 1, "a case with no failed part has the value 1");
}

struct Graders {
  Graders() {
    test.add_judge("main", scripted::always(scripted::score(1)));
    test.add_metric();
    Judges& judges = test.start();
    for (const GraderName grader : {GraderName::checklist, GraderName::claims, GraderName::passages}) {
      MetricConfig& config = configs.emplace_back(test.project.metrics.front());
      config.rubric.needs = {FieldName::criteria};
      config.grader = grader;
      metrics.emplace_back(judges, config, DatasetFacts(), nullptr);
    }
  }

  scripted::ScriptedProject test;
  std::deque<MetricConfig> configs;
  std::deque<PreparedMetric> metrics;
};

}  // namespace

void exercise(std::string_view input) {
  static const Graders graders;
  const CaseFacts facts{.id = "c"};
  const CaseText text{{FieldName::output, {"It ships on Monday. It is free."}},
                      {FieldName::context, {R"(["Ships Monday.","Costs 3 euros."])", true}},
                      {FieldName::criteria,
                       {R"([{"description":"Kind","weight":3},{"description":"Rude","weight":-2}])", true}}};
  const std::string reply = repaired_utf8(input);
  for (const PreparedMetric& metric : graders.metrics) {
    metric.grader->each_question({&facts, &text}, [&](const Question& question, const ShownCase& shown) {
      inspect_parts(question.read(reply, shown));
    });
  }
}
