// Scores or labels, gathered for a ranking: who was scored, on what, and which scores are not independent.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "analysis/fit.hpp"
#include "analysis/questions.hpp"

namespace assize {

// The fits take time as the cube of this.
inline constexpr std::size_t most_candidates = 500;

class CandidateNames {
 public:
  // Throws SetupError for one too many.
  std::uint16_t number_of(const std::string& name);

  const std::string& operator[](std::size_t number) const { return names_[number]; }
  std::size_t size() const { return names_.size(); }

 private:
  std::map<std::string, std::uint16_t> numbers_;
  std::vector<std::string> names_;
};

class Observations {
 public:
  struct Scored {
    std::uint16_t a = 0;
    std::uint16_t b = 0;
    double value = 0;
    Measures measures;
    std::uint32_t source = 0;
    std::uint64_t group = 0;  // a key, within its source; 0 for none
  };
  void add(const Scored& scored);

  // What single outputs are compared within.
  enum class Item { question, group };

  // In the order that the fits need. `judges` has a number for each source, and no item spans two of those.
  std::vector<Observation> finish(Item item, std::span<const std::uint32_t> judges) &&;

 private:
  std::vector<Observation> observations_;
  std::vector<Posed> posed_;
  std::vector<std::uint64_t> named_groups_;
};

}  // namespace assize
