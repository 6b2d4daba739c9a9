#include "cli/command_line.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <assize/json.hpp>
#include <functional>
#include <memory>

#include "cli/plugin_tool.hpp"
#include "cli/publish.hpp"
#include "cli/typed_options.hpp"
#include "console/events.hpp"
#include "console/log.hpp"
#include "console/refusal.hpp"
#include "console/terminal.hpp"
#include "import/text_stream.hpp"
#include "inputs/ready_made_rubrics.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// A command, with the options that its function will be given.
template <class Options>
struct Subcommand : Command {
  Options& options;
};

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
    add_init();
    add_check();
    add_run();
    add_explain();
    add_prune();
    add_grade();
    add_plan();
    add_sample();
    add_calibrate();
    add_approve();
    add_retire();
    add_verdict();
    add_review();
    add_compare();
    add_trend();
    add_rank();
    add_pairs();
    add_plugins();
  }

  Exit run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return Exit::success;
    } catch (const SetupError&) {
      vacate_out();
      throw;
    } catch (const CLI::ParseError& error) {
      vacate_out();
      throw SetupError(fmt::format("{}. {}", error.what(), hint()));
    }
    if (!action_)
      throw SetupError(fmt::format("name a command: {}. {}", join(commands_offered(), ", "), hint()));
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
  // An exit status is easily lost, as in a loop over shards, so the last release's run must not stay in
  // `--out`.
  void vacate_out() const {
    for (const char* name : {"run", "verdict"}) {
      const auto given = [&](const char* flag) {
        const CLI::Option* option = app_.get_subcommand(name)->get_option_no_throw(flag);
        return option ? std::vector<fs::path>(option->results().begin(), option->results().end())
                      : std::vector<fs::path>();
      };
      std::vector<fs::path> inputs = given("runs");
      std::ranges::copy(given("--baseline"), std::back_inserter(inputs));
      for (const fs::path& out : given("--out")) {
        if (present(out / manifest_file)) claim_folder(common_, {.out = out}, inputs);
      }
    }
  }

  std::vector<std::string> commands_offered() const {
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    const CLI::App& parent = chosen.empty() ? app_ : *chosen.front();
    std::vector<std::string> names;
    for (const CLI::App* command : parent.get_subcommands({})) names.push_back(command->get_name());
    return names;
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

  template <class Options>
  Subcommand<Options> add(const char* name, const char* summary, const std::string& example,
                          Exit (*function)(const CommonOptions&, const Options&)) {
    const auto options = std::make_shared<Options>();
    return {add(name, summary, example, [this, function, options] { return function(common_, *options); }),
            *options};
  }

  void add_data(Command& command) {
    command.path("--data", common_.data, "Read the cases here, not at dataset.path; - is standard input");
    add_data_name(command);
  }
  static void add_data_name(Command& command) {
    command.option("--data-name", "What messages and reports call standard input", "TEXT",
                   [](const std::string& text) { name_standard_input(text_from("--data-name", text)); });
  }
  CLI::Option* add_store(Command& command) {
    return command.path("--store", common_.store, "The evidence store (default: .assize/evidence.db)");
  }

  static void add_decision(Command& command, DecisionOptions& options) {
    command.path("--out", options.out, "The run folder to write (default: a new one under .assize/runs)",
                 "DIR");
    command.paths("--audit", options.audit, "A labelled draw from `assize sample`");
    command.paths("--review", options.review, "The labels of a review");
    command.path("--baseline", options.baseline, "The run that --max-drop is measured from", "RUN");
    command.flag("--allow-synthetic", options.allow_synthetic, "Let the fake judge's evidence pass a gate");
  }

  static void add_spending(Command& command, SpendingOptions& spending) {
    command.count("--max-calls", spending.max_calls, "Make at most N calls, retries and repairs included");
    command.option("--max-cost", "Stop calling once the cost reaches X, by the judges' prices", "X",
                   [&spending](const std::string& text) {
                     spending.max_cost = number_from("--max-cost", text);
                     if (*spending.max_cost < 0) throw SetupError("--max-cost cannot be below 0");
                   });
    command.flag("--batch", spending.batch, "Use the provider's batch API: half the price, within 24 hours");
    command.texts("--live", spending.live, "Call this judge without batches, even for what waits in one",
                  "JUDGE");
    command.texts("--forget-batch", spending.forgotten_batches,
                  "Give up a batch that an earlier command submitted", "ID");
  }

  static void add_gate(Command& command, GateOptions& options) {
    command.text("metric", options.metric, "The metric")->required();
    command.text("--approver", options.approver, "The name of the person who decides")->required();
    command.text("--rationale", options.rationale, "The reason, which is recorded")->required();
  }

  void add_init() {
    Subcommand init =
        add("init", "Write a project that runs at once on the fake judge; with --data, for that file",
            "init evals --data results.json", init_command);
    init.path("folder", init.options.folder, "Where to write it (default: here)", "DIR");
    init.path("--data", common_.data,
              "Your file of cases; the project gets the rubrics that suit its fields");
    init.text("--rubric", init.options.rubric,
              "The rubric to start from: " + join(ready_made_rubrics(), ", "));
    init.text("--template", init.options.suite,
              "A suite of checks and graders to start from: agent, chat or rag");
  }

  void add_check() {
    Subcommand check = add("check", "Validate everything and say what a run would do",
                           "check --data nightly.csv", check_command);
    check.flag("--probe", check.options.probe,
               "Make one real call to each judge; exit 1 if any gives no score");
    check
        .flag("--gates", check.options.gates,
              "Only list the metrics that can fail or block a run; needs no cases")
        ->excludes("--probe");
    add_data(check);
    add_store(check);
  }

  void add_run() {
    Subcommand run = add("run", "Judge the dataset, write a run folder and exit with the verdict",
                         "run --baseline runs/main --out runs/candidate", run_command);
    add_decision(run, run.options.decision);
    run.texts("--metric", run.options.metrics, "Judge only this metric, which blocks any other gate", "NAME");
    CLI::Option* limit = run.count("--limit", run.options.limit,
                                   "Judge only the first N cases. A gate that is cut short is blocked.");
    run.flag("--refresh", run.options.refresh, "Ask again, even for what the store has");
    run.flag("--early-stop", run.options.early_stop, "Stop judging for a gate once its outcome is settled");
    run.option("--shard", "Judge the Kth of N parts, for `assize verdict` to merge", "K/N",
               [&shard = run.options.shard](const std::string& text) { shard = shard_from("--shard", text); })
        ->excludes(limit);
    add_spending(run, run.options.spending);
    add_data(run);
    add_store(run);
  }

  void add_explain() {
    Subcommand explain = add("explain", "Show why a metric does or does not gate, and what its judge saw",
                             "explain faithfulness ticket-17", explain_command);
    explain.text("metric", explain.options.metric, "The metric")->required();
    explain.text("id", explain.options.id, "A case, to show its prompt and raw replies");
    explain.path("--run", explain.options.run, "The run to quote (default: the latest under .assize/runs)",
                 "RUN");
    add_data(explain);
    add_store(explain);
  }

  void add_prune() {
    Subcommand prune = add("prune", "Drop stored evidence that no run has used lately",
                           "prune --keep-days 14", prune_command);
    prune.count("--keep-days", prune.options.keep_days, "Keep what was used within N days (default: 30)");
    add_store(prune);
  }

  void add_grade() {
    Subcommand grade = add("grade", "Grade one output or pair; needs no project, writes no file, never gates",
                           R"(grade --output "It is Lima." --check contains --set text=Lima)", grade_command);
    CLI::Option* data = grade.path("--data", common_.data, "A file that holds the case; - is standard input");
    add_data_name(grade);
    for (CLI::Option* field :
         {grade.text("--output", grade.options.output, "What is graded; in a pair, A"),
          grade.text("--output-b", grade.options.output_b, "The other output of a pair"),
          grade.text("--input", grade.options.input, "What was asked"),
          grade.text("--reference", grade.options.reference, "A known good answer"),
          grade.texts("--context", grade.options.context, "A passage that the output should rest on"),
          grade.texts("--criteria", grade.options.criteria, "A criterion, for --set grader=checklist")}) {
      field->excludes(data);
    }
    CLI::Option* check =
        grade.text("--check", grade.options.check, "A built-in check, such as contains or json");
    CLI::Option* rubric = grade.text("--rubric", grade.options.rubric,
                                     "A ready-made rubric's name, a rubric's file, or a question");
    CLI::Option* settings =
        grade.texts("--set", grade.options.settings, "A key of [metrics.NAME], as text or JSON", "KEY=VALUE");
    CLI::Option* adapter =
        grade.text("--adapter", grade.options.adapter, "The judge's adapter, such as openai");
    grade.texts("--judge-set", grade.options.judge_settings, "A key of [judges.NAME], likewise", "KEY=VALUE")
        ->needs(adapter);
    CLI::Option* judge = grade.texts("--judge", grade.options.judges, "A judge of the configuration", "NAME")
                             ->excludes(adapter);
    check->excludes(rubric, adapter, judge);
    grade.text("--metric", grade.options.metric, "Grade as this metric of the configuration does")
        ->excludes(check, rubric, settings, adapter, judge);
  }

  void add_plan() {
    Subcommand plan = add("plan", "Say how many labels and cases a gate will take; needs no project",
                          "plan --threshold 0.9 --cases 300 --pass-rate 0.95", plan_command);
    plan.number("--threshold", plan.options.terms.threshold,
                "The least share of cases that people would pass");
    plan.number("--max-drop", plan.options.terms.max_drop,
                "The most that the mean value may fall from a baseline");
    plan.number("--confidence", plan.options.terms.confidence, "Of the one-sided bounds (default: 0.95)");
    plan.count("--cases", plan.options.cases, "How many independent cases a run has (default: 300)");
    plan.number(
        "--pass-rate", plan.options.pass_rate,
        "The share of a healthy release that people would pass (default: halfway from the threshold to 1)");
    plan.number("--tpr", plan.options.judge.tpr,
                "The share of good outputs that the judge passes (default: 0.87)");
    plan.number("--tnr", plan.options.judge.tnr,
                "The share of bad outputs that the judge fails (default: 0.84)");
    plan.number("--flips", plan.options.flipped,
                "The share of cases that flip each way between equal releases (default: three values)");
  }

  void add_sample() {
    Subcommand sample = add("sample", "Draw cases at random for people to label, without the judge's scores",
                            "sample --size 200 --out labels.html", sample_command);
    sample.count("--size", sample.options.size, "How many cases")->required();
    sample.path("--out", sample.options.out, "A .xlsx, .csv or .jsonl file, or a .html labelling page")
        ->required();
    sample.texts("--metric", sample.options.metrics, "A metric to label for", "NAME");
    sample.paths("--review", sample.options.review, "A review of these outputs, whose labels are filled in");
    sample.flag("--ask-again", sample.options.ask_again, "Fill in no label that people have already given");
    add_data(sample);
  }

  void add_calibrate() {
    Subcommand calibrate = add("calibrate", "Measure a metric's judge against people's labels",
                               "calibrate faithfulness --labels labels/faithfulness", calibrate_command);
    calibrate.text("metric", calibrate.options.metric, "The metric")->required();
    CLI::Option* labels = calibrate.paths("--labels", calibrate.options.labels,
                                          "Labelled cases (default: the metric's `labels`)");
    add_spending(calibrate, calibrate.options.spending);
    CLI::Option* runs = calibrate.count("--runs", calibrate.options.runs,
                                        "How often to judge each case (default, and at least: 2)");
    calibrate
        .paths("--add", calibrate.options.add, "Add these labels to the study, and ask only about new cases")
        ->excludes(labels)
        ->excludes(runs);
    calibrate.path("--out", calibrate.options.out, "The page to write (default: under .assize/studies)");
    add_trial(calibrate, calibrate.options.trial);
  }

  void add_trial(Command& calibrate, TrialOptions& trial) {
    CLI::Option* wanted = calibrate.flag("--trial", trial.wanted,
                                         "Compare judges, rubrics, panels and cascades; record nothing");
    wanted->excludes("--runs", "--add", "--out");
    for (CLI::Option* option :
         {calibrate.texts("--judge", trial.judges, "A judge to try", "NAME"),
          calibrate.files("--rubric", trial.rubrics, "A rubric to try"),
          calibrate.number("--margin", trial.margin,
                           "The loss of agreement that counts as no worse (default: 0.05)"),
          calibrate.count("--examples", trial.examples, "Propose N examples for the rubric, and try them"),
          calibrate.flag("--refresh", trial.refresh, "Ask again, whatever the store holds"),
          add_store(calibrate)}) {
      option->needs(wanted);
    }
  }

  void add_approve() {
    Subcommand approve = add(
        "approve", "Record a person's approval of a judge or a check, and the gate's terms",
        R"(approve faithfulness --approver release-owner --rationale "Agrees with our labels" --threshold 0.8)",
        approve_command);
    add_gate(approve, approve.options);
    Terms& terms = approve.options.terms;
    approve.number("--threshold", terms.threshold, "The least share of cases that people would pass");
    approve.number("--max-drop", terms.max_drop, "The most that the mean value may fall from --baseline");
    approve.number("--confidence", terms.confidence, "Of the one-sided bounds (default: 0.95)");
    approve.number("--max-unscored", terms.max_unscored,
                   "The share of cases that may lack a score (default: 0.01)");
    approve.count("--min-cases", terms.min_cases,
                  "The fewest cases that a run may have (default: 95% of the dataset)");
    approve.option("--inconclusive",
                   "Whether a run is blocked when its bounds include the limit (default: block)",
                   "block|allow", [&terms](const std::string& text) {
                     if (text != "block" && text != "allow")
                       throw SetupError("--inconclusive takes block or allow");
                     terms.allow_inconclusive = text == "allow";
                   });
    approve.texts("--allow-model", terms.allowed_models, "A further candidate model that needs no audit",
                  "NAME");
    approve.texts("--each-slice", terms.each_slice, "Also hold each value of this column to the threshold",
                  "COLUMN");
    add_data(approve);
  }

  void add_retire() {
    Subcommand retire = add("retire", "End a gate, and record who ended it",
                            R"(retire faithfulness --approver release-owner --rationale "Feature withdrawn")",
                            retire_command);
    add_gate(retire, retire.options);
  }

  void add_verdict() {
    Subcommand verdict = add("verdict", "Decide again from a run folder, or from all the shards of one run",
                             "verdict shards/* --out merged", verdict_command);
    verdict.operands("runs", verdict.options.runs, "The run folders", "RUN");
    add_decision(verdict, verdict.options.decision);
  }

  void add_review() {
    Subcommand review =
        add("review", "Write the cases that would settle an inconclusive run, for people to label",
            "review runs/candidate --out review.xlsx", review_command);
    review.path("run", review.options.run, "The run folder", "RUN")->required();
    review.path("--out", review.options.out, "A .xlsx, .csv or .jsonl file, or a .html labelling page")
        ->required();
  }

  void add_compare() {
    Subcommand compare = add("compare", "Compare later runs with the first; never gates",
                             "compare runs/old runs/new", compare_command);
    compare.operands("runs", compare.options.runs, "Two or more run folders", "RUN");
    compare.path("--out", compare.options.out, "The page to write (default: under .assize)");
    compare.flag("--same-cases", compare.options.same_cases,
                 "Pair ids that are row numbers even if the inputs differ");
  }

  void add_trend() {
    Subcommand trend = add("trend", "Follow runs over time, on any cases, and find falls; never gates",
                           "trend .assize/runs", trend_command);
    trend.operands("runs", trend.options.runs, "Run folders, or folders that hold them, in any order", "RUN");
    trend.path("--out", trend.options.out, "The page to write (default: under .assize)");
  }

  void add_rank() {
    Subcommand rank =
        add("rank", "Order the candidates of one or more runs; never gates", "rank runs/*", rank_command);
    rank.operands("runs", rank.options.runs, "Run folders, or folders that hold them", "RUN");
    rank.paths("--labels", rank.options.labels,
               "Rank by these labels too (default, for pairs: the metric's)");
    rank.flag("--by-run", rank.options.by_run, "Take a model of each run for a candidate of its own");
    rank.flag("--by-id", rank.options.by_id, "Match cases by id, where each candidate had its own prompt");
    rank.path("--out", rank.options.out, "The page to write (default: under .assize)");
  }

  void add_pairs() {
    Subcommand pairs =
        add("pairs", "Make a dataset of pairs from several candidates' outputs for the same inputs",
            "pairs outputs/*.jsonl --out pairs.jsonl", pairs_command);
    pairs.operands("files", pairs.options.files, "Files of cases", "FILE");
    pairs.path("--out", pairs.options.out, "The .jsonl file to write; it must not exist")->required();
    pairs.flag("--by-id", pairs.options.by_id, "Match cases by id, where each candidate had its own prompt");
    pairs.count("--opponents", pairs.options.opponents,
                "How many others each output meets; even (default: 2)");
    pairs.texts("--keep", pairs.options.keep, "A column to carry over, beside the project's slices",
                "COLUMN");
  }

  void add_plugins() {
    CLI::App* plugin = app_.add_subcommand("plugin", "List, write, check, sign and install judge plugins");
    plugin->footer("Example:\n  assize plugin list");
    add_common_options(Command(*plugin));
    add(
        "list", "Show the plugins that are found, broken or shadowed", "plugin list --json",
        [this] { return plugin_list_command(common_); }, plugin);
    for (const auto& [name, summary] : plugin_tool_commands) plugin->add_subcommand(name, summary);
  }

  CLI::App app_{"Assize runs LLM judges whose verdict can gate a release.", "assize"};
  std::function<Exit()> action_;
  bool verbose_ = false;
  CommonOptions common_;
};

}  // namespace

Exit run_command_line(int argc, char** argv) {
  exec_plugin_tool_if_named(argc, argv);
  return CommandLine().run(argc, argv);
}

}  // namespace assize
