#include "core/controls.hpp"

#include "catch.hpp"

using namespace assize;

TEST_CASE("controls are unsettled when the lost and the passed together reach the limit") {
  const auto state_with = [](std::size_t passed, std::size_t lost) {
    return Controls{.count = 20, .limit = 6, .passed = passed, .lost = lost}.state();
  };
  CHECK(state_with(5, 0) == Controls::State::steady);
  CHECK(state_with(6, 0) == Controls::State::drifted);
  CHECK(state_with(3, 2) == Controls::State::steady);
  CHECK(state_with(3, 3) == Controls::State::unsettled);
  CHECK(state_with(0, 6) == Controls::State::unsettled);
}
