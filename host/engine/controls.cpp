#include "engine/controls.hpp"

#include <algorithm>
#include <numeric>

#include "core/authority.hpp"

namespace assize {
namespace {

// Grades from the store alone, which never waits, up to the first call that it would take.
bool would_call(Asker& asker, const Dataset& dataset, const Assignment& work) {
  bool would = false;
  Reuse reuse = work.reuse;
  reuse.in_place_of_call = [&] {
    would = true;
    return Unscored();
  };
  return std::ranges::any_of(work.positions, [&](std::size_t position) {
    const Case subject = dataset.at(position);
    if (subject.text) work.metric.grader->grade({&subject.facts, &*subject.text, &reuse}, asker).take();
    return would;
  });
}

}  // namespace

bool has_controls(const Record* record, const MetricConfig& config, const PreparedMetric& metric) {
  if (!record || metric.skipped() || (!config.labels && record->study.controls == 0)) return false;
  // Retired or under another pass_score, it still stores replies that a gate may use later.
  const Authority authority = authority_of(record, metric.facts, {});
  return authority.admitted && authority.changes.parts.empty();
}

std::optional<Controls> ask_controls(Asker& asker, const Dataset& dataset, Assignment& work,
                                     const Record& record, const std::function<ControlCases()>& source) {
  if (!would_call(asker, dataset, work)) return std::nullopt;
  const ControlCases cases = source();
  Controls controls = cases.planned;
  if (cases.dataset) {
    std::vector<std::uint32_t> positions(cases.dataset->size());
    std::iota(positions.begin(), positions.end(), 0);
    std::swap(positions, work.positions);
    Asker afresh(asker.judges());
    collect(afresh, *cases.dataset, {&work, 1}, {}, [&](std::size_t, const Row& row) {
      if (row.evidence.in_doubt()) {
        ++controls.lost;
        controls.cause = row.evidence.score() ? "a score was in doubt" : row.evidence.unscored()->reason;
      } else if (passes(row.evidence.score()->value, record.study.pass_score)) {
        ++(row.subject.position < cases.escalated ? controls.escalated_passed : controls.passed);
      }
    });
    std::swap(positions, work.positions);
  }

  if (controls.state() == Controls::State::steady) return controls;
  // A gate is blocked whatever its judge says, while a metric that only informs still wants its scores.
  if (record.is_gate()) {
    work.reuse.in_place_of_call = [] {
      return Unscored{Failure::missing,
                      "the judge was not asked, since its controls did not show it unchanged"};
    };
  } else {
    work.reuse.study += "-unconfirmed";
  }
  return controls;
}

}  // namespace assize
