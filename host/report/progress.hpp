#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "report/terminal.hpp"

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

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_;
  Terminal terminal_ = Terminal::standard_error();
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_due_;
  bool drawn_ = false;
};

// Such as "1,200/5,000 (24%), 40/s, 1 min 35 s left, 3 unscored, cost 0.42".
std::string describe_progress(const Progress::Counts& counts, std::size_t total, double seconds);

}  // namespace assize
