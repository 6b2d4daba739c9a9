// What `assize pairs` wrote, for the terminal and for --json.
#pragma once

#include <assize/json.hpp>
#include <string>

#include "analysis/pairing.hpp"
#include "console/terminal.hpp"

namespace assize {

struct PairingReport {
  const PairingSummary& summary;
  std::string file;
  bool needs_own_project = false;

  json::Value document() const;
  std::string text(const Terminal& terminal) const;
};

std::string why_no_pairs(const PairingSummary& summary);

}  // namespace assize
