// Standard error as JSON Lines, for a program that runs the command.
#pragma once

#include <assize/json.hpp>
#include <string_view>

namespace assize::events {

void enable();
bool enabled();

// Writes {"event": kind, ...members}, if events are enabled. When their reader has gone, the command is
// interrupted, so that a killed program leaves nothing behind that goes on paying for calls.
void send(std::string_view kind, json::Object members);

}  // namespace assize::events
