// A judge behind Anthropic's Messages API. It uses nothing but the installed SDK.
#include <assize/learner.hpp>
#include <assize/plugin.hpp>

#include "batches.hpp"
#include "message.hpp"
#include "request.hpp"

namespace assize::anthropic {
namespace {

using plugin::Answer;

class Anthropic {
 public:
  static constexpr plugin::About about{"anthropic", "1.0", "Anthropic, and any server with its Messages API",
                                       1, ASSIZE_WANTS_MESSAGES};
  static constexpr bool cooperative = true;
  static constexpr assize_setting settings[] = {
      http::setting::base_url,
      http::setting::model,
      http::setting::api_key_env,
      http::setting::api_key_command,
      {"temperature", ASSIZE_SETTING_NUMBER, ASSIZE_CHANGES_SCORES,
       "By default 0, where the model allows it."},
      {"max_tokens", ASSIZE_SETTING_INTEGER, ASSIZE_CHANGES_SCORES, "The cap on a reply, thinking included."},
      {"structured_output", ASSIZE_SETTING_BOOLEAN, ASSIZE_CHANGES_SCORES,
       "Whether to send the reply's schema. By default it is sent where the model allows it."},
      http::setting::omit,
      http::setting::extra_body,
      http::setting::query,
      http::setting::api_key_header,
      http::setting::headers,
      http::setting::headers_env,
      http::setting::ca_file,
      http::setting::client_certificate,
      http::setting::client_key};

  explicit Anthropic(const plugin::Settings& given)
      : requests_(given),
        client_(http::Endpoint(given, "/v1/messages"), given, "x-api-key",
                {{"anthropic-version", "2023-06-01"}}) {}

  Answer judge(const plugin::Call& call) {
    const auto write = [&](const http::Form& form) { return requests_.write(call, form, guard_); };
    return requests_.learner().ask(call, client_, guard_, write, read_message);
  }

  Batches& batches() { return batches_; }

 private:
  Requests requests_;
  http::Client client_;
  http::PromptGuard guard_;
  Batches batches_{{requests_.learner(), client_, guard_,
                    [this](const plugin::Call& call, const http::Form& form) {
                      return requests_.write(call, form, guard_);
                    },
                    read_message}};
};

}  // namespace
}  // namespace assize::anthropic

ASSIZE_PLUGIN_WITH_BATCHES(assize::anthropic::Anthropic)
