#include "worker/serve.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "lanes/worker.hpp"
#include "worker/calls.hpp"
#include "worker/system_limits.hpp"

namespace assize {
namespace {

// Whatever the plugin is doing, even loading, it must not outlive the host for long.
void watch_host() {
  pollfd hang_up{worker_descriptor, POLLRDHUP, 0};
  TEMP_FAILURE_RETRY(::poll(&hang_up, 1, -1));
  host_gone = true;
  std::this_thread::sleep_for(std::chrono::duration<Seconds>(worker_exit_grace));
  kill_session(::getpid());
  std::_Exit(EXIT_FAILURE);
}

int serve(const fs::path& file) {
  ::prctl(PR_SET_NAME, "assize-worker");
  ::fcntl(worker_descriptor, F_SETFD, FD_CLOEXEC);
  std::signal(SIGPIPE, SIG_IGN);
  make_room_for_calls();
  std::thread(watch_host).detach();

  HostSocket host;
  std::optional<LoadedPlugin> plugin;
  try {
    PluginDescription description = plugin.emplace(file).describe();
    description.room = room_for_calls(plugin->is_cooperative());
    host.send(Greeting{std::move(description)});
  } catch (const PluginError& error) {
    host.send(Greeting{.fault = error.what()});
    return EXIT_SUCCESS;
  }
  if (const auto settings = host.receive<std::vector<SettingValue>>()) {
    const Opened declined = plugin->open(*settings);
    host.send(declined);
    if (!declined) (plugin->is_cooperative() ? serve_on_fibers : serve_on_threads)(host, *plugin);
  }
  return EXIT_SUCCESS;
}

}  // namespace

std::optional<int> serve_if_worker(int argc, char** argv) {
  if (argc != 3 || std::string_view(argv[1]) != worker_flag) return std::nullopt;
  return serve(argv[2]);
}

}  // namespace assize
