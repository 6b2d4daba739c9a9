// A stack of its own for a function, which can leave it and go on later.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <functional>

namespace assize {

class Stack {
 public:
  // `body` must never return. Throws std::bad_alloc.
  Stack(std::size_t bytes, std::function<void()> body);
  Stack(const Stack&) = delete;
  ~Stack();  // without unwinding

  void enter();  // runs the body until it calls `leave`
  void leave();

 private:
  struct Span {
    const void* start = nullptr;
    std::size_t bytes = 0;
  };

  static void begin(boost::context::detail::transfer_t from) noexcept;

  std::function<void()> body_;
  Span own_, callers_;
  // Unlike swapcontext this makes no system call, and unlike Boost's fiber it ends without unwinding.
  boost::context::detail::fcontext_t inside_ = nullptr, outside_ = nullptr;
};

}  // namespace assize
