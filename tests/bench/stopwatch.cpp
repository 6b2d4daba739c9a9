// bench-stopwatch REPORT COMMAND... runs the command and exits with its status. REPORT gets the seconds to
// its exit, the CPU seconds of all its processes, and the peak kilobytes of the largest.
//
// This is a small program of its own because Linux starts a child's peak memory at that of its parent.
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>

namespace {

constexpr int cannot_run = 127;

double seconds(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return cannot_run;
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that processes which outlive their parent are counted too

  const auto start = std::chrono::steady_clock::now();
  pid_t command = 0;
  if (const int error = ::posix_spawnp(&command, argv[2], nullptr, nullptr, argv + 2, environ)) {
    std::fprintf(stderr, "%s: %s\n", argv[2], std::strerror(error));
    return cannot_run;
  }
  int status = 0;
  ::waitpid(command, &status, 0);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  while (::wait(nullptr) > 0) {
  }

  rusage used{};
  ::getrusage(RUSAGE_CHILDREN, &used);
  std::ofstream(argv[1]) << wall.count() << ' ' << seconds(used.ru_utime) + seconds(used.ru_stime) << ' '
                         << used.ru_maxrss << '\n';
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
