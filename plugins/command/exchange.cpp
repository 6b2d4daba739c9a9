#include "exchange.hpp"

#include <algorithm>
#include <array>
#include <assize/json.hpp>

namespace assize::command {
namespace {

using plugin::Answer;
using plugin::Call;

constexpr double poll_seconds = 0.1;  // between checks for cancellation

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t\r\n") == std::string_view::npos; }

// The excerpt starts between words, because the host could not recognise half of an echoed key.
std::string with_errors(std::string what, const Child& child) {
  constexpr std::size_t longest = 1500;
  std::string_view errors = child.errors;
  if (errors.size() > longest) {
    errors.remove_prefix(
        std::min(errors.find_first_of(" \t\r\n\"',", errors.size() - longest), errors.size()));
  }
  if (is_blank(errors)) return what;
  return what.append(": ").append(errors.substr(0, errors.find_last_not_of(" \t\r\n") + 1));
}

Answer failure(const std::string& what, const Child& child) {
  return Answer::failed(with_errors("the command " + what, child));
}

// Pumps until `done` or the command's end. Gives the failure if the call cannot last that long.
std::optional<Answer> pump_until(Child& child, std::string_view unsent, const Call& call, const char* stalled,
                                 auto done) {
  while (!done(unsent) && !child.ending()) {
    const double left = call.seconds_left();
    if (left <= 0 || call.cancelled())
      return Answer{ASSIZE_TIMED_OUT, ASSIZE_FINAL, with_errors(stalled, child)};
    child.pump(unsent, std::min(left, poll_seconds));
    if (child.output.size() > ASSIZE_MAX_REPLY_BYTES) return failure("wrote more than 8 MB", child);
  }
  return std::nullopt;
}

// A helper such as `tee` may still be passing on the reply, but a daemon may hold the pipe for ever.
void await_last_output(Child& child, const Call& call) {
  const double left_at_exit = call.seconds_left();
  while (child.output_is_open() && child.output.size() <= ASSIZE_MAX_REPLY_BYTES && !call.cancelled()) {
    const double patience = is_blank(child.output) ? 2 : 0.1;
    if (call.seconds_left() <= std::max(0.0, left_at_exit - patience)) return;
    child.pump(0.02);
  }
}

// A hint only: the host alone reads replies.
bool may_hold_score(std::string_view text) {
  constexpr std::array keys{R"("score")", R"("value")", R"("criteria")", R"("claims")", R"("passages")"};
  return std::ranges::any_of(keys, [&](const char* key) { return text.find(key) != text.npos; });
}

std::optional<std::string> case_named_in(std::string_view line) {
  if (line.find("\"example_id\"") == std::string_view::npos) return std::nullopt;
  try {
    const json::Value reply = json::parse(line, json::NaN::as_null);
    if (const std::string* named = reply["example_id"].if_string()) return *named;
    return std::nullopt;
  } catch (const json::Error&) {
    return std::nullopt;
  }
}

// The reason in a reply that is just {"example_id": ..., "failure": "..."}.
std::optional<std::string> failure_in(std::string_view reply) {
  if (reply.find("\"failure\"") == std::string_view::npos || !case_named_in(reply)) return std::nullopt;
  const json::Value object = json::parse(reply, json::NaN::as_null);
  const std::string* reason = object["failure"].if_string();
  return reason && object.as_object().size() == 2 ? std::optional(*reason) : std::nullopt;
}

// Moves the whole lines of output that may be about the case to `reply`. Lines that arrive together stay
// together: the first may be a leftover from the command's buffer, and the host rejects scores that differ.
void take_lines(Child& child, std::string_view id, std::string& reply) {
  std::string& output = child.output;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = output.find('\n', start)) != std::string::npos; start = end + 1) {
    const std::string_view line = std::string_view(output).substr(start, end + 1 - start);
    const std::optional<std::string> named = case_named_in(line);
    if (named ? *named != id : is_blank(line) || (child.names_cases && may_hold_score(line))) continue;
    child.names_cases |= named && may_hold_score(line);
    reply += line;
  }
  output.erase(0, start);
}

}  // namespace

Answer ask_once(Child& child, std::string_view request, const Call& call) {
  auto cut_short =
      pump_until(child, request, call, "the command did not finish", [&](std::string_view unsent) {
        if (unsent.empty()) child.close_input();
        return false;
      });
  if (cut_short) return std::move(*cut_short);
  if (!child.ending()->clean) return failure(child.ending()->how, child);
  await_last_output(child, call);
  return Answer::replied(std::move(child.output));
}

Turn ask_in_turn(Child& child, std::string_view request, const Call& call) {
  // The request's first byte goes ahead. Once that has been read, the command has finished with the last
  // case and cannot yet know this one, so what it has written is not an answer.
  child.errors.clear();
  child.probe(request.front());
  auto cut_short = pump_until(child, {}, call, "the command did not read its input",
                              [&](std::string_view) { return child.has_read_probe(); });
  if (cut_short) return {std::move(*cut_short)};
  if (child.ending()) return {failure(child.ending()->how + " before it read the case", child), true};
  const bool strayed = !child.names_cases && may_hold_score(child.output);
  if (child.has_answered && strayed) return {.declined = true, .strayed = true};
  child.output.clear();

  const std::string_view id = plugin::view(call.subject().id);
  std::string reply;
  cut_short = pump_until(child, request.substr(1), call,
                         "the command wrote no line (it must flush its output after each)",
                         [&](std::string_view unsent) {
                           if (unsent.empty()) take_lines(child, id, reply);
                           return !reply.empty();
                         });
  if (cut_short) return {std::move(*cut_short)};
  if (reply.empty() && child.ending()->clean) {
    child.output += '\n';
    take_lines(child, id, reply);
  }
  child.has_answered = may_hold_score(reply);
  if (std::optional<std::string> reason = failure_in(reply))
    return {.answer = Answer::failed(std::move(*reason)), .gave_up = true};
  if (!reply.empty()) return {Answer::replied(std::move(reply))};
  return {failure(child.ending()->how + " without a reply", child), child.ending()->clean};
}

}  // namespace assize::command
