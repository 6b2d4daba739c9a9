// Reading the response to a Messages request. It is a pure function of the bytes.
#pragma once

#include <assize/http.hpp>
#include <variant>

namespace assize::anthropic {

struct Message {
  plugin::Answer answer;
  bool from_ollama = false;
};

std::variant<Message, http::Complaint> read_message(const http::Response& response);

}  // namespace assize::anthropic
