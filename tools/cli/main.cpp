#include <fcntl.h>
#include <unistd.h>
#include <exception>
#include <new>

#include "cli/command_line.hpp"
#include "console/interrupt.hpp"
#include "console/log.hpp"
#include "console/refusal.hpp"
#include "support/error.hpp"
#include "worker/serve.hpp"

// For jemalloc. Each further heap reserves addresses, and threads would make four for each core.
[[gnu::visibility("default")]] const char* malloc_conf = "narenas:1";

namespace assize {
namespace {

// Were one of the three closed, the next file to be opened would take its place and its output.
void fill_standard_descriptors() {
  for (int number = 0; number <= STDERR_FILENO; ++number) {
    if (::fcntl(number, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

Exit run(int argc, char** argv) {
  fill_standard_descriptors();
  handle_signals();
  try {
    return run_command_line(argc, argv);
  } catch (const Refusal& refusal) {
    log::error(refusal.what());
    return Exit::failure;
  } catch (const Interrupted&) {
    log::error("interrupted. A run keeps its finished evidence, and asks only for the rest when run again.");
    return Exit::interrupted;
  } catch (const std::bad_alloc&) {
    log::error("out of memory");
  } catch (const std::exception& error) {
    log::error(error.what());
  }
  return Exit::setup_error;
}

}  // namespace
}  // namespace assize

int main(int argc, char** argv) {
  if (const std::optional<int> status = assize::serve_if_worker(argc, argv)) return *status;
  return static_cast<int>(assize::run(argc, argv));
}
