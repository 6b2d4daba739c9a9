// From labels to a verdict, through calibrate, Run and Decision.
#include <chrono>
#include <functional>

#include "catch.hpp"
#include "datasets.hpp"
#include "engine/calibrate.hpp"
#include "engine/run.hpp"
#include "records/records.hpp"
#include "scratch.hpp"
#include "scripted_project.hpp"

using namespace assize;
using namespace assize::scripted;

namespace {

// People pass the first `good` of them, whose outputs say so.
Dataset labelled(std::size_t good, std::size_t cases, const std::string& batch) {
  std::vector<CaseEntry> entries;
  entries.reserve(cases);
  for (std::size_t i = 0; i < cases; ++i) {
    entries.push_back(case_entry(batch + " " + std::to_string(i), i < good ? "RIGHT" : "WRONG"));
  }
  return dataset_of(std::move(entries));
}

Cue as_people_do(const Request& request) {
  return score(request.messages.back().content.find("RIGHT") == std::string::npos ? 0 : 1);
}

struct Gating : ScriptedProject {
  Gating() {
    project.root = scratch.root();
    project.file = scratch.root() / "assize.toml";
    settings = {
        {.declared = {"depends", ASSIZE_SETTING_LIST, ASSIZE_NAMES_FILES}, .items = {judge_file.string()}}};
    add_judge("main", as_people_do);
    add_metric();
  }

  CalibrationResult study() {
    const Dataset labels = labelled(100, 200, "Study");
    const MetricConfig& metric = project.metrics.front();
    LabelledCases cases{labels};
    for (std::size_t i = 0; i < labels.size(); ++i)
      cases.cases.push_back({.id = labels.at(i).facts.id, .label = i < 100 ? 1.0 : 0.0});
    Judges alone(project, {&metric, 1}, loader(), {.fallbacks = false, .clock = &time}, observer);
    Asker asker(alone);
    CalibrationResult result =
        measure_study(asker, metric, cases, {.on_row = [](std::size_t, const Row&) {}});
    save_record(project.calibration_folder(), result.record);
    return result;
  }

  void approve() {
    Record record = study().record;
    record.approval = Approval{.terms = {.threshold = 0.8}};
    save_record(project.calibration_folder(), record);
  }

  static ControlCases controls(const MetricConfig&, const Study& study, std::size_t shards) {
    return {labelled(0, Controls::most, "Study"),
            {.count = Controls::most, .limit = control_limit(study, Controls::most, shards)}};
  }

  // Of 200 cases.
  MetricVerdict verdict_on(std::size_t good) {
    const Dataset dataset = labelled(good, 200, "Release");
    const Decision decision(project, {});
    const Run run(
        dataset, start(), decision,
        {.metrics = project.metrics, .store = scratch.root() / "evidence.db", .controls = controls});
    const Verdict verdict =
        decision.decide(run.facts(), std::bind_front(&Run::each_row, &run), [](const Row&, auto) {});
    REQUIRE(verdict.outcome == verdict.metrics.at(0).outcome);
    return verdict.metrics.at(0);
  }

  // The file's time is moved too, since its clock may not have ticked.
  void rewrite_judge(std::string_view content) const {
    const auto before = fs::last_write_time(judge_file);
    write_file(judge_file, content);
    fs::last_write_time(judge_file, before + std::chrono::seconds(1));
  }

  void rewrite_judge_while_it_works(const std::string& content) {
    scripts["main"] = [this, content, calls = 0](const Request& request) mutable {
      if (++calls == 50) rewrite_judge(content);
      return as_people_do(request);
    };
  }

  Scratch scratch;
  fs::path judge_file = scratch.write("judge.txt", "original");
};

}  // namespace

TEST_CASE("a study admits a judge that agrees with people, which is no gate until it is approved") {
  Gating test;
  const CalibrationResult result = test.study();
  CHECK(result.agreement.admitted());
  CHECK(result.agreement.table == Confusion{.tp = 100, .tn = 100});
  CHECK(result.lane.calls == 400);
  CHECK(load_record(test.project.calibration_folder(), "quality").value().study.id == result.record.study.id);

  const MetricVerdict verdict = test.verdict_on(0);
  CHECK(verdict.calibration == Calibration::calibrating);
  CHECK(verdict.outcome == Outcome::informational);
}

TEST_CASE("a study refuses a judge that passes everything, and no approval makes it a gate") {
  Gating test;
  test.scripts["main"] = always(score(1));
  const CalibrationResult result = test.study();
  CHECK(result.agreement.shortfalls == std::vector{Shortfall::weak_agreement});
  CHECK(result.agreement.table == Confusion{.tp = 100, .fp = 100});

  Record record = result.record;
  record.approval = Approval{.terms = {.threshold = 0.8}};
  CHECK(authority_of(&record, {}, {}).state == Calibration::stale);
}

TEST_CASE("an approved gate passes a healthy run, fails a bad one, and blocks one on the line") {
  Gating test;
  test.approve();
  const MetricVerdict healthy = test.verdict_on(190);
  CHECK(healthy.outcome == Outcome::pass);
  CHECK(healthy.threshold.value().bounds.estimate == Approx(0.95));

  const MetricVerdict bad = test.verdict_on(100);
  CHECK(bad.outcome == Outcome::fail);
  CHECK(bad.reasons == std::vector{Reason::below_threshold});
  CHECK(test.asked().size() == 90);  // the store answers for the outputs that did not change

  const MetricVerdict close = test.verdict_on(160);
  CHECK(close.outcome == Outcome::blocked);
  CHECK(close.reasons == std::vector{Reason::inconclusive});
}

TEST_CASE(
    "a judge's file that is edited during a run makes the gate stale, and later replies are not stored") {
  Gating test;
  test.approve();
  // The second is an edit that was undone before the run ended.
  test.rewrite_judge_while_it_works(GENERATE("edited", "original"));
  const MetricVerdict verdict = test.verdict_on(190);
  CHECK(verdict.tally.scored() == 200);
  CHECK(verdict.outcome == Outcome::blocked);
  CHECK(verdict.reasons == std::vector{Reason::stale});

  test.rewrite_judge("original");
  test.scripts["main"] = as_people_do;
  CHECK(test.verdict_on(190).outcome == Outcome::pass);
  CHECK(test.asked().size() > 150);
}

TEST_CASE("a study during which the judge's file was edited vouches for neither version") {
  Gating test;
  test.rewrite_judge_while_it_works("edited");
  test.approve();
  test.scripts["main"] = as_people_do;
  test.rewrite_judge(GENERATE("edited", "original"));
  CHECK(test.verdict_on(190).reasons == std::vector{Reason::stale});
}

TEST_CASE(
    "a judge that now passes its controls is asked nothing more, so the store cannot pass the release") {
  Gating test;
  test.project.metrics.front().labels = "labels";
  test.approve();
  test.scripts["main"] = always(score(1));
  CHECK(test.verdict_on(100).reasons == std::vector{Reason::drifted});
  CHECK(test.asked().size() == Controls::most);

  test.scripts["main"] = as_people_do;
  CHECK(test.verdict_on(100).outcome == Outcome::fail);
  CHECK(test.asked().size() == 200 + Controls::most);
}
