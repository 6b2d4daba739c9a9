// Whether a study replaces the one on record, and what becomes of its approval.
#pragma once

#include "engine/calibrate.hpp"

namespace assize {

// Saves the study unless failed calls may have decided its result. An earlier approval is kept as that of an
// older study, unless this one only adds to `extended`, which must still be on record, and the judge stays
// admitted.
void record_study(const Project& project, CalibrationResult& result, const Study* extended = nullptr);

}  // namespace assize
