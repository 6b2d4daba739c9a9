#include "lanes/secrets.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cctype>

#include "support/text.hpp"

namespace assize {
namespace {

// Shorter values are placeholders such as "none", and ordinary replies are full of them.
constexpr std::size_t shortest_secret = 5;
constexpr std::size_t shortest_guessed_secret = 10;

bool named_like_a_secret(std::string_view name) {
  constexpr std::array endings{"key", "token", "secret", "password", "passwd", "credentials"};
  const std::string lower = lower_ascii(name);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return lower.ends_with(ending); });
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool is_plain = std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '~';
    encoded += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

}  // namespace

Secrets::Secrets() {
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view variable = *entry;
    const std::string_view name = variable.substr(0, variable.find('='));
    if (variable.size() > name.size() + shortest_guessed_secret && named_like_a_secret(name)) {
      add(variable.substr(name.size() + 1));
    }
  }
}

void Secrets::add(std::string_view secret) {
  secret = trim(secret);
  // Of "Bearer abc", a provider echoes the last word alone; inside JSON or a URL it is escaped.
  const std::string_view last_word = secret.substr(secret.rfind(' ') + 1);
  const std::string in_json = replace_all(replace_all(last_word, "\\", "\\\\"), "\"", "\\\"");
  for (std::string form :
       {std::string(secret), std::string(last_word), in_json, replace_all(in_json, "/", "\\/"),
        replace_all(in_json, "+", "\\u002B"), percent_encoded(last_word)}) {
    if (form.size() >= shortest_secret && std::ranges::find(known_, form) == known_.end()) {
      known_.push_back(std::move(form));
    }
  }
  std::ranges::sort(known_, std::greater(), &std::string::size);
}

std::string Secrets::redact(std::string text) const {
  for (const std::string& secret : known_) {
    if (text.find(secret) != std::string::npos) text = replace_all(text, secret, "[secret]");
  }
  return text;
}

}  // namespace assize
