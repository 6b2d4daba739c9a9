#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "cli/commands.hpp"

namespace assize {

// Where a command writes its page: `out`, or else `usual_name` under .assize/.
std::filesystem::path page_path(const CommonOptions& common, const std::optional<std::filesystem::path>& out,
                                std::string_view usual_name);

}  // namespace assize
