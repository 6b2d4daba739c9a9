#include <deque>
#include <utility>

#include "worker/batch_steps.hpp"
#include "worker/calls.hpp"
#include "worker/fibers.hpp"

namespace assize {
namespace {

void await_host() {
  pollfd socket{worker_descriptor, POLLIN, 0};
  wait_for({&socket, 1}, never);
}

}  // namespace

void serve_on_fibers(HostSocket& host, LoadedPlugin& plugin) {
  Fibers fibers(ASSIZE_COOPERATIVE_STACK_BYTES);
  BatchSteps batch_steps(plugin);
  std::deque<Request> steps;  // one fiber takes them in turn
  const auto take_steps = [&] {
    const auto send = [&](const Answer& answer) { host.send_soon(answer); };
    for (; !steps.empty() && !host_gone; steps.pop_front())
      send(batch_steps.run(steps.front(), host_gone, send));
  };
  // It holds the lock for reading while it waits, which is safe since no other fiber reads.
  fibers.start([&] {
    while (std::optional<Request> next = host.receive<Request>(await_host)) {
      if (host_gone) return;
      if (next->batch_step.empty()) {
        fibers.start([&, request = std::move(*next)] { host.send_soon(plugin.judge(request, host_gone)); });
      } else {
        if (steps.empty()) fibers.start(take_steps);
        steps.push_back(std::move(*next));
      }
    }
  });
  fibers.run([&] { host.flush(); });
}

}  // namespace assize
