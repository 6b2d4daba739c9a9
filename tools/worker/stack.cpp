#include "worker/stack.hpp"

#include <sys/mman.h>
#include <new>
#include <utility>

// AddressSanitizer must be told of each switch. These are null in other builds.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved, const void* start, std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved, const void** start, std::size_t* bytes);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace assize {

namespace context = boost::context::detail;

Stack::Stack(std::size_t bytes, std::function<void()> body) : body_(std::move(body)) {
  constexpr std::size_t guard_bytes = 64 << 10;  // so that an overflow crashes, even with a large frame
  bytes += guard_bytes;
  void* start =
      ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  own_ = {start, bytes};
  ::mprotect(start, guard_bytes, PROT_NONE);
  inside_ = context::make_fcontext(static_cast<char*>(start) + bytes, bytes, begin);
}

Stack::~Stack() { ::munmap(const_cast<void*>(own_.start), own_.bytes); }

void Stack::begin(context::transfer_t from) noexcept {
  Stack& self = *static_cast<Stack*>(from.data);
  self.outside_ = from.fctx;
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(nullptr, &self.callers_.start, &self.callers_.bytes);
  self.body_();
}

void Stack::enter() {
  void* saved = nullptr;
  if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(&saved, own_.start, own_.bytes);
  inside_ = context::jump_fcontext(inside_, this).fctx;
  if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
}

void Stack::leave() {
  void* saved = nullptr;
  if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(&saved, callers_.start, callers_.bytes);
  outside_ = context::jump_fcontext(outside_, nullptr).fctx;
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(saved, &callers_.start, &callers_.bytes);
}

}  // namespace assize
