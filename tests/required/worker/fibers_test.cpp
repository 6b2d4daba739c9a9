#include "worker/fibers.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <array>
#include <stdexcept>
#include <string>

#include "catch.hpp"

using namespace assize;

namespace {

constexpr std::size_t stack_bytes = 512 * std::size_t{1024};

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    REQUIRE(::pipe(ends.data()) == 0);
    out = Descriptor(ends[0]);
    in = Descriptor(ends[1]);
  }

  Descriptor in, out;
};

// The events that came within `longest`.
int events_of(int descriptor, Seconds longest) {
  pollfd wanted{descriptor, POLLIN, 0};
  wait_for({&wanted, 1}, longest);
  return wanted.revents;
}

}  // namespace

TEST_CASE("jobs begin in order, and others run while one waits") {
  Fibers fibers(stack_bytes);
  const Pipe pipe;
  std::string order;
  int events = 0;
  fibers.start([&] {
    order += 'a';
    events = events_of(pipe.out.get(), never);
    order += 'd';
  });
  fibers.start([&] {
    order += 'b';
    fibers.start([&] { order += write_all(pipe.in.get(), "x") ? 'c' : '!'; });
  });
  fibers.run([&] { order += '.'; });
  CHECK(order == "abc.d.");
  CHECK(events == POLLIN);
}

TEST_CASE("sleepers wake by their times, and never early") {
  Fibers fibers(stack_bytes);
  std::vector<Seconds> asked, slept;
  const Seconds start = now();
  for (const Seconds time : {0.2, 0.0, 0.1}) {
    fibers.start([&, time] {
      wait_for({}, start + time - now());
      asked.push_back(time);
      slept.push_back(now() - start);
    });
  }
  fibers.run([] {});
  REQUIRE(asked.size() == 3);
  CHECK(asked.front() == 0);
  for (std::size_t i = 0; i < asked.size(); ++i) CHECK(slept[i] >= asked[i]);
}

TEST_CASE("a descriptor that was given up on wakes nobody, and can be waited for again") {
  Fibers fibers(stack_bytes);
  const Pipe first, silent;
  std::vector<int> events;
  fibers.start([&] {
    events.push_back(events_of(first.out.get(), 0.001));
    write_all(first.in.get(), "x");
    events.push_back(events_of(silent.out.get(), 0.02));
    events.push_back(events_of(first.out.get(), never));
  });
  fibers.run([] {});
  CHECK(events == std::vector<int>{0, 0, POLLIN});
}

TEST_CASE("a wait gives what poll gives, in a job and outside one") {
  Fibers fibers(stack_bytes);
  Pipe ended;
  ended.in = Descriptor();
  const Descriptor plain(::open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
  const auto seen = [&] {
    return std::vector{events_of(ended.out.get(), never), events_of(plain.get(), never),
                       events_of(900, never), events_of(-1, 0)};
  };
  std::vector<int> in_a_job;
  fibers.start([&] { in_a_job = seen(); });
  fibers.run([] {});
  CHECK(in_a_job == std::vector<int>{POLLHUP, POLLIN, POLLNVAL, 0});
  CHECK(in_a_job == seen());
}

TEST_CASE("a thousand jobs wait at once, and each keeps its own variables and exceptions") {
  Fibers fibers(stack_bytes);
  int waiting = 0, most_waiting = 0, intact = 0;
  for (int number = 0; number < 1000; ++number) {
    fibers.start([&, number] {
      try {
        const std::string own = std::to_string(number);
        most_waiting = std::max(most_waiting, ++waiting);
        wait_for({}, 0.001);
        --waiting;
        throw std::runtime_error(own);
      } catch (const std::runtime_error& error) {
        intact += error.what() == std::to_string(number) ? 1 : 0;
      }
    });
  }
  fibers.run([] {});
  CHECK(most_waiting == 1000);
  CHECK(intact == 1000);
}

TEST_CASE("a job that waits while it handles an exception keeps that exception") {
  Fibers fibers(stack_bytes);
  std::string rethrown;
  for (const char* name : {"a", "b"}) {
    fibers.start([&, name] {
      try {
        try {
          throw std::runtime_error(name);
        } catch (const std::runtime_error&) {
          wait_for({}, 0.001);
          throw;
        }
      } catch (const std::runtime_error& error) {
        rethrown += error.what();
      }
    });
  }
  fibers.run([] {});
  CHECK(rethrown == "ab");
}

TEST_CASE("a second wait for a descriptor is refused, and the first goes on") {
  Fibers fibers(stack_bytes);
  const Pipe pipe;
  std::vector<int> events;
  fibers.start([&] { events.push_back(events_of(pipe.out.get(), never)); });
  fibers.start([&] {
    events.push_back(events_of(pipe.out.get(), never));
    write_all(pipe.in.get(), "x");
  });
  fibers.run([] {});
  CHECK(events == std::vector<int>{POLLNVAL, POLLIN});
}
