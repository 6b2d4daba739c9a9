// A judge behind the chat completions API, which OpenAI defined and most other servers speak.
#include <assize/http.hpp>
#include <assize/plugin.hpp>

#include "completion.hpp"
#include "dialect.hpp"

namespace assize::openai {
namespace {

using plugin::Answer;

// Azure's dated API takes a bearer token only from Entra ID.
std::string key_header(const http::Endpoint& endpoint) {
  return endpoint.url().find("/openai/deployments/") != std::string::npos ? "api-key" : "Authorization";
}

class OpenAi {
 public:
  static constexpr plugin::About about{
      "openai", "1.0", "OpenAI, and any server with its chat completions API", 1, ASSIZE_WANTS_MESSAGES};
  static constexpr assize_setting settings[] = {
      http::setting::base_url,
      http::setting::model,
      http::setting::api_key_env,
      {"temperature", ASSIZE_SETTING_NUMBER, ASSIZE_CHANGES_SCORES,
       "By default 0, where the model allows it."},
      {"max_tokens", ASSIZE_SETTING_INTEGER, ASSIZE_CHANGES_SCORES,
       "The cap on a reply, reasoning included."},
      {"seed", ASSIZE_SETTING_INTEGER, ASSIZE_CHANGES_SCORES, "For servers that can repeat their sampling."},
      {"reasoning_effort", ASSIZE_SETTING_TEXT, ASSIZE_CHANGES_SCORES, "Such as low or high."},
      {"response_format", ASSIZE_SETTING_TEXT, ASSIZE_CHANGES_SCORES,
       "json_schema, json_object or none. By default the first that the server takes."},
      http::setting::extra_body,
      http::setting::query,
      http::setting::api_key_header,
      http::setting::headers,
      http::setting::headers_env,
      http::setting::ca_file};

  explicit OpenAi(const plugin::Settings& given)
      : endpoint_(given, "/chat/completions"),
        dialect_(given),
        client_(endpoint_, given, key_header(endpoint_)) {}

  Answer judge(const plugin::Call& call) {
    const Lessons known = dialect_.lessons();
    http::Result result = client_.post(dialect_.request(call, known, guard_), call);
    if (auto* failure = std::get_if<Answer>(&result)) return std::move(*failure);

    auto read = read_completion(std::get<http::Response>(result));
    if (const auto* complaint = std::get_if<http::Complaint>(&read)) return dialect_.heed(*complaint, known);

    auto& [answer, reasoned, from_ollama] = std::get<Completion>(read);
    guard_.check(answer, from_ollama, client_, call);
    if (answer.outcome == ASSIZE_CUT_OFF && reasoned && dialect_.raise_cap(known)) {
      answer.outcome = ASSIZE_FAILED;
      answer.hint = ASSIZE_ADAPTED;
      answer.text = "the model's reasoning used up the token cap";
    }
    return std::move(answer);
  }

 private:
  http::Endpoint endpoint_;
  Dialect dialect_;
  http::Client client_;
  http::PromptGuard guard_;
};

}  // namespace
}  // namespace assize::openai

ASSIZE_PLUGIN(assize::openai::OpenAi)
