// Values that rows and run.json both hold. Each reader throws json::Error.
#pragma once

#include <fmt/core.h>
#include <assize/json.hpp>
#include <charconv>
#include <cstdint>

#include "core/names.hpp"

namespace assize {

[[noreturn]] inline void refuse(const json::Value& value, std::string_view wanted) {
  throw json::Error(json::Error::Kind::wrong_type, fmt::format("{} is not {}", json::dump(value), wanted));
}

template <class Enum>
Enum read_name(const json::Value& value) {
  const std::optional<Enum> found = named<Enum>(value.as_string());
  if (!found) refuse(value, "a known name");
  return *found;
}

inline std::uint64_t read_key(const json::Value& value) {
  const std::string& hex = value.as_string();
  std::uint64_t number = 0;
  if (hex.size() != 16 || std::from_chars(hex.data(), hex.data() + 16, number, 16).ptr != hex.data() + 16) {
    refuse(value, "16 hex digits");
  }
  return number;
}

}  // namespace assize
