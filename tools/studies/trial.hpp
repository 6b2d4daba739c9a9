// `calibrate --trial`: compares judges and rubrics on one set of labels, and records nothing.
#pragma once

#include <deque>

#include "reports/trial_report.hpp"
#include "studies/proposed_examples.hpp"
#include "studies/study_cases.hpp"

namespace assize {

class Trial {
 public:
  Trial(Asker& asker, const StudySource& source, std::vector<const LabelledCase*> labelled,
        const MetricConfig& metric);

  // Asks each judge about every case.
  void add(MetricConfig variant, std::span<const std::string> judges, std::vector<TrialResult>& results);

  void rank(std::vector<TrialResult>& results) const;

  // The metric as it is configured. None unless the answers so far are all that it needs.
  std::optional<Contender> contender_for(const MetricConfig& metric) const;

  std::optional<Choice> choice(double margin, const std::optional<Contender>& present) const;

  // Asks about the half that was held out, and nothing else.
  ExampleTrial try_examples(const Finalist& best, MetricConfig variant, std::size_t most) const;

 private:
  StudyReport measure(const MetricConfig& variant, Answers& answers) const;
  std::vector<Mistake> mistakes_of(const Contender& alone) const;

  Asker& asker_;
  const StudySource& source_;
  std::vector<const LabelledCase*> labelled_;
  StudyCases study_cases_;
  std::vector<TrialCase> cases_;
  Replay replay_;
  std::deque<std::vector<Answers>> answers_;  // for each rubric
  std::vector<Contender> contenders_;
};

}  // namespace assize
