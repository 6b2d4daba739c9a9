// The two ways to have many blocking calls in flight. Each answers requests until the host hangs up.
#pragma once

#include "worker/host_socket.hpp"
#include "worker/loaded_plugin.hpp"

namespace assize {

void serve_on_threads(HostSocket& host, LoadedPlugin& plugin);

// For a plugin that has the cooperative extension.
void serve_on_fibers(HostSocket& host, LoadedPlugin& plugin);

}  // namespace assize
