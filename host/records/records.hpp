// Calibration records on disk. One that is unreadable or contradicts itself is a SetupError, never absent.
#pragma once

#include <assize/json.hpp>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/study.hpp"

namespace assize {

inline constexpr std::size_t record_format = 2;

// Well-formed JSON that is not as Assize wrote it, or that Assize would not have written.
class Contradiction : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// In the format that docs/schemas/calibration.schema.json describes.
json::Value record_to_json(const Record& record, std::size_t format = record_format);

// Throws json::Error or Contradiction. Layout, the order of keys and the spelling of numbers do not matter.
Record record_from_json(const json::Value& document);

std::filesystem::path record_path(const std::filesystem::path& folder, std::string_view metric);

std::optional<Record> load_record(const std::filesystem::path& folder, std::string_view metric);

// Every record in the folder, by name, whether or not its metric is still configured. A file that is named
// after one of the `configured` metrics must be its record; others, such as labels, may be anything.
std::vector<Record> load_records(const std::filesystem::path& folder,
                                 std::span<const std::string> configured);

// Gives the file's path.
std::filesystem::path save_record(const std::filesystem::path& folder, const Record& record);

}  // namespace assize
