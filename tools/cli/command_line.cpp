#include "cli/command_line.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <assize/json.hpp>
#include <functional>

#include "cli/plugin_tool.hpp"
#include "cli/typed_options.hpp"
#include "console/events.hpp"
#include "console/log.hpp"
#include "console/refusal.hpp"
#include "console/terminal.hpp"
#include "inputs/ready_made_rubrics.hpp"
#include "runs/run_folder_writer.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "assize " ASSIZE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Example:\n  assize init && assize run\n\n"
        "Exit status: 0 pass or informational, 1 fail or refused, 2 usage or setup error, 3 blocked, 130 "
        "interrupted.");
    add_common_options(Command(app_));
    add_running();
    add_grading();
    add_planning();
    add_calibrating();
    add_signing();
    add_deciding();
    add_trend();
    add_ranking();
    add_plugins();
  }

  Exit run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return Exit::success;
    } catch (const SetupError&) {
      disown_shard_folder();
      throw;
    } catch (const CLI::ParseError& error) {
      disown_shard_folder();

      throw SetupError(fmt::format("{}. {}", error.what(), hint()));
    }
    if (!action_) throw SetupError("name a command. " + hint());
    log::set_verbose(verbose_);
    try {
      return action_();
    } catch (const Refusal& refusal) {
      // A refusal is an answer, like a failed run, so a script gets its document.
      if (common_.json)
        print(json::dump_pretty(json::Object{{"format", 1}, {"refused", repaired_utf8(refusal.what())}}));
      throw;
    }
  }

 private:
  // In a loop a shard's exit status is easily lost, so the last release's run must not stay in its place.
  void disown_shard_folder() const {
    const CLI::App& run = *app_.get_subcommand("run");
    if (run.count("--shard") == 0) return;
    for (const std::string& out : run.get_option("--out")->results()) {
      if (present(fs::path(out) / manifest_file)) const RunFolderWriter claimed(out);
    }
  }

  std::string hint() const {
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    return fmt::format("See `assize {}--help`.", chosen.empty() ? "" : chosen.front()->get_name() + " ");
  }

  void add_common_options(Command command) {
    command.path("--config", common_.config, "The project's configuration (default: assize.toml)");
    command.flag("--json", common_.json, "Print one JSON document");
    command.flag("--verbose", verbose_, "Log retries, and show what plugins print");
    command.switch_on("--events", events::enable, "Write logs and progress to standard error as JSON Lines");
  }

  Command add(const char* name, const char* summary, const std::string& example, std::function<Exit()> action,
              CLI::App* parent = nullptr) {
    CLI::App& app = *(parent ? parent : &app_)->add_subcommand(name, summary);
    app.footer("Example:\n  assize " + example);
    app.callback([this, action = std::move(action)] { action_ = action; });
    add_common_options(Command(app));
    return Command(app);
  }

  void add_data(Command command) {
    command.path("--data", common_.data, "Read the cases here, not at dataset.path; - is standard input");
  }
  CLI::Option* add_store(Command command) {
    return command.path("--store", common_.store, "The evidence store (default: .assize/evidence.db)");
  }

  static void add_decision(Command command, DecisionOptions& options) {
    command.path("--out", options.out, "The run folder to write (default: a new one under .assize/runs)",
                 "DIR");
    command.paths("--audit", options.audit, "A labelled draw from `assize sample`");
    command.paths("--review", options.review, "The labels of a review");
    command.path("--baseline", options.baseline, "The run that --max-drop is measured from", "RUN");
    command.flag("--allow-synthetic", options.allow_synthetic, "Let the fake judge's evidence pass a gate");
  }

  static void allow_many(CLI::Option* option) { option->expected(1, -1)->allow_extra_args()->required(); }

  void add_running() {
    Command init =
        add("init", "Write a project that runs at once on the fake judge; with --data, for that file",
            "init evals --data results.json", [this] { return init_command(common_, init_); });
    init.path("folder", init_.folder, "Where to write it (default: here)", "DIR");
    init.path("--data", common_.data,
              "Your file of cases; the project gets the rubrics that suit its fields");
    init.text("--rubric", init_.rubric, "The rubric to start from: " + join(ready_made_rubrics(), ", "));
    init.text("--template", init_.suite, "A suite of checks and graders to start from: agent, chat or rag");

    Command check = add("check", "Validate everything and say what a run would do",
                        "check --data nightly.csv", [this] { return check_command(common_, check_); });
    check.flag("--probe", check_.probe, "Make one real call to each judge; exit 1 if any gives no score");
    check.flag("--gates", check_.gates, "Only list the metrics that can fail or block a run; needs no cases")
        ->excludes("--probe");
    Command run =
        add("run", "Judge the dataset, write a run folder and exit with the verdict",
            "run --baseline runs/main --out runs/candidate", [this] { return run_command(common_, run_); });
    add_decision(run, run_.decision);
    run.option("--metric", "Judge only this metric; may be repeated. A gate that is left out is blocked.",
               "NAME",
               [this](const std::string& text) { run_.metrics.push_back(text_from("--metric", text)); })
        ->take_all();
    CLI::Option* limit = run.count("--limit", run_.limit,
                                   "Judge only the first N cases. A gate that is cut short is blocked.");
    run.flag("--refresh", run_.refresh, "Ask again, even for what the store has");
    run.flag("--early-stop", run_.early_stop, "Stop judging for a gate once its outcome is settled");
    run.option("--shard", "Judge the Kth of N parts, for `assize verdict` to merge", "K/N",
               [this](const std::string& text) { run_.shard = shard_from("--shard", text); })
        ->excludes(limit);
    add_spending(run, run_.spending);

    Command explain =
        add("explain", "Show why a metric does or does not gate, and what its judge saw",
            "explain faithfulness ticket-17", [this] { return explain_command(common_, explain_); });
    explain.text("metric", explain_.metric, "The metric")->required();
    explain.text("id", explain_.id, "A case, to show its prompt and raw replies");
    explain.path("--run", explain_.run, "The run to quote (default: the latest under .assize/runs)", "RUN");

    Command prune = add("prune", "Drop stored evidence that no run has used lately", "prune --keep-days 14",
                        [this] { return prune_command(common_, prune_); });
    prune.count("--keep-days", prune_.keep_days, "Keep what was used within N days (default: 30)");

    for (const Command& command : {check, run, explain}) add_data(command);
    for (const Command& command : {check, run, explain, prune}) add_store(command);
  }

  static void add_spending(Command command, SpendingOptions& spending) {
    command.count("--max-calls", spending.max_calls, "Make at most N calls, retries and repairs included");
    command.option("--max-cost", "Stop calling once the cost reaches X, by the judges' prices", "X",
                   [&spending](const std::string& text) {
                     spending.max_cost = number_from("--max-cost", text);
                     if (*spending.max_cost < 0) throw SetupError("--max-cost cannot be below 0");
                   });
    command.flag("--batch", spending.batch, "Use the provider's batch API: half the price, within 24 hours");
    command
        .option("--live", "Call this judge without batches, even for what waits in one; may be repeated",
                "JUDGE",
                [&spending](const std::string& name) { spending.live.push_back(text_from("--live", name)); })
        ->take_all();
    command
        .option("--forget-batch", "Give up a batch that an earlier command submitted; may be repeated", "ID",
                [&spending](const std::string& id) {
                  spending.forgotten_batches.push_back(text_from("--forget-batch", id));
                })
        ->take_all();
  }

  void add_grading() {
    Command grade = add("grade", "Grade one output or pair; needs no project, writes no file, never gates",
                        R"(grade --output "It is Lima." --check contains --set text=Lima)",
                        [this] { return grade_command(common_, grade_); });
    CLI::Option* data = grade.path("--data", common_.data, "A file that holds the case; - is standard input");
    for (CLI::Option* field :
         {grade.text("--output", grade_.output, "What is graded; in a pair, A"),
          grade.text("--output-b", grade_.output_b, "The other output of a pair"),
          grade.text("--input", grade_.input, "What was asked"),
          grade.text("--reference", grade_.reference, "A known good answer"),
          grade.texts("--context", grade_.context, "A passage that the output should rest on"),
          grade.texts("--criteria", grade_.criteria, "A criterion, for --set grader=checklist")}) {
      field->excludes(data);
    }
    CLI::Option* check = grade.text("--check", grade_.check, "A built-in check, such as contains or json");
    CLI::Option* rubric =
        grade.text("--rubric", grade_.rubric, "A ready-made rubric's name, a rubric's file, or a question");
    CLI::Option* settings =
        grade.texts("--set", grade_.settings, "A key of [metrics.NAME], as text or JSON", "KEY=VALUE");
    CLI::Option* adapter = grade.text("--adapter", grade_.adapter, "The judge's adapter, such as openai");
    grade.texts("--judge-set", grade_.judge_settings, "A key of [judges.NAME], likewise", "KEY=VALUE")
        ->needs(adapter);
    CLI::Option* judge =
        grade.texts("--judge", grade_.judges, "A judge of the configuration", "NAME")->excludes(adapter);
    check->excludes(rubric, adapter, judge);
    grade.text("--metric", grade_.metric, "Grade as this metric of the configuration does")
        ->excludes(check, rubric, settings, adapter, judge);
  }

  void add_planning() {
    Command plan = add("plan", "Say how many labels and cases a gate will take; needs no project",
                       "plan --threshold 0.9 --cases 300 --pass-rate 0.95",
                       [this] { return plan_command(common_, plan_); });
    plan.number("--threshold", plan_.terms.threshold, "The least share of cases that people would pass");
    plan.number("--max-drop", plan_.terms.max_drop, "The most that the mean value may fall from a baseline");
    plan.number("--confidence", plan_.terms.confidence, "Of the one-sided bounds (default: 0.95)");
    plan.count("--cases", plan_.cases, "How many independent cases a run has (default: 300)");
    plan.number(
        "--pass-rate", plan_.pass_rate,
        "The share of a healthy release that people would pass (default: halfway from the threshold to 1)");
    plan.number("--tpr", plan_.judge.tpr, "The share of good outputs that the judge passes (default: 0.87)");
    plan.number("--tnr", plan_.judge.tnr, "The share of bad outputs that the judge fails (default: 0.84)");
    plan.number("--flips", plan_.flipped,
                "The share of cases that flip each way between equal releases (default: three values)");
  }

  void add_calibrating() {
    Command sample =
        add("sample", "Draw cases at random for people to label, blind",
            "sample --size 200 --out labels.html", [this] { return sample_command(common_, sample_); });
    sample.count("--size", sample_.size, "How many cases")->required();
    sample.path("--out", sample_.out, "A .xlsx, .csv or .jsonl file, or a .html labelling page")->required();
    sample
        .option("--metric", "A metric to label for; repeat it for several", "NAME",
                [this](const std::string& name) { sample_.metrics.push_back(text_from("--metric", name)); })
        ->take_all();
    sample.paths("--review", sample_.review, "A review of these outputs, whose labels are filled in");
    sample.flag("--ask-again", sample_.ask_again, "Fill in no label that people have already given");
    add_data(sample);

    Command calibrate = add("calibrate", "Measure a metric's judge against people's labels",
                            "calibrate faithfulness --labels labels.jsonl",
                            [this] { return calibrate_command(common_, calibrate_); });
    calibrate.text("metric", calibrate_.metric, "The metric")->required();
    CLI::Option* labels =
        calibrate.paths("--labels", calibrate_.labels, "Labelled cases (default: the metric's `labels`)");
    add_spending(calibrate, calibrate_.spending);
    CLI::Option* runs =
        calibrate.count("--runs", calibrate_.runs, "How often to judge each case (default, and at least: 2)");
    calibrate.paths("--add", calibrate_.add, "Add these labels to the study, and ask only about new cases")
        ->excludes(labels)
        ->excludes(runs);
    calibrate.path("--out", calibrate_.out, "The page to write (default: under .assize/studies)");
    add_trial(calibrate, calibrate_.trial);
  }

  void add_trial(Command calibrate, TrialOptions& trial) {
    CLI::Option* wanted = calibrate.flag("--trial", trial.wanted,
                                         "Compare judges, rubrics, panels and cascades; record nothing");
    wanted->excludes("--runs", "--add", "--out");
    const auto add_judge = [&trial](const std::string& name) {
      trial.judges.push_back(text_from("--judge", name));
    };
    const auto add_rubric = [&trial](const std::string& file) {
      trial.rubrics.push_back(path_from("--rubric", file));
    };
    for (CLI::Option* option :
         {calibrate.option("--judge", "A judge to try; may be repeated", "NAME", add_judge)->take_all(),
          calibrate.option("--rubric", "A rubric to try; may be repeated", "FILE", add_rubric)->take_all(),
          calibrate.number("--margin", trial.margin,
                           "The loss of agreement that counts as no worse (default: 0.05)"),
          calibrate.count("--examples", trial.examples,
                          "Propose so many examples for the rubric, and try them"),
          calibrate.flag("--refresh", trial.refresh, "Ask again, whatever the store holds"),
          add_store(calibrate)}) {
      option->needs(wanted);
    }
  }

  void add_signing() {
    Command approve = add(
        "approve", "Record a person's approval of a judge or a check, and the gate's terms",
        R"(approve faithfulness --approver release-owner --rationale "Agrees with our labels" --threshold 0.8)",
        [this] { return approve_command(common_, signing_, terms_); });
    Command retire = add("retire", "End a gate, on the record",
                         R"(retire faithfulness --approver release-owner --rationale "Feature withdrawn")",
                         [this] { return retire_command(common_, signing_); });
    for (Command command : {approve, retire}) {
      command.text("metric", signing_.metric, "The metric")->required();
      command.text("--approver", signing_.approver, "Who answers for this")->required();
      command.text("--rationale", signing_.rationale, "Why")->required();
    }
    approve.number("--threshold", terms_.threshold, "The least share of cases that people would pass");
    approve.number("--max-drop", terms_.max_drop, "The most that the mean value may fall from --baseline");
    approve.number("--confidence", terms_.confidence, "Of the one-sided bounds (default: 0.95)");
    approve.number("--max-unscored", terms_.max_unscored,
                   "The share of cases that may lack a score (default: 0.01)");
    approve.count("--min-cases", terms_.min_cases,
                  "The fewest cases that a run may have (default: 95% of the dataset)");
    approve.option("--inconclusive", "What an interval that includes the line does (default: block)",
                   "block|allow", [this](const std::string& text) {
                     if (text != "block" && text != "allow")
                       throw SetupError("--inconclusive takes block or allow");
                     terms_.allow_inconclusive = text == "allow";
                   });
    approve
        .option("--allow-model", "A further candidate model that needs no audit; may be repeated", "NAME",
                [this](const std::string& text) {
                  terms_.allowed_models.push_back(text_from("--allow-model", text));
                })
        ->take_all();
    approve
        .option(
            "--each-slice", "Also hold each value of this column to the threshold; may be repeated", "COLUMN",
            [this](const std::string& text) { terms_.each_slice.push_back(text_from("--each-slice", text)); })
        ->take_all();
    add_data(approve);
  }

  void add_deciding() {
    Command verdict =
        add("verdict", "Decide again from a run folder, or from all the shards of one run",
            "verdict shards/* --out merged", [this] { return verdict_command(common_, verdict_); });
    allow_many(verdict.option("runs", "The run folders", "RUN", [this](const std::string& text) {
      verdict_.runs.push_back(path_from("RUN", text));
    }));
    add_decision(verdict, verdict_.decision);

    Command review =
        add("review", "Write the cases that would settle an open gate, for people to label blind",
            "review runs/candidate --out review.xlsx", [this] { return review_command(common_, review_); });
    review.path("run", review_.run, "The run folder", "RUN")->required();
    review.path("--out", review_.out, "A .xlsx, .csv or .jsonl file, or a .html labelling page")->required();

    Command compare = add("compare", "Set runs side by side against the first; never gates",
                          "compare runs/old runs/new", [this] { return compare_command(common_, compare_); });
    allow_many(compare.option("runs", "Two or more run folders", "RUN", [this](const std::string& text) {
      compare_.runs.push_back(path_from("RUN", text));
    }));
    compare.path("--out", compare_.out, "The page to write (default: under .assize)");
    compare.flag("--same-cases", compare_.same_cases,
                 "Pair ids that are row numbers even if the inputs differ");
  }

  void add_trend() {
    Command trend = add("trend", "Follow runs over time, on any cases, and find falls; never gates",
                        "trend .assize/runs", [this] { return trend_command(common_, trend_); });
    allow_many(
        trend.option("runs", "Run folders, or folders that hold them, in any order", "RUN",
                     [this](const std::string& text) { trend_.runs.push_back(path_from("RUN", text)); }));
    trend.path("--out", trend_.out, "The page to write (default: under .assize)");
  }

  void add_ranking() {
    Command rank = add("rank", "Order the candidates of one or more runs; never gates", "rank runs/*",
                       [this] { return rank_command(common_, rank_); });
    allow_many(rank.option("runs", "The run folders", "RUN", [this](const std::string& text) {
      rank_.runs.push_back(path_from("RUN", text));
    }));
    rank.paths("--labels", rank_.labels, "Rank by these labels too (default, for pairs: the metric's)");
    rank.flag("--by-run", rank_.by_run, "Take a model of each run for a candidate of its own");
    rank.flag("--by-id", rank_.by_id, "Match cases by id, where each candidate had its own prompt");
    rank.path("--out", rank_.out, "The page to write (default: under .assize)");

    Command pairs =
        add("pairs", "Make a dataset of pairs from several candidates' outputs for the same inputs",
            "pairs outputs/*.jsonl --out pairs.jsonl", [this] { return pairs_command(common_, pairs_); });
    allow_many(pairs.option("files", "Files of cases", "FILE", [this](const std::string& text) {
      pairs_.files.push_back(path_from("FILE", text));
    }));
    pairs.path("--out", pairs_.out, "The .jsonl file to write; it must not exist")->required();
    pairs.flag("--by-id", pairs_.by_id, "Match cases by id, where each candidate had its own prompt");
    pairs.count("--opponents", pairs_.opponents, "How many others each output meets; even (default: 2)");
    pairs
        .option("--keep", "A column to carry over, beside the project's slices; may be repeated", "COLUMN",
                [this](const std::string& text) { pairs_.keep.push_back(text_from("--keep", text)); })
        ->take_all();
  }

  void add_plugins() {
    CLI::App* plugin = app_.add_subcommand("plugin", "List, write, check, sign and install judge plugins");
    plugin->footer("Example:\n  assize plugin list");
    add_common_options(Command(*plugin));
    add(
        "list", "Show the plugins that are found, broken or shadowed", "plugin list --json",
        [this] { return plugin_list_command(common_); }, plugin);
    for (const auto& [name, summary] : sibling_commands) plugin->add_subcommand(name, summary);
  }

  CLI::App app_{"Assize runs LLM judges whose verdict can gate a release.", "assize"};
  std::function<Exit()> action_;
  bool verbose_ = false;
  CommonOptions common_;
  InitOptions init_;
  CheckOptions check_;
  RunOptions run_;
  GradeOptions grade_;
  ExplainOptions explain_;
  PruneOptions prune_;
  SampleOptions sample_;
  ReviewOptions review_;
  PlanOptions plan_;
  CalibrateOptions calibrate_;
  SigningOptions signing_;
  Terms terms_;
  RankOptions rank_;
  PairsOptions pairs_;
  VerdictOptions verdict_;
  CompareOptions compare_;
  TrendOptions trend_;
};

}  // namespace

Exit run_command_line(int argc, char** argv) {
  hand_over_to_sibling(argc, argv);
  return CommandLine().run(argc, argv);
}

}  // namespace assize
