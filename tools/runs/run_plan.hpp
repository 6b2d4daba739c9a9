// What a run would do: its calls, their cost, and where each metric stands.
#pragma once

#include "runs/preview.hpp"

namespace assize {

// For every metric of the project. It starts each judge, and asks none.
RunPlan plan_run(Preview& preview);

}  // namespace assize
