#include "studies/recording.hpp"

#include "core/lookup.hpp"
#include "records/formats.hpp"
#include "records/records.hpp"

namespace assize {
namespace {

// Whether failed calls, and not the judge's verdicts, may be why it is not admitted.
bool is_spoiled(const CalibrationResult& result) {
  const std::vector<Shortfall>& shortfalls = result.agreement.shortfalls;
  if (result.lane.status != LaneStatus::ran || result.agreement.table.total() == 0) return true;
  if (result.lost_calls == 0 || shortfalls.empty()) return false;
  return contains(shortfalls, Shortfall::too_many_unscored) ||
         !contains(shortfalls, Shortfall::weak_agreement);
}

}  // namespace

void record_study(const Project& project, CalibrationResult& result, const Study* extended) {
  if (is_spoiled(result)) return;

  // A gate stays a gate. The record is read again, since it may have been approved or retired meanwhile.
  const std::optional<Record> earlier = load_record(project.calibration_folder(), result.record.metric);
  if (extended && (!earlier || to_json(earlier->study) != to_json(*extended)))
    throw SetupError(
        "the study changed while these labels were judged, so nothing was recorded. Add them again.");
  if (earlier) {
    // An outage can also look like replies that cannot be read.
    if (contains(result.agreement.shortfalls, Shortfall::too_many_unscored)) return;
    result.record.approval = earlier->approval;
    result.record.retirement = earlier->retirement;
    if (result.record.approval && !(extended && result.agreement.admitted()))
      result.record.approval->of_this_study = false;
  }
  result.file = save_record(project.calibration_folder(), result.record);
}

}  // namespace assize
