// What the host and a worker say to each other: plugin.h's tables, with their memory owned.
// The worker sends a Greeting, gets the settings, sends an Opened, then answers Requests in any order.
#pragma once

#include <assize/plugin.h>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/bill.hpp"

namespace assize {

class PluginError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct DeclaredSetting {
  std::string name;
  std::uint32_t type = 0;
  std::uint32_t flags = 0;
  std::string summary;

  bool has(assize_setting_flags flag) const { return (flags & flag) != 0; }
  static void fields(auto& self, auto& visit) { visit(self.name, self.type, self.flags, self.summary); }
};

// How many calls a worker can have in flight, and the system's limit that sets that.
struct RoomForCalls {
  std::uint64_t calls = UINT64_MAX;
  std::string limit;

  static void fields(auto& self, auto& visit) { visit(self.calls, self.limit); }
};

struct PluginDescription {
  std::string name;
  std::string version;
  std::string summary;
  std::uint32_t revision = 0;
  std::uint32_t flags = 0;
  std::uint32_t max_concurrency = 0;
  std::vector<DeclaredSetting> settings;
  RoomForCalls room;

  bool has(assize_plugin_flags flag) const { return (flags & flag) != 0; }
  static void fields(auto& self, auto& visit) {
    visit(self.name, self.version, self.summary, self.revision, self.flags, self.max_concurrency,
          self.settings, self.room);
  }
};

struct Greeting {
  std::optional<PluginDescription> plugin;
  std::string fault;  // why there is none

  static void fields(auto& self, auto& visit) { visit(self.plugin, self.fault); }
};

struct SettingValue {
  std::string name;
  std::vector<std::string> items;

  static void fields(auto& self, auto& visit) { visit(self.name, self.items); }
};

struct Declined {
  bool bad_setting = false;  // else a missing prerequisite
  std::string setting;
  std::string reason;

  static void fields(auto& self, auto& visit) { visit(self.bad_setting, self.setting, self.reason); }
};

using Opened = std::optional<Declined>;

struct Message {
  std::uint32_t role = ASSIZE_ROLE_USER;
  std::string content;

  static void fields(auto& self, auto& visit) { visit(self.role, self.content); }
};

struct BareCase {
  struct Field {
    std::uint32_t kind = ASSIZE_FIELD_ABSENT;
    std::string content;

    static void fields(auto& self, auto& visit) { visit(self.kind, self.content); }
  };
  struct Criterion {
    std::string name;
    double lowest = 0;
    double highest = 1;

    static void fields(auto& self, auto& visit) { visit(self.name, self.lowest, self.highest); }
  };

  std::string id;
  std::string metric;
  std::string rubric;
  Field input, output, output_b, reference, context;
  std::vector<Criterion> criteria;
  Field case_criteria, tags;
  std::string grader, of, against;

  static void fields(auto& self, auto& visit) {
    visit(self.id, self.metric, self.rubric, self.input, self.output, self.output_b, self.reference,
          self.context, self.criteria, self.case_criteria, self.tags, self.grader, self.of, self.against);
  }
};

struct Request {
  std::uint64_t id = 0;
  double timeout_seconds = 0;
  std::vector<Message> messages;
  std::string reply_schema;
  std::optional<BareCase> subject;
  std::uint32_t sample = 0;
  std::string batch_step;  // empty for a call; see tools/worker/batch_protocol.hpp
  std::uint64_t case_number = 0;
  std::string metric;  // for the host's own counts, and not sent

  static void fields(auto& self, auto& visit) {
    visit(self.id, self.timeout_seconds, self.messages, self.reply_schema, self.subject, self.sample,
          self.batch_step, self.case_number);
  }
};

// At four bytes a token, which is near enough for English prose.
inline double estimated_tokens(const Request& request) {
  std::size_t bytes = 0;
  for (const Message& message : request.messages) bytes += message.content.size();
  if (const auto& bare = request.subject; bare && bytes == 0) {
    bytes = bare->rubric.size() + bare->input.content.size() + bare->output.content.size() +
            bare->output_b.content.size() + bare->reference.content.size() + bare->context.content.size();
  }
  return static_cast<double>(bytes) / 4;
}

// As the plugin gave it: the texts need not be UTF-8, nor the codes known.
struct Answer {
  std::uint64_t id = 0;
  std::uint32_t outcome = ASSIZE_FAILED;
  std::uint32_t hint = ASSIZE_FINAL;
  std::string text;
  std::string served_model;
  double wait_seconds = 0;
  Usage usage;
  std::uint64_t output_cap = 0;
  int times_given = 1;  // any other count comes as a failure
  std::vector<std::string> secrets;
  std::vector<std::string> adaptations;
  std::string scoring_adaptation;  // those of them that can change a score, as one text

  static void fields(auto& self, auto& visit) {
    visit(self.id, self.outcome, self.hint, self.text, self.served_model, self.wait_seconds, self.usage,
          self.output_cap, self.times_given, self.secrets, self.adaptations, self.scoring_adaptation);
  }
};

}  // namespace assize
