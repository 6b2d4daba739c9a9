// The names by which enumerations are stored and shown. An enumeration takes part by having a `names_of`
// beside it that lists them in order.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace assize {

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <class Enum>
constexpr auto all_of() {
  std::array<Enum, names_of(Enum{}).size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

template <class Enum>
constexpr std::optional<Enum> named(std::string_view name) {
  for (const Enum value : all_of<Enum>()) {
    if (name_of(value) == name) return value;
  }
  return std::nullopt;
}

}  // namespace assize
