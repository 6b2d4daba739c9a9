#include <algorithm>
#include <assize/http.hpp>
#include <cmath>

#include "settings.hpp"

namespace assize::http {
namespace {

using plugin::Answer;
using Phrases = std::initializer_list<std::string_view>;

bool holds_any(const std::string& text, Phrases phrases) {
  const std::string lowered = lower(text);
  return std::ranges::any_of(phrases, [&](auto phrase) { return lowered.find(phrase) != std::string::npos; });
}

// It ends between words, because the host could not recognise half of an echoed key.
std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 1000;
  if (text.size() <= longest) return std::string(text);
  const std::size_t gap = text.find_last_of(" \t\r\n\"<", longest);
  return std::string(text.substr(0, gap == std::string_view::npos ? 0 : gap)) + " ...";
}

std::string message_of(const json::Value& error) {
  if (error.if_string()) return error.as_string();
  const json::Value& message = error.find("message") ? error["message"] : error;
  std::string text = message.if_string() ? message.as_string() : json::dump(message);
  // OpenRouter's own message is only "Provider returned error".
  if (const std::string_view upstream = text_of(error["metadata"]["raw"]); !upstream.empty()) {
    text.append(": ").append(upstream);
  }
  return text;
}

long status_inside(const json::Value& error, const std::string& codes) {
  for (const char* key : {"code", "status"}) {
    const std::string written =
        error[key].if_number() ? error[key].if_number()->written : std::string(text_of(error[key]));
    long status = 0;
    std::from_chars(written.data(), written.data() + written.size(), status);
    if (status >= 400 && status < 600) return status;
  }
  if (holds_any(codes, {"rate_limit"})) return 429;
  return holds_any(codes, {"invalid_request"}) ? 400 : 200;
}

// OpenRouter's 402 names a wait when calls in flight hold the credit, and Groq's 498 is a full tier.
bool is_rate_limit(const Complaint& complaint) {
  const long status = complaint.status;
  // Waiting does not help a request that is larger than the whole limit.
  return (status == 429 && !complaint.says({"request too large"})) || status == 498 ||
         (status == 402 && complaint.wait_seconds > 0);
}

// LiteLLM replaces the provider's codes with its own, and keeps only the message. Gemini uses OpenAI's words
// for a spent quota about a limit by the minute.
bool relays_spent_quota(const Complaint& complaint) {
  return complaint.says({"insufficient_quota", "budget has been exceeded", "credit balance is too low"}) ||
         (complaint.says({"exceeded your current quota"}) && complaint.says({"openaiexception"}) &&
          !complaint.says({"resource_exhausted", "google"}));
}

// A rate limit's message may mention quota too, so its codes classify a 429.
bool is_out_of_money(const Complaint& complaint) {
  return (complaint.status == 402 && !is_rate_limit(complaint)) ||
         holds_any(complaint.codes, {"insufficient_quota", "credit_balance", "usage_limit", "spend_limit",
                                     "billing", "budget_exceeded", "blocked_api_access", "daily_quota"}) ||
         relays_spent_quota(complaint) ||
         (complaint.status == 400 && complaint.says({"credit balance", "usage limit", "spend limit"}));
}

bool is_filtered(const Complaint& complaint) {
  return holds_any(complaint.codes, {"content_filter", "content_policy", "invalid_prompt"}) ||
         complaint.says({"contentpolicyviolationerror", "content management policy"}) ||
         (complaint.status == 403 && complaint.says({"moderation", "flagged", "request blocked:"}));
}

// What to do about a failure that would affect every call; empty for other failures.
std::string_view lasting_cure(const Complaint& complaint) {
  const long status = complaint.status;
  if (is_out_of_money(complaint)) return "The account has no credit or quota left";
  if (status == 401 || status == 403 || holds_any(complaint.codes, {"invalid_api_key", "authentication"}) ||
      (status == 400 && complaint.says({"api key not valid", "valid api key", "incorrect api key"}))) {
    return "Check that api_key_env or api_key_command is set, and that its key may use this model";
  }
  if (holds_any(complaint.codes, {"only_streams"}) ||
      (status == 400 &&
       complaint.says({"support stream mode", "supports stream mode", "stream must be",
                       "enable the stream parameter", "only supports stream", "set stream=true"}))) {
    return "This server or model only streams, and Assize needs whole responses. Use another, or a gateway "
           "that joins the stream";
  }
  if (status == 404 || status == 405 ||
      holds_any(complaint.codes, {"model_not_found", "model_decommissioned"}) ||
      (status == 400 &&
       complaint.says({"invalid model", "not a valid model", "unknown model", "model not exist"}))) {
    return "Check model and base_url";
  }
  return status / 100 == 3 ? "Redirects are not followed, so set base_url to the final address" : "";
}

assize_hint passing_hint(const Complaint& complaint) {
  const long status = complaint.status;
  const bool garbled = status == 200;  // unreadable, or an error that gives no status of its own
  const bool limited = is_rate_limit(complaint);
  if (!complaint.should_retry.value_or(limited || garbled || status == 408 || status == 409 ||
                                       status >= 500)) {
    return ASSIZE_FINAL;
  }
  return limited ? ASSIZE_RATE_LIMITED : ASSIZE_TRANSIENT;
}

// Gemini names its wait only in the body, as "retryDelay": "45.8s". A gateway may quote that body in a text.
double retry_delay_in(std::string_view body) {
  constexpr std::string_view key = "retryDelay";
  const std::size_t at = body.find(key);
  const std::size_t start =
      at == std::string_view::npos ? at : body.find_first_not_of("\\\"': ", at + key.size());
  double seconds = 0;
  if (start != std::string_view::npos)
    std::from_chars(body.data() + start, body.data() + body.size(), seconds);
  return std::isfinite(seconds) ? std::max(seconds, 0.0) : 0;
}

bool is_event_stream(std::string_view body) {
  return body.starts_with("data:") || body.find("\ndata:") != std::string_view::npos;
}

std::string describe(const Complaint& complaint) {
  std::string text = "HTTP " + std::to_string(complaint.status);
  if (!complaint.message.empty()) text.append(": ").append(complaint.message);
  return text.erase(text.find_last_not_of(". \t\r\n") + 1);
}

}  // namespace

std::string_view text_of(const json::Value& value) {
  return value.if_string() ? std::string_view(*value.if_string()) : std::string_view();
}

std::uint64_t count_of(const json::Value& value) {
  const json::Number* number = value.if_number();
  return number != nullptr && number->value > 0 && number->value < 1e12
             ? static_cast<std::uint64_t>(number->value)
             : 0;
}

std::string text_of_content(const json::Value& content) {
  std::string text(text_of(content));
  if (const json::Array* parts = content.if_array()) {
    for (const json::Value& part : *parts) {
      if (text_of(part["type"]) == "text") text += text_of(part["text"]);
    }
  }
  return text;
}

bool Complaint::says(Phrases phrases) const { return holds_any(codes + ' ' + message, phrases); }

bool Complaint::rejects_request() const { return (status == 400 || status == 422) && !is_filtered(*this); }

bool Complaint::rejects(Phrases fields) const {
  return rejects_request() && holds_any(param.empty() ? message : param, fields);
}

Answer Complaint::answer() const {
  if (is_filtered(*this)) return Answer::refused(describe(*this));
  if (const std::string_view cure = lasting_cure(*this); !cure.empty()) {
    return Answer::failed(describe(*this).append(". ").append(cure), ASSIZE_HOPELESS);
  }
  Answer failure = Answer::failed(describe(*this), passing_hint(*this));
  failure.wait_seconds = wait_seconds;
  return failure;
}

Answer Complaint::blame(std::string_view setting_name) const {
  return Answer::failed(describe(*this).append(". Change or remove the judge's ").append(setting_name),
                        ASSIZE_HOPELESS);
}

Complaint read_complaint(const Response& response, const json::Value& error) {
  std::string codes;
  for (const json::Value* code :
       {&error["type"], &error["code"], &error["status"], &error["details"]["error_code"]}) {
    codes.append(text_of(*code)).append(" ");
  }
  const long status = response.status / 100 == 2 ? status_inside(error, codes) : response.status;
  // Gemini's quotaId tells a day's quota from a minute's, for which it names the same short wait.
  if (status == 429 && response.body.find("PerDay") != std::string::npos) codes += "daily_quota";
  const std::string_view param = text_of(error["param"]);
  return {status,
          codes,
          std::string(param == "None" ? "" : param),  // as LiteLLM writes its absence
          excerpt(message_of(error)),
          response.wait_seconds > 0 ? response.wait_seconds : retry_delay_in(response.body),
          response.should_retry};
}

std::variant<json::Value, Complaint> read_body(const Response& response) {
  const bool succeeded = response.status / 100 == 2;
  json::Value body;
  try {
    body = json::parse(response.body, json::NaN::as_null);
  } catch (const json::Error&) {
    body = nullptr;
  }
  if (json::Array* wrapper = body.if_array();
      wrapper != nullptr && wrapper->size() == 1) {  // as Gemini's errors come
    body = json::Value(std::move(wrapper->front()));
  }
  if (!body.if_object() && succeeded && is_event_stream(response.body))
    return Complaint{response.status, "only_streams", "", "the response is a stream of events"};
  if (!body.if_object()) {
    return read_complaint(response,
                          (succeeded ? "the response is not a JSON object: " : "") + excerpt(response.body));
  }
  const json::Value& error = body["error"];
  // Some gateways put an empty error in every response.
  if (!text_of(error).empty() || (error.if_object() && !error.as_object().empty())) {
    return read_complaint(response, error.if_string() && body.find("message") ? body : error);
  }
  if (!succeeded) return read_complaint(response, body);
  return body;
}

}  // namespace assize::http
