// The host's handle on a worker: this executable, started again to load one plugin.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lanes/clock.hpp"
#include "lanes/frames.hpp"
#include "lanes/protocol.hpp"
#include "lanes/secrets.hpp"
#include "support/files.hpp"
#include "support/observer.hpp"

namespace assize {

inline constexpr const char* worker_flag = "--worker";

// How long a worker lets its plugin wind down once the host has hung up or died.
inline constexpr Seconds worker_exit_grace = 1.5;

// Kills every other process of the session, whatever process groups they have made.
void kill_session(pid_t session);

class Worker {
 public:
  // `secrets` are kept out of what it prints. They must outlive it.
  Worker(const fs::path& plugin, const fs::path& working_folder, Observer& observer, const Secrets& secrets);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // Call these once each, in this order. They block, and throw PluginError if the plugin fails them.
  PluginDescription describe();
  Opened open(const std::vector<SettingValue>& settings);

  // The same without blocking: each `try_` gives none until the plugin has answered.
  std::optional<PluginDescription> try_describe();
  void start_opening(const std::vector<SettingValue>& settings);
  std::optional<Opened> try_open();

  // These never block. `watch` sends what it can of the submitted requests, and gives what to poll.
  void submit(const Request& request) { append_frame(unsent_, request); }
  pollfd watch();
  bool receive(std::vector<Answer>& answers);  // false once the worker is gone, or sends a damaged frame

  // Cancels the running calls. The worker passes on their answers, closes the plugin and exits.
  void hang_up();

  // Gives the worker `grace` to exit, kills what remains of it and its children, and says how it ended.
  struct Ending {
    bool clean = false;
    std::string how;  // such as "was killed by signal 11 (Segmentation fault)"
  };
  Ending end(Seconds grace);

 private:
  template <class Reply>
  std::optional<Reply> expect(std::string_view activity, Seconds patience);
  void await_input(Seconds longest);

  pid_t process_ = 0;
  Seconds step_began_ = now();
  std::unique_ptr<PluginOutput> printout_;
  Descriptor socket_;
  std::string unsent_;
  FrameReader reader_{max_answer_frame};
};

}  // namespace assize
