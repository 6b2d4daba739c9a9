// A judge that is any program: it reads a case as a line of JSON, and writes its reply.
#include <assize/json.hpp>
#include <assize/plugin.hpp>
#include <atomic>
#include <chrono>
#include <csignal>
#include <memory>
#include <mutex>

#include "child.hpp"
#include "exchange.hpp"

namespace assize::command {
namespace {

using plugin::Answer;
using plugin::Call;
using plugin::view;

std::string request_line(const Call& call) {
  const assize_case& subject = call.subject();
  std::string line = R"({"example_id":)";
  json::append_quoted(line, view(subject.id));
  const auto add = [&](std::string_view key, const assize_field& field) {
    line.append(",\"").append(key).append("\":");
    if (field.kind == ASSIZE_FIELD_TEXT) {
      json::append_quoted(line, view(field.content));
    } else {
      line += field.kind == ASSIZE_FIELD_JSON ? view(field.content) : "null";
    }
  };
  add("metric", {ASSIZE_FIELD_TEXT, subject.metric});
  add("input", subject.input);
  add(call.is_pair() ? "output_a" : "output", subject.output);
  if (call.is_pair()) add("output_b", subject.output_b);
  add("reference", subject.reference);
  add("context", subject.context);
  add("rubric", {ASSIZE_FIELD_TEXT, subject.rubric});
  // Only where they apply, so that a project that uses none sends what it always has.
  if (subject.case_criteria.kind != ASSIZE_FIELD_ABSENT) add("criteria", subject.case_criteria);
  if (subject.tags.kind != ASSIZE_FIELD_ABSENT) add("tags", subject.tags);
  for (const auto& [key, name] : {std::pair("grader", subject.grader), std::pair("of", subject.of),
                                  std::pair("against", subject.against)}) {
    if (name.size > 0) add(key, {ASSIZE_FIELD_TEXT, name});
  }
  if (call.sample() > 0) line += R"(,"sample":)" + std::to_string(call.sample());
  line += "}\n";
  return line;
}

// The persistent children that are between cases.
class Pool {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  // The end of its input tells a child to exit, and it gets a moment to clean up.
  ~Pool() {
    using Clock = std::chrono::steady_clock;
    const auto limit = Clock::now() + std::chrono::milliseconds(500);
    for (const auto& child : idle_) child->close_input();
    try {
      for (const auto& child : idle_) {
        for (; !child->ending() && Clock::now() < limit; child->output.clear()) child->pump(0.02);
      }
    } catch (const std::exception&) {
      idle_.clear();  // those that cannot be waited for are killed
    }
  }

  std::unique_ptr<Child> take() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Child> child = std::move(idle_.back());
    idle_.pop_back();
    return child;
  }

  void give_back(std::unique_ptr<Child> child) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(child));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Child>> idle_;
};

class Command {
 public:
  static constexpr plugin::About about{"command", "1.0", "Any program that reads a case and writes a score",
                                       1, ASSIZE_WANTS_CASE};
  static constexpr assize_setting settings[] = {
      {"command", ASSIZE_SETTING_LIST, ASSIZE_CHANGES_SCORES | ASSIZE_MAY_NAME_FILES,
       "The program and its arguments. No shell reads them."},
      {"depends", ASSIZE_SETTING_LIST, ASSIZE_NAMES_FILES, "Further files that the fingerprint covers."},
      {"persistent", ASSIZE_SETTING_BOOLEAN, 0, "Keep the program running: one line in and one out a case."}};

  explicit Command(const plugin::Settings& given)
      : arguments_(given.list("command")), persistent_(given.boolean("persistent").value_or(false)) {
    if (arguments_.empty()) {
      throw plugin::MissingPrerequisite(R"(no command is set, such as command = ["python3", "judge.py"])");
    }
    std::signal(SIGCHLD, SIG_DFL);  // were it inherited as ignored, exit statuses would be lost
  }

  Answer judge(const Call& call) {
    const std::string request = request_line(call);
    if (!persistent_) {
      Child child(arguments_);
      return ask_once(child, request, call);
    }
    if (std::unique_ptr<Child> veteran = strays_ ? nullptr : pool_.take()) {
      Turn turn = ask_and_keep(std::move(veteran), request, call);
      if (!turn.declined) return std::move(turn.answer);
    }
    return ask_and_keep(std::make_unique<Child>(arguments_), request, call).answer;
  }

 private:
  // After a failure, or a line with no score, the child may still answer. So it is never asked again.
  Turn ask_and_keep(std::unique_ptr<Child> child, std::string_view request, const Call& call) {
    Turn turn = ask_in_turn(*child, request, call);
    if (turn.strayed) strays_ = true;
    const bool has_scored = turn.answer.outcome == ASSIZE_REPLIED && child->has_answered;
    const bool is_in_step = (has_scored || turn.gave_up) && !strays_;
    if (is_in_step && !child->ending()) pool_.give_back(std::move(child));
    return turn;
  }

  std::vector<std::string> arguments_;
  bool persistent_;
  std::atomic<bool> strays_ = false;  // its next stray score could arrive late and be taken as an answer
  Pool pool_;
};

}  // namespace
}  // namespace assize::command

ASSIZE_PLUGIN(assize::command::Command)
