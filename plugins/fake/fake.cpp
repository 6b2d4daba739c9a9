// A judge that needs no model, key or network: for trying Assize, and for testing it with any reply or
// failure.
#include <sys/prctl.h>
#include <algorithm>
#include <assize/plugin.hpp>
#include <chrono>
#include <cstdlib>

#include "parts.hpp"
#include "script.hpp"

namespace assize::fake {
namespace {

using plugin::Answer;
using plugin::Call;

// False if the deadline or a cancellation came first.
bool sat_out(double seconds, const Call& call) {
  using Seconds = std::chrono::duration<double>;
  constexpr double longest_nap = 0.05;
  const auto start = std::chrono::steady_clock::now();
  for (double left = seconds; left > 0;) {
    if (call.cancelled() || call.seconds_left() <= 0) return false;
    call.sleep(std::min({left, longest_nap, call.seconds_left()}));
    left = seconds - Seconds(std::chrono::steady_clock::now() - start).count();
  }
  return true;
}

Answer act_out(Fault fault, const Cue& cue, const Call& call) {
  switch (fault) {
    case Fault::timeout: return Answer::timed_out();
    case Fault::provider_error: return Answer::failed("scripted provider error");
    case Fault::missing:
    case Fault::refused: return Answer::refused("scripted refusal");
    case Fault::malformed: return Answer::replied("The script calls for a reply with no score.");
    case Fault::cut_off:
      return Answer::cut_off(cue.replies.empty() ? R"({"rationale": "The)" : cue.replies[0]);
    case Fault::transient: return Answer::failed("scripted temporary failure", ASSIZE_TRANSIENT);
    case Fault::rate_limited: return Answer::failed("scripted rate limit", ASSIZE_RATE_LIMITED);
    case Fault::hopeless: return Answer::failed("scripted permanent failure", ASSIZE_HOPELESS);
    case Fault::crash: break;
    case Fault::hang:
      while (true) call.sleep(60);
  }
  ::prctl(PR_SET_DUMPABLE, 0);  // no core file
  std::abort();
}

Answer follow(Cue& cue, const Call& call) {
  const std::size_t earlier_calls = cue.calls++;
  if (!sat_out(cue.delay_seconds, call)) return Answer::timed_out();
  if (cue.fault && earlier_calls < cue.times) {
    Answer answer = act_out(*cue.fault, cue, call);
    answer.wait_seconds = cue.wait_seconds;
    return answer;
  }
  if (cue.replies.empty()) return Answer::replied(reply_about(call.subject()));
  const std::size_t earlier_replies = earlier_calls - (cue.fault ? cue.times : 0);
  return Answer::replied(cue.replies[std::min(earlier_replies, cue.replies.size() - 1)]);
}

class Fake {
 public:
  static constexpr plugin::About about{"fake", "1.0",
                                       "A made-up judge that counts shared words, or follows a script", 1,
                                       ASSIZE_WANTS_MESSAGES | ASSIZE_WANTS_CASE | ASSIZE_SYNTHETIC};
  static constexpr bool cooperative = true;
  static constexpr assize_setting settings[] = {
      {"replies", ASSIZE_SETTING_TEXT, ASSIZE_NAMES_FILES,
       "A JSON Lines file of replies and failures, by id"},
      {"model", ASSIZE_SETTING_TEXT, ASSIZE_CHANGES_SCORES, "The model that it claims to be"}};

  explicit Fake(const plugin::Settings& given) : model_(given.text("model").value_or("fake")) {
    if (const auto path = given.text("replies")) script_ = read_script(*path);
  }

  Answer judge(const Call& call) {
    const auto line = script_.find(std::string(plugin::view(call.subject().id)));
    Cue* cue = line == script_.end() ? nullptr : &line->second;
    Answer answer = cue ? follow(*cue, call) : Answer::replied(reply_about(call.subject()));
    if (answer.outcome != ASSIZE_REPLIED && answer.outcome != ASSIZE_CUT_OFF) return answer;

    constexpr std::size_t bytes_per_token = 4;
    answer.served_model = cue ? cue->served_model.value_or(model_) : model_;
    for (const assize_message& message : call.messages()) {
      answer.input_tokens += message.content.size / bytes_per_token;
    }
    answer.output_tokens = answer.text.size() / bytes_per_token;
    return answer;
  }

 private:
  std::string model_;
  Script script_;
};

}  // namespace
}  // namespace assize::fake

ASSIZE_PLUGIN(assize::fake::Fake)
