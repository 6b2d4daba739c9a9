// A judge behind Anthropic's Messages API. It uses nothing but the installed SDK.
#include <assize/http.hpp>
#include <assize/plugin.hpp>

#include "message.hpp"
#include "request.hpp"

namespace assize::anthropic {
namespace {

using plugin::Answer;

class Anthropic {
 public:
  static constexpr plugin::About about{"anthropic", "1.0", "Anthropic, and any server with its Messages API",
                                       1, ASSIZE_WANTS_MESSAGES};
  static constexpr assize_setting settings[] = {
      http::setting::base_url,
      http::setting::model,
      http::setting::api_key_env,
      {"temperature", ASSIZE_SETTING_NUMBER, ASSIZE_CHANGES_SCORES,
       "By default 0, where the model allows it."},
      {"max_tokens", ASSIZE_SETTING_INTEGER, ASSIZE_CHANGES_SCORES, "The cap on a reply, thinking included."},
      {"structured_output", ASSIZE_SETTING_BOOLEAN, ASSIZE_CHANGES_SCORES,
       "Whether to send the reply's schema. By default it is sent where the model allows it."},
      http::setting::extra_body,
      http::setting::query,
      http::setting::api_key_header,
      http::setting::headers,
      http::setting::headers_env,
      http::setting::ca_file};

  explicit Anthropic(const plugin::Settings& given)
      : requests_(given),
        client_(http::Endpoint(given, "/v1/messages"), given, "x-api-key",
                {{"anthropic-version", "2023-06-01"}}) {}

  Answer judge(const plugin::Call& call) {
    const Lessons known = requests_.lessons();
    http::Result result = client_.post(requests_.write(call, known, guard_), call);
    if (auto* failure = std::get_if<Answer>(&result)) return std::move(*failure);

    auto read = read_message(std::get<http::Response>(result));
    if (const auto* complaint = std::get_if<http::Complaint>(&read)) return requests_.heed(*complaint, known);

    auto& [answer, from_ollama] = std::get<Message>(read);
    guard_.check(answer, from_ollama, client_, call);
    return std::move(answer);
  }

 private:
  Requests requests_;
  http::Client client_;
  http::PromptGuard guard_;
};

}  // namespace
}  // namespace assize::anthropic

ASSIZE_PLUGIN(assize::anthropic::Anthropic)
