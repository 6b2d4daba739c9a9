// Reading the response to a chat completion request. It is a pure function of the bytes.
#pragma once

#include <assize/http.hpp>
#include <variant>

namespace assize::openai {

struct Completion {
  plugin::Answer answer;
  bool reasoned = false;  // the model spent tokens on thinking
  bool from_ollama = false;
};

std::variant<Completion, http::Complaint> read_completion(const http::Response& response);

}  // namespace assize::openai
