#pragma once

namespace assize {

// Makes Ctrl-C and SIGTERM end the process with status 130, and a closed pipe or a file-size limit an
// ordinary write error.
void handle_signals();

// Acts as a first such signal. After one, it does nothing.
void interrupt_once();

// While one exists, the first such signal only sets a flag, so that finished work can be saved.
class DeferredInterrupt {
 public:
  DeferredInterrupt();
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
  ~DeferredInterrupt();

  bool arrived() const;
};

}  // namespace assize
