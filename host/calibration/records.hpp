// Calibration records on disk. One that is unreadable or contradicts itself is a SetupError, never absent.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "core/study.hpp"

namespace assize {

std::optional<Record> load_record(const std::filesystem::path& folder, std::string_view metric);

// Every record in the folder, by name, whether or not its metric is still configured.
std::vector<Record> load_records(const std::filesystem::path& folder);

// Gives the file's path.
std::filesystem::path save_record(const std::filesystem::path& folder, const Record& record);

}  // namespace assize
