// Whether a record entitles a metric to gate, today.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/statistics.hpp"
#include "core/study.hpp"

namespace assize {

enum class Calibration { uncalibrated, calibrating, calibrated, stale, drifted, retired };
constexpr auto names_of(Calibration) {
  return std::array{"uncalibrated", "calibrating", "calibrated", "stale", "drifted", "retired"};
}

// How the judge of today differs from the one that was studied.
struct Changes {
  std::vector<std::string> parts;  // the labels of the fingerprint's parts that differ, came or went
  std::optional<double> studied_pass_score;  // when today's is another
  std::vector<std::string> served_models;    // those that the study never met
  std::set<std::string> studied_models;      // then, those that it did
  std::vector<std::string> adaptations;      // those that the study never met
  bool passes_controls = false;

  bool outdate_the_study() const { return !parts.empty() || studied_pass_score; }
  bool show_drift() const { return !served_models.empty() || !adaptations.empty() || passes_controls; }
};

// A fingerprint that is not known is no change.
Changes changes_since(const Study& study, const MetricFacts& metric,
                      const std::set<std::string>& served_models = {},
                      const std::set<std::string>& adaptations = {});

// Why the judge's errors in its study may not be its errors on these outputs.
struct AuditCauses {
  std::vector<std::string> new_models;
  bool unnamed_models = false;  // the study's cases named theirs
  std::optional<LengthShift> lengths;
  std::optional<double> highest_pass_rate;  // that the study allows, when the judge passed more
  bool no_claims = false;                   // the judge finds none in many more outputs than in the study
  bool escalated = false;                   // a cascade's last judge passes many more
  bool missed_failures = false;             // people found too many among the judge's passes
  std::optional<Confusion> weak_cohort;     // of added labels that describe the outputs, and are not enough

  bool any() const {
    return !new_models.empty() || unnamed_models || lengths || highest_pass_rate || no_claims || escalated ||
           missed_failures || weak_cohort;
  }
};

// How a run's cases fall short of those that the gate was studied and approved on.
struct DatasetChanges {
  bool too_few = false;
  bool lost_groups = false;
  bool other_where = false;
  bool lost_must_pass = false;
  std::vector<LostField> lost_fields;
  std::vector<Slice> lost_slices;  // one with no value stands for its whole column

  bool any() const {
    return too_few || lost_groups || other_where || lost_must_pass || !lost_fields.empty() ||
           !lost_slices.empty();
  }
};

// All but `highest_pass_rate`, which needs the judge's scores. Cohort 0 is the study's first cases.
AuditCauses unlikeness(const Study& study, std::size_t cohort, const Approval& approval, const Profile& run,
                       double case_weight);

struct Authority;

// The right to pass or fail a release. Only `authority_of` can make one. The record must outlive it.
class Gate {
 public:
  const Confusion& table() const { return table_; }
  const Study& study() const { return record_->study; }
  const Approval& approval() const { return *record_->approval; }
  const Terms& terms() const { return approval().terms; }
  bool exact() const { return study().exact; }

  AuditCauses audit_causes(const Profile& run, double case_weight) const {
    AuditCauses causes = unlikeness(study(), cohort_, approval(), run, case_weight);
    causes.weak_cohort = weak_cohort_;
    return causes;
  }
  DatasetChanges dataset_changes(const Survey& run, const Where& where) const;

 private:
  friend Authority authority_of(const Record* record, const std::optional<MetricFacts>& metric,
                                const std::set<std::string>& served_models, const Survey* outputs,
                                const std::set<std::string>& adaptations);
  Gate(const Record& record, const Confusion& table) : record_(&record), table_(table) {}
  void choose_cohort(const Survey& outputs);

  const Record* record_;
  Confusion table_;
  std::size_t cohort_ = 0;
  std::optional<Confusion> weak_cohort_;
};

struct Authority {
  Calibration state = Calibration::uncalibrated;
  std::optional<Confusion> study;
  bool admitted = false;
  Changes changes;
  std::optional<Gate> gate;  // when calibrated, with terms that gate and a fingerprint that is known to match
};

// Believes nothing that it can work out for itself: admission is checked again here.
Authority authority_of(const Record* record, const std::optional<MetricFacts>& metric,
                       const std::set<std::string>& served_models, const Survey* outputs = nullptr,
                       const std::set<std::string>& adaptations = {});

}  // namespace assize
