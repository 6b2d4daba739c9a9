#pragma once

#include <optional>
#include <string_view>

#include "core/evidence.hpp"
#include "support/error.hpp"

namespace assize {

// A person's verdict as typed, on 0..1; none where none was given. Throws SetupError for anything else.
std::optional<double> read_label(std::string_view typed, Shape shape, const Place& place);

}  // namespace assize
