#pragma once

#include <string>
#include <vector>

namespace assize {

// What a judge said to one request that ended in a verdict.
struct Transcript {
  std::string served_model;
  std::vector<std::string> replies;  // the last was accepted; any before it were sent back for repair
};

}  // namespace assize
