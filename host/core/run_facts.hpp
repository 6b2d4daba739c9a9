// What a run found, as plain data: enough to decide again without a plugin or the dataset.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/bill.hpp"
#include "core/controls.hpp"
#include "core/evidence.hpp"
#include "core/fingerprint.hpp"
#include "core/lookup.hpp"
#include "core/profile.hpp"

namespace assize {

// A case's cell in a column that `slices` or a `where` names. An empty cell is no tag, and a list is several.
struct Tag {
  std::string name;
  std::string text;

  static void fields(auto& self, auto& visit) { visit(self.name, self.text); }
};

// What is known of a case's texts without them. All are 0 for a case with no output, and in format 1.
struct Measures {
  // Digests of the texts alone, the same in every run. 0 for a text that is absent.
  std::uint64_t input = 0;
  std::uint64_t context = 0;
  std::size_t length = 0;  // of the output, in characters
  std::size_t length_b = 0;
  std::uint8_t filled = 0;  // a bit for each field that says something; never stored

  static void fields(auto& self, auto& visit) {
    visit(self.input, self.context, self.length, self.length_b, self.filled);
  }
};

// What identifies a case without its text.
struct CaseFacts {
  std::string id;
  std::size_t position = 0;     // in the whole dataset, from 0
  std::uint64_t input_key = 0;  // of the id and the input: cases pair with a baseline's by it
  std::uint64_t text_key = 0;   // of the id and every text: an audit's rows must match it
  std::string model;            // what wrote the output, or output A; may be empty
  std::string model_b;
  bool withheld = false;  // its data policy keeps its text out of every request and report
  // The position of the first of the cases that are not independent of this one. None when it stands alone.
  std::optional<std::size_t> group;
  bool no_output = false;  // its file records that the request for the output failed
  bool must_pass = false;
  std::vector<Tag> tags;
  Measures measures;

  bool has_text() const { return !withheld && !no_output; }

  static void fields(auto& self, auto& visit) {
    visit(self.id, self.position, self.input_key, self.text_key, self.model, self.model_b, self.withheld,
          self.group, self.no_output, self.must_pass, self.tags, self.measures);
  }
};

// One line of evidence.jsonl.
struct Row {
  CaseFacts subject;
  std::string metric;
  Evidence evidence;
  // These two are not in the file, where a reused reply must look like a new one.
  std::optional<Bill> paid;  // by the command that judged the case
  Bill worth;                // its replies at the full price, whoever paid for them

  static void fields(auto& self, auto& visit) {
    visit(self.subject, self.metric, self.evidence, self.paid, self.worth);
  }
};

struct PluginFacts {
  std::string path;
  std::string version;
  std::string sha256;
};

// For each change that a plugin made to its requests, and each metric: how many replies came that way.
using Adaptations = std::map<std::string, std::map<std::string, std::size_t>>;

enum class LaneStatus { ran, skipped, stopped };
constexpr auto names_of(LaneStatus) { return std::array{"ran", "skipped", "stopped"}; }

struct LaneFacts {
  std::string name;
  std::string adapter;
  LaneStatus status = LaneStatus::ran;
  std::string reason;                 // why it was skipped or stopped
  std::optional<PluginFacts> plugin;  // none when absent or unloadable
  bool synthetic = false;
  std::size_t calls = 0;  // retries and repairs included
  std::size_t retries = 0;
  std::size_t repairs = 0;
  std::size_t reused = 0;  // cases answered from the store
  Usage usage;
  std::optional<double> cost;  // in the currency of the configured prices
  Adaptations adaptations;

  void add_counts_of(const LaneFacts& other) {
    calls += other.calls;
    retries += other.retries;
    repairs += other.repairs;
    reused += other.reused;
    usage.add(other.usage);
    if (other.cost) cost = cost.value_or(0) + *other.cost;
    for (const auto& [change, metrics] : other.adaptations) {
      for (const auto& [metric, replies] : metrics) adaptations[change][metric] += replies;
    }
  }
};

struct EarlyStop {
  enum class Ending { pass, cannot_pass };
  Ending ending = Ending::cannot_pass;
  std::uint64_t seed = 0;  // of the shuffle
  // What was tested, so that a later decision under other terms can tell whether the outcome still holds.
  std::size_t needed_passes = 0;  // of the whole dataset
};

struct MetricFacts {
  std::string name;
  std::string judge;  // empty for a built-in check
  double pass_score = 0.5;
  std::optional<Fingerprint> fingerprint;  // none when the judge's plugin is absent or unloadable
  bool synthetic = false;                  // one of its own judges is; a fallback never is
  std::optional<EarlyStop> early_stop;     // then only the cases that were asked have rows
  std::string study;  // the id of the study under which its replies were asked for, if any
  Where where;
  std::optional<Survey> subset;      // of the cases that `where` leaves
  bool cut_short = false;            // by --limit; then only the cases that were asked have rows
  std::vector<std::string> voters;   // the judges of a panel, samples or a cascade
  std::optional<Controls> controls;  // none when the run had no need to ask them

  bool asks(const std::string& other) const { return other == judge || contains(voters, other); }
  bool steady() const { return !controls || controls->state() == Controls::State::steady; }
  // A built-in check has no error to measure.
  bool exact() const { return judge.empty(); }
  bool partial() const { return early_stop || cut_short; }
};

// Shard `index` of `count`, from 1, holds the cases whose position leaves index - 1 when divided by count.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;
};

struct DatasetFacts {
  std::string name;  // the file's, without its folder
  std::size_t cases = 0;
  Shape shape = Shape::single;
  std::string digest;              // of every case's text_key, in order
  bool has_conversations = false;  // not stored
};

struct RunFacts {
  std::string assize_version;
  std::string started_at;
  double seconds = 0;
  DatasetFacts dataset;
  std::size_t shard_count = 1;
  std::vector<std::size_t> shards{1};  // those that are here; all of them in a whole run
  std::vector<LaneFacts> lanes;
  std::vector<MetricFacts> metrics;
  Survey survey;  // of the whole dataset, whichever cases were asked about

  bool whole() const { return shards.size() == shard_count; }
  const Survey& survey_of(const MetricFacts& metric) const { return metric.subset ? *metric.subset : survey; }
};

}  // namespace assize
