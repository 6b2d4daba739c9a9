#include "worker/system_limits.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <algorithm>
#include <array>

namespace assize {
namespace {

rlimit limit_on(int resource) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  return limit;
}

std::size_t thread_stack_bytes() {
  pthread_attr_t usual;
  std::size_t bytes = 0;
  ::pthread_attr_init(&usual);
  ::pthread_attr_getstacksize(&usual, &bytes);
  ::pthread_attr_destroy(&usual);
  return bytes;
}

}  // namespace

void make_room_for_calls() {
  // The usual soft limit is 1,024, which a few hundred calls use up.
  rlimit files = limit_on(RLIMIT_NOFILE);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
  ::setrlimit(RLIMIT_NOFILE, &files);
}

RoomForCalls room_for_calls(bool cooperative) {
  constexpr rlim_t files_a_call = 4, files_of_its_own = 32, heap_a_call = 256 << 10,
                   bytes_of_its_own = 128 << 20;
  const rlim_t bytes_a_call =
      heap_a_call + (cooperative ? ASSIZE_COOPERATIVE_STACK_BYTES : thread_stack_bytes());
  const auto calls = [](int resource, rlim_t of_its_own, rlim_t a_call) {
    return (std::max(limit_on(resource).rlim_cur, of_its_own + a_call) - of_its_own) / a_call;
  };
  const std::array<RoomForCalls, 3> rooms{
      {{calls(RLIMIT_NOFILE, files_of_its_own, files_a_call), "open files (ulimit -n)"},
       {calls(RLIMIT_AS, bytes_of_its_own, bytes_a_call), "address space (ulimit -v)"},
       {calls(RLIMIT_DATA, bytes_of_its_own, bytes_a_call), "data (ulimit -d)"}}};
  return std::ranges::min(rooms, {}, &RoomForCalls::calls);
}

}  // namespace assize
