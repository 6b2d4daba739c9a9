#pragma once

#include <cstddef>
#include <optional>

namespace assize {

// On standard error: a bar on a terminal, sparse plain lines elsewhere, nothing for a quick run.
class Progress {
 public:
  struct Counts {
    std::size_t done = 0;  // judgements, of which:
    std::size_t reused = 0;
    std::size_t unscored = 0;
    std::optional<double> cost;
  };

  explicit Progress(std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();  // wipes the bar

  // Cheap enough to call for every judgement.
  void update(const Counts& counts);
};

}  // namespace assize
