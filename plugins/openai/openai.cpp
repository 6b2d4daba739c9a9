// A judge behind the chat completions API, which OpenAI defined and most other servers speak.
#include <assize/learner.hpp>
#include <assize/plugin.hpp>

#include "batches.hpp"
#include "completion.hpp"
#include "dialect.hpp"

namespace assize::openai {
namespace {

using plugin::Answer;

// Azure's dated API takes a bearer token only from Entra ID, which is what a command fetches.
std::string key_header(const http::Endpoint& endpoint, const plugin::Settings& settings) {
  const bool is_dated_azure = endpoint.url().find("/openai/deployments/") != std::string::npos;
  return is_dated_azure && !settings.text(http::setting::api_key_command.name) ? "api-key" : "Authorization";
}

class OpenAi {
 public:
  static constexpr plugin::About about{
      "openai", "1.0", "OpenAI, and any server with its chat completions API", 1, ASSIZE_WANTS_MESSAGES};
  static constexpr bool cooperative = true;
  static constexpr assize_setting settings[] = {
      http::setting::base_url,
      http::setting::model,
      http::setting::api_key_env,
      http::setting::api_key_command,
      {"temperature", ASSIZE_SETTING_NUMBER, ASSIZE_CHANGES_SCORES,
       "By default 0, where the model allows it."},
      {"max_tokens", ASSIZE_SETTING_INTEGER, ASSIZE_CHANGES_SCORES,
       "The cap on a reply, reasoning included."},
      {"seed", ASSIZE_SETTING_INTEGER, ASSIZE_CHANGES_SCORES, "For servers that can repeat their sampling."},
      {"reasoning_effort", ASSIZE_SETTING_TEXT, ASSIZE_CHANGES_SCORES, "Such as low or high."},
      {"response_format", ASSIZE_SETTING_TEXT, ASSIZE_CHANGES_SCORES,
       "json_schema, json_object or none. By default the first that the server takes."},
      http::setting::omit,
      http::setting::extra_body,
      http::setting::query,
      http::setting::api_key_header,
      http::setting::headers,
      http::setting::headers_env,
      http::setting::ca_file,
      http::setting::client_certificate,
      http::setting::client_key};

  explicit OpenAi(const plugin::Settings& given)
      : endpoint_(given, "/chat/completions"),
        dialect_(given),
        client_(endpoint_, given, key_header(endpoint_, given)) {}

  Answer judge(const plugin::Call& call) {
    const auto write = [&](const http::Form& form) { return dialect_.request(call, form, guard_); };
    return dialect_.learner().ask(call, client_, guard_, write, read_completion);
  }

  Batches& batches() { return batches_; }

 private:
  http::Endpoint endpoint_;
  Dialect dialect_;
  http::Client client_;
  http::PromptGuard guard_;
  Batches batches_{{dialect_.learner(), client_, guard_,
                    [this](const plugin::Call& call, const http::Form& form) {
                      return dialect_.request(call, form, guard_);
                    },
                    read_completion}};
};

}  // namespace
}  // namespace assize::openai

ASSIZE_PLUGIN_WITH_BATCHES(assize::openai::OpenAi)
