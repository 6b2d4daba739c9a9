#include "reports/advice.hpp"

#include <functional>

#include "catch.hpp"
#include "reports/advice_authority.hpp"
#include "support/text.hpp"
#include "trials.hpp"

using namespace trials;

namespace {

// A finding must give a value, and a step must name the command, option or file to use.
struct Example {
  std::function<void(Trial&)> arrange;
  const char* finding;
  const char* step;  // empty when there is none to take
};

void against_baseline(Trial& t, std::size_t steady, std::size_t worse) {
  t.terms() = {.max_drop = 0.02};
  t.pair(steady, scored(0), scored(0), true);
  if (worse > 0) t.pair(worse, scored(0), scored(1));
}

void audited_against_baseline(Trial& t, const Confusion& audit) {
  t.terms() = {.max_drop = 0.02};
  t.pair(90, scored(1), scored(1), true);
  t.audit(audit);
}

void new_model(Trial& t, std::size_t cases) {
  t.record.study.profile.models = {"writer-1"};
  t.add(cases, scored(0), {.model = "writer-2"});
}

void like_the_study(Trial& t) {
  t.judge(80, 90);
  t.record.study.profile = t.metric.survey.profile = profile_of(90, 100);
  t.record.study.passed_lengths = t.metric.survey.profile.lengths;
}

}  // namespace

TEST_CASE("every reason has its finding and one step to take") {
  // clang-format off
  const std::vector<Example> examples{
    {[](Trial& t) { t.judge(410, 500); }, "83.3%", ""},
    {[](Trial& t) { t.judge(300, 500); }, "80%", "report.html"},
    {[](Trial& t) { t.judge(80, 100); }, "100", "assize run"},
    {[](Trial& t) { t.judge(3850, 5000); }, "200", "assize calibrate accuracy"},
    {[](Trial& t) { t.judge(365, 500); }, "80%", "report.html"},
    {[](Trial& t) { t.judge(375, 500); t.terms().allow_inconclusive = true; }, "80%", "report.html"},
    {[](Trial& t) { t.judge(450, 500); t.metric.survey.case_weight = 0.022; }, "11", "`group`"},
    {[](Trial& t) { t.judge(4250, 5000); t.audit({41, 1, 2, 6}); }, "50", "assize sample --size"},
    {[](Trial& t) { t.judge(380, 450); t.add(50, with(Warning::input_truncated, scored(1))); }, "50 cases", "max_input_chars"},
    {[](Trial& t) { t.add(50, with(Warning::provider_fallback, scored(1))); }, "50 cases", "assize run"},
    {[](Trial& t) { against_baseline(t, 90, 0); }, "0.02", ""},
    {[](Trial& t) { against_baseline(t, 80, 20); }, "-0.200", "assize compare"},
    {[](Trial& t) { against_baseline(t, 99, 1); }, "-0.010", "assize run"},
    {[](Trial& t) { against_baseline(t, 20, 0); }, "30", "120 cases"},
    {[](Trial& t) { against_baseline(t, 90, 0); t.pair(5, scored(0), unscored()); }, "5 cases", "--baseline"},
    {[](Trial& t) { against_baseline(t, 490, 0); t.remove(10, scored(1)); t.metric.baseline->removed_ids = {"r7"}; }, "r7", "--baseline"},
    {[](Trial& t) { against_baseline(t, 90, 0); t.metric.baseline.reset(); }, "", "--baseline RUN"},
    {[](Trial& t) { against_baseline(t, 90, 0); t.metric.baseline->cases = 200; }, "90%", "--baseline RUN"},
    {[](Trial& t) { audited_against_baseline(t, {48, 0, 2, 0}); }, "0.02", ""},
    {[](Trial& t) { audited_against_baseline(t, {25, 0, 25, 0}); }, "audit", "audit"},
    {[](Trial& t) { t.judge(80, 90); t.add(10, unscored()); }, "10 of 100", "timeout_seconds"},
    {[](Trial& t) { t.judge(80, 90); t.add(10, unscored(Failure::malformed)); }, "10 of 100", "assize explain accuracy"},
    {[](Trial& t) { t.judge(80, 90); t.add(10, unscored(Failure::provider_error)); }, "10 of 100", "report"},
    {[](Trial& t) { t.judge(80, 90); t.add(10, unscored(Failure::missing)); }, "10 of 100", "--max-unscored"},
    {[](Trial& t) { t.recorded = false; t.add(9, unscored(Failure::missing), {.withheld = true}); }, "", "data_policy"},
    {[](Trial& t) { t.judge(80, 90); t.metric.facts->fingerprint.reset(); }, "", "assize plugin list"},
    {[](Trial& t) { t.judge(80, 90); t.metric.facts->study = "s0"; }, "", "assize run"},
    {[](Trial& t) { t.judge(80, 90); t.run.whole = false; }, "1 of 3", "assize verdict"},
    {[](Trial& t) { t.judge(80, 90); t.recorded = false; t.metric.required = true; }, "", "calibration/accuracy.json"},
    {[](Trial& t) { t.judge(3, 3); t.recorded = false; }, "", "assize sample --size 200"},
    {[](Trial& t) { t.judge(80, 90); t.record.retirement = usual_signature(); t.metric.required = true; }, "release-owner", "required = true"},
    {[](Trial& t) { t.judge(80, 90); t.record.approval.reset(); }, "", "assize approve accuracy"},
    {[](Trial& t) { t.judge(80, 90); t.record.retirement = usual_signature(); }, "release-owner", ""},
    {[](Trial& t) { t.judge(80, 90); t.metric.facts->synthetic = true; }, "", "--allow-synthetic"},
    {[](Trial& t) { t.judge(80, 90); t.metric.facts->fingerprint->parts[0].digest = "r2"; }, "rubric", "assize calibrate accuracy"},
    {[](Trial& t) { t.judge(80, 90); t.metric.facts->pass_score = 0.6; }, "pass_score (0.5", "assize calibrate accuracy"},
    {[](Trial& t) { t.judge(80, 90); t.record.approval->of_this_study = false; }, "", "assize approve accuracy --threshold 0.8"},
    {[](Trial& t) { t.judge(80, 90); t.record.study = study_of({9, 9, 9, 9}); }, "", "assize calibrate accuracy"},
    {[](Trial& t) { t.record.study.served_models = {"j1"}; t.add(90, served_by("j2")); }, "j2", "assize calibrate"},
    {[](Trial& t) { t.judge(80, 90); t.metric.configured = false; }, "", "assize retire accuracy"},
    {[](Trial& t) { new_model(t, 500); }, "writer-2", "assize sample --size 100"},
    {[](Trial& t) { new_model(t, 40); }, "writer-2", "assize calibrate accuracy"},
    {[](Trial& t) { t.judge(80, 90); t.record.study.profile.models = {"writer-1"}; }, "`model`", "`columns`"},
    {[](Trial& t) { t.judge(500, 500); }, "100%", "--audit"},
    {[](Trial& t) { like_the_study(t); t.metric.survey.profile = profile_of(90, 400); }, "103", "--audit"},
    {[](Trial& t) { like_the_study(t); t.metric.survey.profile.fields.erase("context"); }, "`context`", "columns = { context"},
    {[](Trial& t) { t.judge(80, 90); t.terms().min_cases = 475; }, "475", "--threshold 0.8 --min-cases 90"},
    {[](Trial& t) { t.judge(450, 490); t.record.approval->cases = 500; }, "500", ""},
    {[](Trial& t) { t = stopped_early({}, 900, 1000, 1); }, "1,000", ""},
    {[](Trial& t) { t = stopped_early({}, 300, 1000, 1); }, "1,000", "--early-stop"},
    {[](Trial& t) { t = stopped_early({}, 3, 3, 1); }, "3 cases", "--threshold"},
    {[](Trial& t) { t.judge(450, 500); t.metric.must_pass.add("vital", Standing::passed, false, false); }, "vital", "assize explain"},
    {[](Trial& t) { t.judge(450, 500); t.metric.must_pass.add("vital", Standing::failed, false, {}); }, "vital", "`labels`"},
    {[](Trial& t) { t.judge_slice(450, 488); t.judge_slice(0, 12); t.terms().each_slice = {"tier"}; }, "tier = t1", "report.html"},
    {[](Trial& t) { t.judge(450, 500); t.terms().each_slice = {"tier"}; }, "`tier`", "--each-slice tier"},
    {[](Trial& t) { t.judge(60, 60); t.metric.survey.cases = 500; t.metric.facts->cut_short = true; }, "440", "--limit"},
  };
  // clang-format on
  std::set<Reason> covered;
  for (const auto& [arrange, finding, step] : examples) {
    Trial trial;
    arrange(trial);
    const Verdict verdict = trial.decided();
    const RunFacts run = trial.facts();
    CHECK_FALSE(findings(verdict.metrics[0], run).front().empty());
    CHECK_THAT(join(findings(verdict.metrics[0], run), " "), ContainsSubstring(finding));
    CHECK_THAT(next_step(verdict, run), ContainsSubstring(step));
    CHECK(next_step(verdict, run).empty() == std::string_view(step).empty());
    covered.insert(verdict.reasons.begin(), verdict.reasons.end());
    covered.insert(verdict.metrics[0].reasons.begin(), verdict.metrics[0].reasons.end());
  }
  CHECK(covered.size() == all_of<Reason>().size());
}

TEST_CASE("nobody is sent to failing cases when there are none") {
  std::size_t steps = 0;
  for (const double threshold : {0.8, 0.95, 0.99, 1.0}) {
    for (const std::size_t cases : {3U, 20U, 60U, 400U}) {
      for (const std::size_t missed : {0U, 2U, 25U}) {
        Trial trial;
        trial.terms().threshold = threshold;
        trial.judge(cases, cases);
        if (cases >= 50) trial.audit({50 - missed, 0, missed, 0});
        const std::string step = next_step(trial.decided(), trial.facts());
        CAPTURE(threshold, cases, missed);
        CHECK_THAT(step, !ContainsSubstring("report.html"));
        steps += step.empty() ? 0 : 1;
      }
    }
  }
  CHECK(steps > 30);
}

TEST_CASE("nobody is sent to the cases that got worse when none did") {
  for (const std::size_t pairs : {10U, 90U}) {
    Trial trial;
    against_baseline(trial, pairs, 0);
    trial.terms().max_drop = 0;
    trial.pair(1, scored(1), scored(1));
    const std::string step = next_step(trial.decided(), trial.facts());
    CHECK_THAT(step, ContainsSubstring("--max-drop") && !ContainsSubstring("assize compare"));
  }
}

TEST_CASE("a run from before the approval is to be repeated, not calibrated for") {
  Trial trial;
  trial.judge(90, 90);
  trial.metric.facts->fingerprint = {"f2", {{"rubric", "r2"}}};
  trial.record.approval->signature.at = "2030-01-02T00:00:00Z";
  const Verdict verdict = trial.decided();
  CHECK_THAT(next_step(verdict, {.started_at = "2030-01-01T00:00:00Z"}), ContainsSubstring("assize run"));
  CHECK_THAT(next_step(verdict, {.started_at = "2030-01-02T00:00:00Z"}), ContainsSubstring("calibrate"));
}

TEST_CASE("a suggested approval keeps every term, and a model's name stays one word") {
  CHECK(approve_line("accuracy", {0.8, 0.02, 0.99, 0.05, true, {"org/writer-2", "it's; $(x)"}}) ==
        "`assize approve accuracy --threshold 0.8 --max-drop 0.02 --confidence 0.99 --max-unscored 0.05 "
        "--inconclusive allow --allow-model org/writer-2 --allow-model 'it'\\''s; $(x)' "
        "--approver NAME --rationale WHY`");
}
