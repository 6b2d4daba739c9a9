#include "lanes/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "support/text.hpp"

namespace assize {
namespace {

// In a session of its own, the terminal's Ctrl-C reaches only the host, and all that the plugin starts can
// be found again.
pid_t spawn(const fs::path& plugin, const fs::path& working_folder, int socket,
            const PluginOutput* printout) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> free_actions(
      &actions, posix_spawn_file_actions_destroy);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (printout) {
    posix_spawn_file_actions_adddup2(&actions, printout->descriptor(), STDERR_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket, worker_descriptor);
  posix_spawn_file_actions_addchdir_np(&actions, working_folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  std::string name = "assize", flag = worker_flag, path = fs::absolute(plugin);
  const std::array<char*, 4> arguments{name.data(), flag.data(), path.data(), nullptr};
  pid_t process = 0;
  const int error = posix_spawn(&process, "/proc/self/exe", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw PluginError(fmt::format("its worker cannot start: {}", std::strerror(error)));
  return process;
}

}  // namespace

void kill_session(pid_t session) {
  std::error_code vanished;
  for (fs::directory_iterator entry("/proc", vanished); entry != fs::directory_iterator();
       entry.increment(vanished)) {
    const auto process = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (process <= 0 || process == session || ::getsid(process) != session) continue;
    const pid_t group = ::getpgid(process);
    ::kill(group > 0 && group != session ? -group : process, SIGKILL);
  }
}

Worker::Worker(const fs::path& plugin, const fs::path& working_folder, Observer& observer,
               const Secrets& secrets)
    : printout_(observer.capture([&secrets](const std::string& text) { return secrets.redact(text); })) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw PluginError(fmt::format("its worker cannot start: {}", std::strerror(errno)));
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  ::fcntl(socket_.get(), F_SETFL, O_NONBLOCK);
  process_ = spawn(plugin, working_folder, theirs.get(), printout_.get());
}

Worker::~Worker() {
  if (process_ == 0) return;
  hang_up();
  end(worker_exit_grace + 0.5);
}

void Worker::await_input(Seconds longest) {
  pollfd wanted = watch();
  real_clock.wait({&wanted, 1}, longest);
}

template <class Reply>
std::optional<Reply> Worker::expect(std::string_view activity, Seconds patience) try {
  watch();
  const bool alive = reader_.fill(socket_.get());
  if (const auto frame = reader_.next()) return std::optional<Reply>(std::in_place, unpack<Reply>(*frame));
  if (alive && now() < step_began_ + patience) return std::nullopt;
  const std::string how = end(0).how;
  throw PluginError(
      fmt::format("it {} while {}", alive ? fmt::format("hung for {} s", patience) : how, activity));
} catch (const Unpacker::Error&) {
  throw PluginError(fmt::format("it wrote to its worker's socket while {}", activity));
}

std::optional<PluginDescription> Worker::try_describe() {
  auto greeting = expect<Greeting>("loading", 10);
  if (!greeting) return std::nullopt;
  if (!greeting->plugin) throw PluginError(repaired_utf8(greeting->fault));
  PluginDescription& plugin = *greeting->plugin;
  for (std::string* text : {&plugin.name, &plugin.version, &plugin.summary, &plugin.room.limit})
    *text = repaired_utf8(*text);
  for (DeclaredSetting& setting : plugin.settings) {
    for (std::string* text : {&setting.name, &setting.summary}) *text = repaired_utf8(*text);
  }
  return std::move(plugin);
}

void Worker::start_opening(const std::vector<SettingValue>& settings) {
  append_frame(unsent_, settings);
  step_began_ = now();
}

std::optional<Opened> Worker::try_open() {
  auto opened = expect<Opened>("opening", 120);
  if (opened && *opened) (*opened)->reason = repaired_utf8((*opened)->reason);
  return opened;
}

PluginDescription Worker::describe() {
  for (;; await_input(0.1)) {
    if (auto plugin = try_describe()) return std::move(*plugin);
  }
}

Opened Worker::open(const std::vector<SettingValue>& settings) {
  for (start_opening(settings);; await_input(0.1)) {
    if (auto opened = try_open()) return std::move(*opened);
  }
}

pollfd Worker::watch() {
  const ssize_t sent =
      unsent_.empty() ? 0 : ::send(socket_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
  if (sent >= 0) {
    unsent_.erase(0, static_cast<std::size_t>(sent));
  } else if (errno != EAGAIN && errno != EINTR) {
    unsent_.clear();  // it is gone, as `receive` will find
  }
  return {socket_.get(), static_cast<short>(unsent_.empty() ? POLLIN : POLLIN | POLLOUT), 0};
}

bool Worker::receive(std::vector<Answer>& answers) {
  const bool alive = reader_.fill(socket_.get());
  if (printout_) printout_->flush();
  try {
    while (const auto frame = reader_.next()) answers.push_back(unpack<Answer>(*frame));
  } catch (const Unpacker::Error&) {
    return false;
  }
  return alive;
}

void Worker::hang_up() {
  unsent_.clear();
  ::shutdown(socket_.get(), SHUT_WR);
}

Worker::Ending Worker::end(Seconds grace) {
  if (process_ == 0) return {false, "had ended"};
  for (const Seconds until = now() + grace; now() < until && reader_.fill(socket_.get());)
    await_input(until - now());
  // A process that is already exiting keeps its own status.
  const pid_t process = std::exchange(process_, 0);
  ::kill(process, SIGKILL);
  siginfo_t status{};
  TEMP_FAILURE_RETRY(::waitid(P_PID, static_cast<id_t>(process), &status, WEXITED | WNOWAIT));
  const bool exited = status.si_code == CLD_EXITED;
  const bool clean = exited && status.si_status == 0;
  if (!clean || grace == 0) kill_session(process);
  ::waitpid(process, nullptr, 0);
  return {clean, exited ? fmt::format("exited with status {}", status.si_status)
                        : fmt::format("was killed by signal {} ({})", status.si_status,
                                      strsignal(status.si_status))};
}

}  // namespace assize
