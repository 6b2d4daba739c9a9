// The two ways to put one request, a line of JSON, to a command.
#pragma once

#include <assize/plugin.hpp>
#include <optional>
#include <string_view>

#include "child.hpp"

namespace assize::command {

using process::Child;

// The reply is all that the command writes before it exits.
plugin::Answer ask_once(Child& child, std::string_view request, const plugin::Call& call);

struct Turn {
  plugin::Answer answer{};
  bool declined = false;  // the child had stopped taking cases, so this case is not the cause
  bool strayed = false;   // it wrote a score between cases, and does not name its cases
  bool gave_up = false;   // it said that it has no score for this case, so none will follow
};

// The reply is the line that the command writes after reading the request.
Turn ask_in_turn(Child& child, std::string_view request, const plugin::Call& call);

}  // namespace assize::command
