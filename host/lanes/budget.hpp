#pragma once

#include <cstddef>
#include <optional>

namespace assize {

// The calls that all of a run's lanes may still make.
class Budget {
 public:
  explicit Budget(std::optional<std::size_t> calls = std::nullopt) : left_(calls) {}

  std::optional<std::size_t> left() const { return left_; }
  bool spent() const { return left_ == 0U; }
  void spend() {
    if (left_) --*left_;
  }

 private:
  std::optional<std::size_t> left_;
};

}  // namespace assize
