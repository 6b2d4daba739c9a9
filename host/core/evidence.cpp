#include "core/evidence.hpp"

namespace assize {

std::vector<Warning> Warnings::list() const {
  std::vector<Warning> present;
  for (const Warning warning : all_of<Warning>()) {
    if (has(warning)) present.push_back(warning);
  }
  return present;
}

bool Evidence::in_doubt() const {
  return !score() || warnings.has(Warning::input_truncated) || warnings.has(Warning::score_out_of_range) ||
         warnings.has(Warning::provider_fallback);
}

}  // namespace assize
