#pragma once

#include <assize/http.hpp>
#include <atomic>
#include <cstdint>

namespace assize::openai {

// Ollama answers as usual when it has dropped part of a prompt, before or during the reply, to fit its
// context window. Only the token counts show it, and only to those who know the window.
class OllamaWindow {
 public:
  // Asks the server for the window until it has had a response.
  bool overflowed(const plugin::Answer& answer, http::Client& client, const plugin::Call& call);

 private:
  std::atomic<std::uint64_t> tokens_ = 0;
  std::atomic<bool> asked_ = false;
};

// From the response to /api/ps. 0 if it does not say.
std::uint64_t read_window(const http::Response& response, std::string_view model);

// An unknown window, 0, is taken to be any power of two.
bool overflows(std::uint64_t window, const plugin::Answer& answer);

}  // namespace assize::openai
