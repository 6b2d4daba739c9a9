#pragma once

#include <string_view>

#include "project/config.hpp"

namespace assize {

// Writes `required = true` into the metric's table in the project's file, or takes it out, and changes no
// other byte. True if the file changed. Throws a SetupError that says what to type when it cannot.
bool set_required(const Project& project, std::string_view metric, bool required);

}  // namespace assize
