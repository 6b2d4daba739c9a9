#pragma once

#include <vector>

#include "reports/probe_report.hpp"
#include "runs/preview.hpp"

namespace assize {

// Puts one question to each judge, in the configuration's order, and stores nothing. It is the first that a
// run would put to that judge; or, when there is none, one about a made-up case.
std::vector<Probe> probe_judges(Preview& preview);

}  // namespace assize
