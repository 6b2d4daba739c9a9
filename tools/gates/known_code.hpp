// A gate notices an edit only to the files in its fingerprint, so `approve` checks that they hold the judge's
// code.
#pragma once

#include "graders/prepared_metric.hpp"

namespace assize {

// Throws Refusal if one of the metric's judges is a command that may run other code, and has no `depends`.
void require_known_code(const PreparedMetric& metric, const Project& project);

}  // namespace assize
