#include "console/interrupt.hpp"

#include <unistd.h>
#include <atomic>
#include <csignal>
#include <initializer_list>

namespace assize {
namespace {

std::atomic<bool> deferring = false;
std::atomic<bool> interrupted = false;

void on_interrupt(int /*signal*/) {
  if (!deferring || interrupted) ::_exit(130);
  interrupted = true;
}

// Unlike SIG_IGN, a handler is not inherited by the programs that we start.
void do_nothing(int /*signal*/) {}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, do_nothing);
  // Inherited as ignored, it would keep us from learning how a worker ended.
  std::signal(SIGCHLD, SIG_DFL);
}

void interrupt_once() {
  if (!interrupted) ::kill(::getpid(), SIGTERM);
}

DeferredInterrupt::DeferredInterrupt() { deferring = true; }
DeferredInterrupt::~DeferredInterrupt() { deferring = false; }
bool DeferredInterrupt::arrived() const { return interrupted; }

}  // namespace assize
