#include "ollama.hpp"

namespace assize::openai {

std::uint64_t read_window(const http::Response& response, std::string_view model) {
  const auto read = http::read_body(response);
  const json::Value* body = std::get_if<json::Value>(&read);
  if (body == nullptr || !(*body)["models"].if_array()) return 0;
  for (const json::Value& loaded : (*body)["models"].as_array()) {
    const std::string_view name = http::text_of(loaded["name"]);
    if (name == model || name == std::string(model) + ":latest")
      return http::count_of(loaded["context_length"]);
  }
  return 0;
}

bool overflows(std::uint64_t window, const plugin::Answer& answer) {
  const std::uint64_t read = answer.input_tokens;
  if (window > 0) return http::is_cut_to(window, read) || read + answer.output_tokens > window;
  for (window = 512; window / 2 <= read; window *= 2) {
    if (http::is_cut_to(window, read)) return true;
  }
  return false;
}

bool OllamaWindow::overflowed(const plugin::Answer& answer, http::Client& client, const plugin::Call& call) {
  if (!asked_) {
    const http::Result result = client.get("../../api/ps", call);
    if (const auto* response = std::get_if<http::Response>(&result)) {
      tokens_ = read_window(*response, answer.served_model);
      asked_ = true;
    }
  }
  return overflows(tokens_, answer);
}

}  // namespace assize::openai
