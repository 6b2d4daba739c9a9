// TOML whose every refusal names file, line and cure. None repeats a value, which might be a secret.
#pragma once

#include <assize/json.hpp>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace assize {

struct NumberRange {
  double lowest = 0;
  double highest = std::numeric_limits<double>::infinity();
  bool above_lowest = false;  // `lowest` itself is outside

  static NumberRange positive(double highest = std::numeric_limits<double>::infinity()) {
    return {0, highest, true};
  }
};

// A key with its value, an item of a list, or an environment variable that stands in for a key.
class TomlEntry {
 public:
  // `text` is UTF-8.
  static TomlEntry parse_toml(std::string_view text, const std::string& file);
  // For a table that options give.
  static TomlEntry from_json(std::string name, const Place& place, json::Value value);

  TomlEntry(std::string name, Place place, json::Value value)
      : name_(std::move(name)), place_(std::move(place)), value_(std::move(value)) {}

  const std::string& name() const { return name_; }
  const Place& place() const { return place_; }
  const json::Value& value() const { return value_; }

  // These throw SetupError for a value of another type or outside its range.
  bool flag() const;
  std::string text() const;  // not blank
  double number(NumberRange range) const;
  std::size_t count(std::size_t lowest, std::size_t highest) const;
  const std::vector<TomlEntry>& items() const;
  std::span<const TomlEntry> one_or_many() const;  // a list's items, or else this value
  const std::vector<TomlEntry>& keys() const;      // in the file's order

  const TomlEntry* find(std::string_view key) const;
  const TomlEntry& require(std::string_view key, std::string_view example) const;
  void allow_only(const std::vector<std::string>& known) const;

  // Throws "`NAME` " and the complaint.
  [[noreturn]] void refuse(std::string_view complaint) const;

 private:
  friend struct TomlConverter;

  std::string name_;
  Place place_;
  json::Value value_;
  std::vector<TomlEntry> children_;
};

}  // namespace assize
