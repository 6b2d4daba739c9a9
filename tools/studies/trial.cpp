#include "studies/trial.hpp"

#include <algorithm>

#include "config/rubric_examples.hpp"
#include "core/distributions.hpp"
#include "core/lookup.hpp"
#include "studies/study_notes.hpp"

namespace assize {

Trial::Trial(Asker& asker, const StudySource& source, std::vector<const LabelledCase*> labelled,
             const MetricConfig& metric)
    : asker_(asker),
      source_(source),
      labelled_(std::move(labelled)),
      study_cases_(labelled_, source.reading, metric),
      cases_(split_for_trial(study_cases_.labelled(), metric.pass_score)),
      replay_(asker, source.labels.shape, metric.pass_score) {
  if (cases_.empty()) {
    throw SetupError(
        "no labelled case may be sent to a judge. If they may, set data_policy = \"permitted\" under "
        "[dataset].");
  }
}

void Trial::add(MetricConfig variant, std::span<const std::string> judges,
                std::vector<TrialResult>& results) {
  std::vector<Answers>& answers = answers_.emplace_back();
  std::vector<StudyReport> studies;
  for (const std::string& judge : judges) {
    variant.judge = judge;
    studies.push_back(measure(variant, answers.emplace_back(asker_.judges().named(judge), labelled_.size())));
  }
  const bool has_two_orders = source_.labels.shape == Shape::pair && asker_.judges().project().judging.swap;
  const std::vector<Contender> more = contenders_among(answers, variant.rubric.file, has_two_orders);
  for (std::size_t i = 0; i < studies.size(); ++i)
    results.push_back({more[i], std::move(studies[i]), replay_.perform(more[i], cases_)});
  contenders_.insert(contenders_.end(), more.begin(), more.end());
}

void Trial::rank(std::vector<TrialResult>& results) const {
  std::ranges::sort(results, {}, [](const TrialResult& one) {
    return std::tuple(-one.performance.agreement, one.performance.cost, one.contender.judge,
                      one.contender.rubric);
  });
  // Any of them might have come first, so the 5% is shared among all the ordered pairs.
  const auto count = static_cast<double>(results.size());
  for (TrialResult& result : std::span(results).subspan(1)) {
    const double z = normal_quantile(1 - 0.05 / (count * (count - 1)));
    result.against_best =
        paired_difference(cases_, result.performance.right, results.front().performance.right).bounds(z);
  }
}

std::optional<Contender> Trial::contender_for(const MetricConfig& metric) const {
  const Contender* same_rubric = find_by(contenders_, metric.rubric.file, &Contender::rubric);
  if (!same_rubric || (metric.voting && metric.voting->samples > 1)) return std::nullopt;
  for (const std::string& judge : metric.voting ? metric.voting->judges : std::vector{metric.judge}) {
    if (!find_by(same_rubric->answers, judge, [](const Answers& one) { return one.judge().config().name; }))
      return std::nullopt;
  }
  return Contender{same_rubric->answers, metric.rubric.file, metric.judge, metric.voting};
}

std::optional<Choice> Trial::choice(double margin, const std::optional<Contender>& present) const {
  return choose(contenders_, present, cases_, replay_, margin);
}

ExampleTrial Trial::try_examples(const Finalist& best, MetricConfig variant, std::size_t most) const {
  const ProposedExamples proposed = propose_examples(mistakes_of(best.contender), variant.rubric, most);
  ExampleTrial trial{best.contender, proposed.ids, proposed.toml, proposed.is_whole_rubric, best.performance};
  if (proposed.ids.empty()) return trial;
  variant.judge = best.contender.judge;
  variant.rubric = proposed.rubric;

  std::vector<TrialCase> held_out = part_of(cases_, true);
  // Under a rubric that is sent only some fields, a case of another group may be the same as an example.
  std::erase_if(held_out, [&](const TrialCase& one) {
    return has_example(variant.rubric, labelled_[one.position]->entry.text());
  });
  if (held_out.empty()) return {best.contender};
  std::vector<const LabelledCase*> asked(held_out.size());
  std::ranges::transform(held_out, asked.begin(),
                         [&](const TrialCase& one) { return labelled_[one.position]; });
  const StudyCases part(asked, source_.reading, variant);
  Answers answers(asker_.judges().named(variant.judge), labelled_.size());
  const auto take = [&](std::size_t /*run*/, Row row) {
    row.subject.position = held_out[row.subject.position].position;
    answers.add(row);
  };
  trial.spoiled =
      too_many_lost(measure_study(asker_, variant, part.labelled(), {1, take}).lost_calls, asked.size());
  trial.without = replay_.perform(best.contender, held_out);
  trial.with = replay_.perform({{&answers, 1}, "", variant.judge}, held_out);
  trial.change = paired_difference(held_out, trial.with.right, trial.without.right).bounds(admission::z);
  return trial;
}

StudyReport Trial::measure(const MetricConfig& variant, Answers& answers) const {
  StudyNotes notes(study_cases_.labelled(), variant.pass_score);
  const auto take = [&](std::size_t run, const Row& row) {
    answers.add(row);
    // Whoever reads the disagreements will tune the rubric by them, so the held-out half shows none.
    const auto subject = std::ranges::lower_bound(cases_, row.subject.position, {}, &TrialCase::position);
    if (row.evidence.in_doubt() || !subject->held_out) notes.add(run, row);
  };
  CalibrationResult result = measure_study(asker_, variant, study_cases_.labelled(), {1, take});
  count_ties(result, source_.labels);
  return notes.report_on(std::move(result), source_.labels);
}

std::vector<Mistake> Trial::mistakes_of(const Contender& alone) const {
  const Answers& answers =
      *find_by(alone.answers, alone.judge, [](const Answers& one) { return one.judge().config().name; });
  std::vector<Mistake> mistakes;
  for (const TrialCase& subject : part_of(cases_, false)) {
    const Evidence& evidence = answers.evidence(subject.position);
    if (evidence.in_doubt() || replay_.is_right(evidence, subject)) continue;
    mistakes.push_back(
        {subject, labelled_[subject.position], std::abs(evidence.score()->value - subject.label)});
  }
  return mistakes;
}

}  // namespace assize
