#include <algorithm>
#include <assize/learner.hpp>
#include <mutex>

#include "diagnosis.hpp"
#include "lessons.hpp"
#include "terms.hpp"

namespace assize::http {
namespace {

using plugin::Answer;

Lessons::Subject subject_of(const plugin::Call& call) {
  return {call.case_number(), std::hash<std::string_view>()(call.reply_schema())};
}

bool mentions(const plugin::Call& call, std::string_view word) {
  return std::ranges::any_of(call.messages(), [&](const assize_message& message) {
    return message.role != ASSIZE_ROLE_SYSTEM &&
           plugin::view(message.content).find(word) != std::string_view::npos;
  });
}

// Whether `text` is one JSON object and nothing else, with just the members that the schema has at its top.
bool is_whole_verdict(std::string_view text, std::string_view schema) try {
  const json::Value verdict = json::parse(text), described = json::parse(schema);
  const json::Object& wanted = described["properties"].as_object();
  return verdict.as_object().size() == wanted.size() &&
         std::ranges::all_of(wanted, [&](const json::Member& member) { return verdict.find(member.key); });
} catch (const json::Error&) {
  return false;
}

bool opens_an_object(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos && text[start] == '{';
}

// The tokens stay, since they are billed.
Answer ask_again(Answer answer, std::string reason) {
  answer.outcome = ASSIZE_FAILED;
  answer.hint = ASSIZE_ADAPTED;
  answer.text = std::move(reason);
  return answer;
}

}  // namespace

struct Learner::State {
  // One request, from the choice of its form until its response is understood.
  class Attempt {
   public:
    Attempt(State& state, const plugin::Call& call);
    Attempt(State& state, const plugin::Call& call, Changes sent);
    Attempt(const Attempt&) = delete;
    ~Attempt();

    const Form& form() const { return form_; }
    std::uint64_t cap() const { return form_.cap.value_or(terms_.chosen_cap); }
    Answer understand(const Response& response, Client& client, PromptGuard& guard, Read read);

   private:
    Answer refused(const Complaint& complaint);
    Answer answered(ChatReply reply, bool may_be_whole);
    bool try_first_of(const std::vector<Changes>& cures);
    bool try_guess();
    bool try_larger_cap(const ChatReply& reply);
    Answer blame(const Complaint& complaint, std::string_view setting, std::size_t enough,
                 bool is_about_format = false);
    std::optional<Answer> blame_the_users(const Complaint& complaint);

    State& state_;
    const Terms& terms_;
    const plugin::Call& call_;
    const Lessons::Subject subject_;
    Changes learnt_ = 0;
    Changes guess_ = 0;
    Form form_;
    bool is_scout_ = false;
  };

  const Terms terms;
  std::mutex mutex{};  // for all below
  Lessons lessons{};
  bool scout_is_out = false;
};

// While only one case has needed a change, one request tests whether the others do too. The rest wait for it,
// or a whole wave would be refused.
Learner::State::Attempt::Attempt(State& state, const plugin::Call& call)
    : state_(state), terms_(state.terms), call_(call), subject_(subject_of(call)) {
  std::unique_lock lock(state.mutex);
  const double patience_ends = 0.9 * call.seconds_left();
  while (true) {
    const Lessons::Trial trial = state.lessons.trial_of(subject_);
    guess_ = trial.guess;
    learnt_ = state.lessons.adopted(subject_) | trial.cures | trial.guess;
    if ((state.lessons.in_doubt(subject_) & ~learnt_) == 0) break;
    is_scout_ = !std::exchange(state.scout_is_out, true);
    if (is_scout_ || call.cancelled() || call.seconds_left() <= patience_ends) break;
    lock.unlock();
    call.sleep(0.02);
    lock.lock();
  }
  form_ = terms_.form_with(learnt_);
}

Learner::State::Attempt::Attempt(State& state, const plugin::Call& call, Changes sent)
    : state_(state),
      terms_(state.terms),
      call_(call),
      subject_(subject_of(call)),
      learnt_(sent & ~terms_.given),
      form_(terms_.form_with(learnt_)) {}

Learner::State::Attempt::~Attempt() {
  if (!is_scout_) return;
  const std::lock_guard lock(state_.mutex);
  state_.scout_is_out = false;
}

bool Learner::State::Attempt::try_first_of(const std::vector<Changes>& cures) {
  const auto untried =
      std::ranges::find_if(cures, [&](Changes cure) { return cure & terms_.possible & ~learnt_; });
  if (untried == cures.end()) return false;
  state_.lessons.try_cure(subject_, *untried & terms_.possible);
  return true;
}

// Each default goes alone first, so that none is given up without need.
bool Learner::State::Attempt::try_guess() {
  const Changes untried = terms_.possible & ~(learnt_ & ~guess_);
  std::vector<Changes> guesses;
  for (const Changes guess : std::initializer_list<Changes>{
           no_temperature, no_schema, format_changes, no_cap, no_temperature | no_schema,
           no_temperature | format_changes, no_temperature | format_changes | no_cap}) {
    if ((guess & untried) != 0 && std::ranges::find(guesses, guess & untried) == guesses.end())
      guesses.push_back(guess & untried);
  }
  return state_.lessons.try_guess(subject_, guess_, guesses);
}

// Text that is far shorter than the cap shows that thinking spent it, although the server may not say so.
// Text that fills it is a model that rambles, and would fill a larger one too.
bool Learner::State::Attempt::try_larger_cap(const ChatReply& reply) {
  if (!form_.cap) return false;
  const bool was_thinking = reply.reasoned || reply.answer.text.size() < 2 * *form_.cap;
  std::vector<Changes> cures;
  for (const Change cure : {full_cap, large_cap}) {
    if ((was_thinking || cure == full_cap) && terms_.form_with(learnt_ | cure).cap > form_.cap)
      cures.push_back(cure);
  }
  return try_first_of(cures);
}

Answer Learner::State::Attempt::blame(const Complaint& complaint, std::string_view setting,
                                      std::size_t enough, bool is_about_format) {
  Answer answer = complaint.blame(setting);
  if (!state_.lessons.refuses_all(subject_, is_about_format, enough)) answer.hint = ASSIZE_FINAL;
  return answer;
}

std::optional<Answer> Learner::State::Attempt::blame_the_users(const Complaint& complaint) {
  if (complaint.rejects({"max_tokens"}) && complaint.says({"budget_tokens"}))
    return blame(complaint, "max_tokens, or its thinking budget", 1);
  if (!terms_.format_setting.empty() && refuses_format(complaint))
    return blame(complaint, terms_.format_setting, 1, true);
  for (const Terms::Field& field : terms_.fields) {
    // A complaint may only be quoting the case.
    if (refuses_field(complaint, field.key))
      return blame(complaint, field.setting, complaint.param.empty() && mentions(call_, field.key) ? 2 : 1);
  }
  return std::nullopt;
}

Answer Learner::State::Attempt::refused(const Complaint& complaint) {
  const std::lock_guard lock(state_.mutex);
  Answer plain = complaint.answer();
  const bool never_fits = never_fits_limit(complaint);
  std::vector<Changes> cures = cures_for(complaint);
  // The server replied before the mark was added, so it must not cost a case, whatever words refuse it.
  const bool is_refusal = complaint.rejects_request() || refuses_unnamed(complaint);
  if (form_.has(cache_mark) && is_refusal) cures.push_back(no_cache_mark);
  if (try_first_of(cures)) {
    if (plain.hint == ASSIZE_RATE_LIMITED && !never_fits) return plain;
    return Answer::failed(complaint.message, ASSIZE_ADAPTED);
  }
  if (never_fits) return blame(complaint, "max_tokens, or raise the limit on tokens a minute", many_cases);
  if (std::optional<Answer> blamed = blame_the_users(complaint)) return std::move(*blamed);
  if (!refuses_unnamed(complaint)) return plain;
  if (try_guess()) return Answer::failed(complaint.message, ASSIZE_ADAPTED);
  std::string suspects = terms_.format_setting;
  for (const Terms::Field& field : terms_.fields)
    suspects.append(suspects.empty() ? "" : " or ").append(field.setting);
  return blame(complaint, suspects.empty() ? "model" : suspects, complaint.status == 404 ? 1 : 2);
}

Answer Learner::State::Attempt::answered(ChatReply reply, bool may_be_whole) {
  const std::lock_guard lock(state_.mutex);
  Answer& answer = reply.answer;
  if (answer.cache_write_tokens > 0) state_.lessons.adopt(cache_mark & terms_.possible);
  if (may_be_whole && try_first_of({padded})) return ask_again(answer, "the prompt may have been cut");
  if (answer.outcome == ASSIZE_CUT_OFF && try_larger_cap(reply))
    return ask_again(answer, "the reply used up the token cap");

  // A server that applies the format from the first token leaves the model no room to think, and files the
  // verdict as reasoning. Since a draft could look the same, asking without the format is the better cure.
  const bool is_misfiled = opens_an_object(reply.reasoning);
  const bool is_call = !reply.tool_arguments.empty();
  if (is_call && terms_.offers_tools) {
    answer.outcome = ASSIZE_FAILED;
    answer.text = "the model called a tool before its answer; give the judge no tools";
    return std::move(answer);
  }
  const bool sent_schema = !form_.has(no_schema) && !form_.has(no_format);
  if (is_call && sent_schema && is_whole_verdict(reply.tool_arguments, call_.reply_schema())) {
    answer.text = std::move(reply.tool_arguments);
    call_.report_adaptation("read the verdict from a tool call", false);
  } else if ((is_misfiled || is_call) && try_first_of({format_changes})) {
    return ask_again(answer, "the server did not give the verdict as the reply's text");
  } else if (is_misfiled && sent_schema && is_whole_verdict(reply.reasoning, call_.reply_schema())) {
    answer.text = std::move(reply.reasoning);
    call_.report_adaptation("read the verdict from the reasoning field, which held nothing else", false);
  }
  if (answer.outcome == ASSIZE_REPLIED) state_.lessons.replied(subject_, learnt_, guess_);
  return std::move(answer);
}

Answer Learner::State::Attempt::understand(const Response& response, Client& client, PromptGuard& guard,
                                           Read read) {
  auto body = read(response);
  if (const auto* complaint = std::get_if<Complaint>(&body)) return refused(*complaint);
  auto& reply = std::get<ChatReply>(body);
  reply.answer.output_cap = cap();
  // The cap was spent, although an error that says so has no counts.
  if (reply.answer.outcome == ASSIZE_CUT_OFF && reply.answer.input_tokens + reply.answer.output_tokens == 0)
    reply.answer.output_tokens = cap();
  const PromptGuard::Cut cut = guard.check(reply.answer, reply.from_ollama, client, call_);
  if (cut != PromptGuard::Cut::no) {
    reply.reasoning.clear();
    reply.tool_arguments.clear();
  }
  Answer answer = answered(std::move(reply), cut == PromptGuard::Cut::perhaps);
  if (answer.outcome != ASSIZE_REPLIED) return answer;
  for (const Terms::Departure& departure : terms_.describe(form_))
    call_.report_adaptation(departure.sentence, departure.can_change_scores);
  return answer;
}

Learner::Learner(const plugin::Settings& settings, const json::Value& fixed, const ChatApi& api)
    : state_(new State{Terms(settings, fixed, api)}) {}

Learner::~Learner() = default;

Answer Learner::ask(const plugin::Call& call, Client& client, PromptGuard& guard, const Write& write,
                    Read read) {
  State::Attempt attempt(*state_, call);
  Result result = client.post(write(attempt.form()), call);
  if (auto* failure = std::get_if<Answer>(&result)) {
    failure->output_cap = attempt.cap();
    return std::move(*failure);
  }
  return attempt.understand(std::get<Response>(result), client, guard, read);
}

Answer Learner::understand(const Response& response, Changes changes, const plugin::Call& call,
                           Client& client, PromptGuard& guard, Read read) {
  return State::Attempt(*state_, call, changes).understand(response, client, guard, read);
}

Form Learner::likely_form(const plugin::Call& call) const {
  const Lessons::Subject subject = subject_of(call);
  const std::lock_guard lock(state_->mutex);
  const Lessons& lessons = state_->lessons;
  const Lessons::Trial trial = lessons.trial_of(subject);  // from its result in an earlier batch
  return state_->terms.form_with(lessons.adopted(subject) | lessons.in_doubt(subject) | trial.cures |
                                 trial.guess);
}

}  // namespace assize::http
