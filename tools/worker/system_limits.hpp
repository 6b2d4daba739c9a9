// What the system's limits on a process mean for a worker's calls.
#pragma once

#include "lanes/protocol.hpp"

namespace assize {

// Before the plugin is loaded, and before any thread starts.
void make_room_for_calls();

RoomForCalls room_for_calls(bool cooperative);

}  // namespace assize
