#include <cmath>
#include <functional>

#include "catch.hpp"
#include "trials.hpp"

using namespace trials;

namespace {

using enum Outcome;
using enum Reason;
using State = Calibration;

struct Example {
  const char* name;
  std::function<void(Trial&)> arrange;
  Outcome outcome;
  std::vector<Reason> reasons;
  State state = State::calibrated;
};

void check_all(const Trial& start, const std::vector<Example>& examples) {
  for (const Example& example : examples) {
    CAPTURE(example.name);
    Trial trial = start;
    example.arrange(trial);
    const MetricVerdict verdict = trial.verdict();
    CHECK(name_of(verdict.outcome) == name_of(example.outcome));
    CHECK(name_of(verdict.calibration) == name_of(example.state));
    CHECK(verdict.reasons == example.reasons);
  }
}

Trial judged(std::size_t passed, std::size_t cases = 500) {
  Trial trial;
  trial.judge(passed, cases);
  return trial;
}

void edit_rubric(Trial& t) {
  t.metric.facts->fingerprint = {"f2", {{"rubric", "r2"}, {"setting model", "m1"}}};
}

void name_models(Trial& t, const CaseFacts& subject) {
  t.record.study.profile.models = {"writer-1"};
  t.add(1, scored(1), subject);
}

void approved_on_distinct_cases(Trial& t) {
  t.record.approval->cases = t.record.approval->groups = 500;
  t.terms().min_cases = 475;
}

void profiled(Trial& t) {
  t.record.study.profile = profile_of(200, 100, "writer-1");
  t.record.study.passed_lengths = profile_of(140, 100).lengths;
  t.metric.survey.profile = profile_of(495, 100, "writer-1");
}

}  // namespace

TEST_CASE("only a checked record makes a gate") {
  static_assert(!std::is_constructible_v<Gate, const Record&, Confusion>);
  // clang-format off
  check_all(judged(450), {
    {"approved", [](Trial&) {}, pass, {}},
    {"approved and required", [](Trial& t) { t.metric.required = true; }, pass, {}},
    {"no record", [](Trial& t) { t.recorded = false; }, informational, {}, State::uncalibrated},
    {"no record, required", [](Trial& t) { t.recorded = false; t.metric.required = true; }, blocked, {no_gate}, State::uncalibrated},
    {"studied", [](Trial& t) { t.record.approval.reset(); }, informational, {}, State::calibrating},
    {"studied, then changed", [](Trial& t) { t.record.approval.reset(); edit_rubric(t); }, informational, {}, State::calibrating},
    {"no terms", [](Trial& t) { t.terms() = {}; }, informational, {}},
    {"no terms, required", [](Trial& t) { t.terms() = {}; t.metric.required = true; }, blocked, {no_gate}},
    {"no terms, changed", [](Trial& t) { t.terms() = {}; edit_rubric(t); }, informational, {}, State::stale},
    {"rubric changed", edit_rubric, blocked, {stale}, State::stale},
    {"pass_score changed", [](Trial& t) { t.metric.facts->pass_score = 0.4; }, blocked, {stale}, State::stale},
    {"new study", [](Trial& t) { t.record.approval->of_this_study = false; }, blocked, {stale}, State::stale},
    {"never admitted", [](Trial& t) { t.record.study = study_of({20, 0, 0, 20}); }, blocked, {stale}, State::stale},
    {"a term out of range", [](Trial& t) { t.terms().threshold = 0; }, blocked, {stale}, State::stale},
    {"same model served", [](Trial& t) { t.record.study.served_models = {"j1"}; t.add(1, served_by("j1")); }, pass, {}},
    {"another served", [](Trial& t) { t.record.study.served_models = {"j1"}; t.add(1, served_by("j2")); }, blocked, {drifted}, State::drifted},
    {"another served, no terms", [](Trial& t) { t.terms() = {}; t.add(1, served_by("j2")); }, informational, {}, State::drifted},
    {"a fallback's model", [](Trial& t) { t.add(1, with(Warning::provider_fallback, served_by("j2"))); }, pass, {}},
    {"retired", [](Trial& t) { t.record.retirement = usual_signature(); edit_rubric(t); }, informational, {}, State::retired},
    {"retired, required", [](Trial& t) { t.record.retirement = usual_signature(); t.metric.required = true; }, blocked, {no_gate}, State::retired},
    {"removed", [](Trial& t) { t.metric.configured = false; t.metric.facts.reset(); }, blocked, {metric_removed}},
    {"removed since the run", [](Trial& t) { t.metric.configured = false; }, blocked, {metric_removed}},
  });
  // clang-format on
}

TEST_CASE("evidence that is not fit blocks a gate, whatever it says") {
  const std::size_t passed = GENERATE(100U, 450U);
  const Outcome on_its_merits = passed == 450 ? pass : fail;
  const auto its_reasons = passed == 450 ? std::vector<Reason>{} : std::vector{below_threshold};
  const Confusion audit = passed == 450 ? Confusion{45, 4, 0, 1} : Confusion{10, 0, 0, 40};
  // clang-format off
  check_all(judged(passed, 495), {
    {"1% unscored", [](Trial& t) { t.add(5, unscored()); }, on_its_merits, its_reasons},
    {"over 1% unscored", [](Trial& t) { t.add(3, unscored()); t.add(3, unscored(Failure::malformed)); }, blocked, {incomplete_evidence}},
    {"allowed more", [](Trial& t) { t.add(6, unscored()); t.terms().max_unscored = 0.02; }, on_its_merits, its_reasons},
    {"absent cases", [](Trial& t) { t.metric.tally.add_absent(6); }, blocked, {incomplete_evidence}},
    {"no plugin", [](Trial& t) { t.metric.facts->fingerprint.reset(); }, blocked, {incomplete_evidence}},
    {"not judged", [](Trial& t) { t.metric.facts.reset(); }, blocked, {incomplete_evidence}},
    {"lane skipped", [](Trial& t) { t.metric.lane_skipped = true; }, blocked, {incomplete_evidence}},
    {"a shard lacking", [](Trial& t) { t.run.whole = false; }, blocked, {incomplete_evidence}},
    {"judged before the study", [](Trial& t) { t.metric.facts->study = "s0"; }, blocked, {incomplete_evidence}},
    {"just enough cases", [](Trial& t) { t.terms().min_cases = 495; }, on_its_merits, its_reasons},
    {"too few cases", [](Trial& t) { t.terms().min_cases = 496; }, blocked, {dataset_changed}},
    {"just enough groups", [](Trial& t) { approved_on_distinct_cases(t); t.metric.survey.groups = 380; }, on_its_merits, its_reasons},
    {"enough cases only with repeats", [](Trial& t) { approved_on_distinct_cases(t); t.metric.survey.groups = 379; }, blocked, {dataset_changed}},
    {"a must_pass case added", [](Trial& t) { t.record.approval->must_pass = {"a"}; t.metric.survey.must_pass = {"a", "b"}; }, on_its_merits, its_reasons},
    {"a must_pass case swapped", [](Trial& t) { t.record.approval->must_pass = {"a"}; t.metric.survey.must_pass = {"b"}; }, blocked, {dataset_changed}},
    {"like the study", profiled, on_its_merits, its_reasons},
    {"a field lost", [](Trial& t) { profiled(t); t.metric.survey.profile.fields.erase("context"); }, blocked, {dataset_changed}},
    {"a field lost, audited", [&](Trial& t) { profiled(t); t.metric.survey.profile.fields.erase("context"); t.audit(audit); }, blocked, {dataset_changed}},
    {"a field lost in a third", [](Trial& t) { profiled(t); t.metric.survey.profile.fields["context"] = 330; }, blocked, {dataset_changed}},
    {"a field empty in a few", [](Trial& t) { profiled(t); t.metric.survey.profile.fields["context"] = 470; }, on_its_merits, its_reasons},
    {"no model is named", [](Trial& t) { profiled(t); t.metric.survey.profile = profile_of(495, 100); }, blocked, {audit_required}},
    {"one model is blank", [](Trial& t) { profiled(t); --t.metric.survey.profile.named; }, blocked, {audit_required}},
    {"as in the study", [](Trial& t) { profiled(t); --t.metric.survey.profile.named; --t.record.study.profile.named; }, on_its_merits, its_reasons},
    {"longer outputs", [](Trial& t) { profiled(t); t.metric.survey.profile = profile_of(495, 170, "writer-1"); }, blocked, {audit_required}},
    {"shorter outputs", [](Trial& t) { profiled(t); t.metric.survey.profile = profile_of(495, 60, "writer-1"); }, blocked, {audit_required}},
    {"a little longer", [](Trial& t) { profiled(t); t.metric.survey.profile = profile_of(495, 130, "writer-1"); }, on_its_merits, its_reasons},
    {"like the study's passes", [](Trial& t) { profiled(t); t.record.study.profile.lengths = profile_of(200, 20).lengths; }, on_its_merits, its_reasons},
    {"longer, audited", [&](Trial& t) { profiled(t); t.metric.survey.profile = profile_of(495, 400); t.audit(audit); }, on_its_merits, its_reasons},
    {"a row lacking", [](Trial& t) { ++t.metric.survey.cases; }, blocked, {incomplete_evidence}},
    {"synthetic", [](Trial& t) { t.metric.facts->synthetic = true; }, blocked, {synthetic}},
    {"a synthetic study", [](Trial& t) { t.record.study.synthetic = true; }, blocked, {synthetic}},
    {"synthetic, allowed", [](Trial& t) { t.metric.facts->synthetic = t.run.allow_synthetic = true; }, on_its_merits, its_reasons},
    {"a studied model", [](Trial& t) { name_models(t, {.model = "writer-1"}); }, on_its_merits, its_reasons},
    {"a new model", [](Trial& t) { name_models(t, {.model = "writer-2"}); }, blocked, {audit_required}},
    {"a new model for B", [](Trial& t) { name_models(t, {.model_b = "writer-2"}); }, blocked, {audit_required}},
    {"the study named none", [](Trial& t) { t.add(1, scored(1), {.model = "writer-2"}); }, on_its_merits, its_reasons},
    {"an allowed model", [](Trial& t) { name_models(t, {.model = "w2"}); t.terms().allowed_models = {"w2"}; }, on_its_merits, its_reasons},
    {"a new model, audited", [&](Trial& t) { name_models(t, {.model = "w2"}); t.audit(audit); }, on_its_merits, its_reasons},
    {"a short audit", [](Trial& t) { t.audit({49, 0, 0, 0}); }, blocked, {audit_required}},
  });
  // clang-format on
}

TEST_CASE("a threshold is met, missed or left open") {
  const auto allow = [](Trial& t) { t.terms().allow_inconclusive = true; };
  const auto doubtful = [](Warning warning, double value) {
    return [=](Trial& t) { t.add(500, with(warning, scored(value))); };
  };
  // clang-format off
  check_all({}, {
    {"met", [](Trial& t) { t.judge(410, 500); }, pass, {}},
    {"met, but not surely enough", [](Trial& t) { t.judge(410, 500); t.terms().confidence = 0.999; }, blocked, {inconclusive}},
    {"open", [](Trial& t) { t.judge(375, 500); }, blocked, {inconclusive}},
    {"met by copies", [](Trial& t) { t.judge(450, 500); t.metric.survey.case_weight = 0.02; }, blocked, {inconclusive}},
    {"the most passes that the study allows", [](Trial& t) { t.judge(480, 500); }, pass, {}},
    {"more", [](Trial& t) { t.judge(490, 500); }, blocked, {audit_required}},
    {"more, among the cases not in doubt", [](Trial& t) { t.judge(440, 440); t.add(60, with(Warning::input_truncated, scored(1))); }, blocked, {audit_required}},
    {"more, audited", [](Trial& t) { t.judge(500, 500); t.audit({100, 0, 0, 0}); }, pass, {}},
    {"surer than labels could be", [](Trial& t) { t.judge(60, 60); t.terms().threshold = 0.99; }, blocked, {inconclusive}},
    {"missed", [](Trial& t) { t.judge(300, 500); }, fail, {below_threshold}},
    {"on the pass_score", [](Trial& t) { t.add(450, scored(0.5 - 1e-12)); t.add(50, scored(0)); }, pass, {}},
    {"under the pass_score", [](Trial& t) { t.add(500, scored(0.499)); }, fail, {below_threshold}},
    {"open, allowed", [&](Trial& t) { t.judge(375, 500); allow(t); t.metric.required = true; }, informational, {inconclusive}},
    {"missed, allowed", [&](Trial& t) { t.judge(300, 500); allow(t); }, fail, {below_threshold}},
    {"harmless doubt, allowed", [&](Trial& t) { t.judge(375, 498); t.add(2, unscored()); allow(t); }, informational, {inconclusive}},
    {"doubt that could fail, allowed", [&](Trial& t) { doubtful(Warning::input_truncated, 1)(t); allow(t); }, blocked, {inconclusive}},
    {"clamped", doubtful(Warning::score_out_of_range, 1), blocked, {inconclusive}},
    {"truncated", doubtful(Warning::input_truncated, 0), blocked, {inconclusive}},
    {"by a fallback", doubtful(Warning::provider_fallback, 1), blocked, {inconclusive}},
    {"absent, and allowed to be", [](Trial& t) { t.judge(50, 50); t.metric.tally.add_absent(450); t.terms().max_unscored = 1; }, blocked, {inconclusive}},
    {"a warning that is no doubt", [](Trial& t) { t.add(450, with(Warning::possible_prompt_injection, scored(1))); t.add(50, scored(0)); }, pass, {}},
    {"nothing scored, all allowed", [&](Trial& t) { t.add(50, unscored()); t.terms().max_unscored = 1; allow(t); }, blocked, {incomplete_evidence}},
    {"an audit exposes the judge", [](Trial& t) { t.judge(480, 500); t.audit({48, 0, 48, 4}); }, fail, {below_threshold}},
    {"an audit clears the release", [](Trial& t) { t.judge(300, 500); t.audit({60, 38, 0, 2}); }, pass, {}},
    {"an audit leaves it open", [](Trial& t) { t.judge(400, 500); t.audit({76, 4, 4, 16}); }, blocked, {inconclusive}},
  });
  // clang-format on
}

TEST_CASE("a baseline is held, missed or not comparable") {
  const auto steady = [](Trial& t, std::size_t pairs = 90) {
    t.pair(pairs - pairs / 10, scored(1), scored(1), true);
    t.pair(pairs / 10, scored(0), scored(0), true);
  };
  const auto rewritten = [](Trial& t, std::size_t pairs) { t.pair(pairs, scored(0), scored(0)); };
  const auto worse = [](Trial& t, std::size_t pairs) { t.pair(pairs, scored(0), scored(1)); };
  const auto allow = [](Trial& t) { t.terms().allow_inconclusive = true; };
  const auto incomparable = std::vector{baseline_not_comparable};
  // clang-format off
  check_all({.record = approved({.max_drop = 0.02})}, {
    {"none given", [](Trial& t) { t.judge(80, 90); }, blocked, {baseline_missing}},
    {"its own baseline, no drop allowed", [&](Trial& t) { steady(t); t.terms().max_drop = 0; }, pass, {}},
    {"exactly the drop allowed", [](Trial& t) { t.pair(90, scored(0.38), scored(0.4), true); }, pass, {}},
    {"a little more", [](Trial& t) { t.pair(90, scored(0.379), scored(0.4), true); }, fail, {regression}},
    {"better", [&](Trial& t) { t.pair(80, scored(1), scored(0)); rewritten(t, 10); }, pass, {}},
    {"new text, the same scores, few cases", [&](Trial& t) { rewritten(t, 90); }, blocked, {inconclusive}},
    {"new text, the same scores, enough cases", [&](Trial& t) { rewritten(t, 120); }, pass, {}},
    {"and they are copies", [&](Trial& t) { rewritten(t, 120); t.metric.survey.case_weight = 0.5; }, blocked, {inconclusive}},
    {"and they were in the baseline", [&](Trial& t) { rewritten(t, 120); t.metric.baseline->case_weight = 0.5; }, blocked, {inconclusive}},
    {"29 groups", [&](Trial& t) { steady(t, 290); t.metric.survey.case_weight = 0.1; }, blocked, {inconclusive}},
    {"good cases went missing", [&](Trial& t) { steady(t, 490); t.remove(10, scored(1)); }, blocked, {inconclusive}},
    {"bad cases went missing", [&](Trial& t) { steady(t, 490); t.remove(10, scored(0)); }, pass, {}},
    {"judged before the study", [&](Trial& t) { steady(t); t.metric.baseline->facts->study = ""; }, blocked, incomparable},
    {"open", [&](Trial& t) { steady(t); worse(t, 2); }, blocked, {inconclusive}},
    {"open, allowed", [&](Trial& t) { steady(t); worse(t, 2); allow(t); }, informational, {inconclusive}},
    {"30 pairs", [&](Trial& t) { steady(t, 30); }, pass, {}},
    {"29 pairs", [&](Trial& t) { steady(t, 29); }, blocked, {inconclusive}},
    {"29 pairs, all worse, allowed", [&](Trial& t) { worse(t, 29); allow(t); }, blocked, {inconclusive}},
    {"a loss cannot hide a failure", [&](Trial& t) { t.pair(99, scored(0.375), scored(0.4), true); t.pair(1, unscored(), scored(1), true); allow(t); }, blocked, {inconclusive}},
    {"doubt in the baseline", [&](Trial& t) { steady(t); t.pair(5, scored(0), unscored()); }, blocked, {inconclusive}},
    {"incomplete", [&](Trial& t) { worse(t, 90); t.run.whole = false; }, blocked, {incomplete_evidence}},
    {"90% paired", [&](Trial& t) { steady(t); t.metric.baseline->cases = 100; }, pass, {}},
    {"under 90% paired", [&](Trial& t) { steady(t); t.metric.baseline->cases = 101; }, blocked, incomparable},
    {"it lacks the metric", [&](Trial& t) { steady(t); t.metric.baseline->facts.reset(); }, blocked, incomparable},
    {"another fingerprint", [&](Trial& t) { steady(t); t.metric.baseline->facts->fingerprint->parts[0].digest = "r2"; }, blocked, incomparable},
    {"no fingerprint", [&](Trial& t) { steady(t); t.metric.baseline->facts->fingerprint.reset(); }, blocked, incomparable},
    {"another served model", [&](Trial& t) { steady(t); t.metric.baseline->served_models = {"j2"}; }, blocked, incomparable},
    {"its judge passed the controls", [&](Trial& t) { steady(t); t.metric.baseline->facts->controls = Controls{.count = 20, .limit = 6, .passed = 6}; }, blocked, incomparable},
    {"it lacks a shard", [&](Trial& t) { steady(t); t.metric.baseline->whole = false; }, blocked, incomparable},
    {"it stopped early", [&](Trial& t) { steady(t); t.metric.baseline->facts->early_stop.emplace(); }, blocked, incomparable},
    {"both terms hold", [&](Trial& t) { steady(t); t.terms().threshold = 0.8; }, pass, {}},
    {"only the threshold holds", [&](Trial& t) { steady(t); worse(t, 10); t.terms().threshold = 0.5; }, fail, {regression}},
    {"only the baseline holds", [&](Trial& t) { rewritten(t, 120); t.terms().threshold = 0.8; }, fail, {below_threshold}},
    {"one fails, one is let through", [&](Trial& t) { t.pair(90, scored(0), scored(0)); worse(t, 2); t.terms().threshold = 0.8; allow(t); }, fail, {below_threshold, inconclusive}},
  });
  // clang-format on
}

TEST_CASE("a check's unscored case could be a pass or a fail") {
  Trial trial = judged(8, 9);
  trial.add(1, unscored());
  const Bounds bounds = exact_bounds(trial.metric.tally).bounds;
  CHECK(bounds.lower == Approx(0.8));
  CHECK(bounds.upper == Approx(0.9));
}

TEST_CASE("outputs like those of added labels are corrected by the judge's errors on those alone") {
  Trial trial = judged(420);
  profiled(trial);
  const Confusion added{.tp = 40, .fn = 0, .fp = 15, .tn = 35};
  for (StudyCase subject : study_of(added).cases) {
    subject.cohort = 1;
    trial.record.study.cases.push_back(subject);
  }
  trial.record.study.cohorts.push_back({profile_of(90, 100, "writer-2")});
  CHECK(trial.verdict().outcome == pass);

  trial.metric.survey.profile = profile_of(500, 100, "writer-2");
  CHECK(trial.verdict().threshold.value().labels == added);
  CHECK(trial.verdict().reasons == std::vector{inconclusive});
}

TEST_CASE("a judge whose fingerprint is unknown is not stale, and has no authority") {
  const Record record = approved({.threshold = 0.8});
  CHECK(authority_of(&record, usual_facts(), {}).gate);
  const Authority authority = authority_of(&record, MetricFacts{.name = "accuracy"}, {});
  CHECK(authority.state == State::calibrated);
  CHECK_FALSE(authority.gate);
}

TEST_CASE("stale says exactly what changed") {
  Trial trial = judged(450);
  trial.record.study.fingerprint.parts.push_back({"file old.py", "o"});
  edit_rubric(trial);
  trial.metric.facts->fingerprint->parts.push_back({"file new.py", "n"});
  trial.metric.facts->pass_score = 0.7;
  const Changes changes = trial.verdict().changes;
  CHECK(changes.parts == std::vector<std::string>{"rubric", "file new.py", "file old.py"});
  CHECK(changes.studied_pass_score == 0.5);
}

TEST_CASE("a run has the highest outcome of its metrics") {
  const std::array trials{Trial{.recorded = false}, judged(450), judged(100), judged(375)};
  for (std::size_t a = 1; a < trials.size(); ++a) {
    for (std::size_t b = 0; b < trials.size(); ++b) {
      const Verdict verdict = decide({.metrics = {trials[a].evidence(), trials[b].evidence()}});
      CHECK(verdict.outcome == std::array{informational, pass, fail, blocked}[std::max(a, b)]);
      CHECK(verdict.reasons.empty());
    }
  }
}

TEST_CASE("a run that scores nothing is blocked") {
  Trial trial{.recorded = false};
  trial.metric.facts->synthetic = true;
  trial.add(3, unscored(Failure::missing));
  CHECK(trial.decided().outcome == blocked);
  CHECK(trial.decided().reasons == std::vector{no_evidence});
  CHECK_FALSE(trial.decided().synthetic);
  CHECK(decide({}).outcome == blocked);

  trial.add(1, scored(0));
  CHECK(trial.decided().outcome == informational);
  CHECK(trial.decided().synthetic);
}

TEST_CASE("a record that outlived its metric is forgotten once it is retired") {
  Trial trial{.metric = {{.name = "accuracy"}}};
  trial.metric.configured = false;
  trial.record.retirement = usual_signature();
  CHECK(trial.decided().metrics.empty());
}

TEST_CASE("a term outside its range is named") {
  const double nan = std::nan("");
  for (const double bad : {0.0, -0.1, 1.01, nan})
    CHECK_THAT(*Terms{.threshold = bad}.fault(), ContainsSubstring("--threshold"));
  for (const double bad : {-0.1, 1.0, nan})
    CHECK_THAT(*Terms{.max_drop = bad}.fault(), ContainsSubstring("--max-drop"));
  for (const double bad : {0.05, 0.5, 1.0, nan})
    CHECK_THAT(*Terms{.confidence = bad}.fault(), ContainsSubstring("--confidence"));
  for (const double bad : {-0.1, 1.01, nan})
    CHECK_THAT(*Terms{.max_unscored = bad}.fault(), ContainsSubstring("--max-unscored"));
  CHECK_THAT(*Terms{.min_cases = 0}.fault(), ContainsSubstring("--min-cases"));
  CHECK_FALSE(Terms{.threshold = 1, .max_drop = 0, .confidence = 0.9999, .max_unscored = 0}.fault());
  CHECK(Terms{.max_unscored = 0.29}.tolerates_unscored(29, 100));
}

TEST_CASE("a judge that finds no claims far more often than in its study needs an audit") {
  const auto verdict_with = [](std::size_t in_study, std::size_t in_run) {
    Trial trial;
    for (std::size_t i = 0; i < in_study; ++i) trial.record.study.cases[i].no_claims = true;
    trial.add(in_run, with(Warning::no_claims, scored(1)));
    trial.judge(450 - in_run, 500 - in_run);
    return trial.verdict();
  };
  CHECK(verdict_with(0, 5).outcome == Outcome::pass);
  CHECK(verdict_with(0, 100).reasons == std::vector{Reason::audit_required});
  CHECK(verdict_with(40, 100).outcome == Outcome::pass);
}

TEST_CASE("a cascade whose last judge passes far more than in its study needs an audit") {
  const auto verdict_with = [](std::size_t in_study, std::size_t passed, std::size_t failed) {
    Trial trial;
    for (std::size_t i = 0; i < in_study; ++i) trial.record.study.cases[i].escalated = true;
    trial.add(passed, {.outcome = Score{1}, .escalated_to = "last"});
    trial.add(failed, {.outcome = Score{0}, .escalated_to = "last"});
    trial.judge(450 - passed, 500 - passed - failed);
    return trial.verdict();
  };
  CHECK(verdict_with(0, 5, 50).outcome == Outcome::pass);
  CHECK(verdict_with(0, 100, 0).reasons == std::vector{Reason::audit_required});
  CHECK(verdict_with(40, 100, 0).outcome == Outcome::pass);
}

TEST_CASE("an adaptation that the study did not meet is drift, unless only odd cases needed it") {
  const auto calibration_with = [](const std::string& adaptation, std::size_t cases,
                                   const char* study = "id") {
    Trial trial;
    trial.record.study.id = study;
    trial.record.study.adaptations = {"left out the reply's schema"};
    trial.add(cases, {.outcome = Score{.value = 1, .adaptation = adaptation}});
    trial.judge(450 - cases, 500 - cases);
    return trial.verdict().calibration;
  };
  CHECK(calibration_with("left out temperature", 5) == Calibration::calibrated);
  CHECK(calibration_with("left out temperature", 6) == Calibration::drifted);
  CHECK(calibration_with("left out the reply's schema", 400) == Calibration::calibrated);
  // The first version's studies have no id.
  CHECK(calibration_with("left out temperature, left out response_format", 400, "") ==
        Calibration::calibrated);
  CHECK(calibration_with("sent the rubric in the user's message", 400, "") == Calibration::drifted);
}
