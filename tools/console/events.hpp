// Standard error as JSON Lines, for a program that runs the command.
#pragma once

#include <assize/json.hpp>
#include <string_view>

namespace assize::events {

// When their reader goes, the command is interrupted, so that a killed program leaves nothing behind that
// goes on paying for calls.
void enable();
bool enabled();

// Writes {"event": kind, ...members}, if events are enabled.
void send(std::string_view kind, json::Object members);

}  // namespace assize::events
