#include "studies/selection_bias.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <set>

#include "core/agreement.hpp"
#include "core/doubt.hpp"
#include "core/lookup.hpp"
#include "import/draw_token.hpp"
#include "studies/relabelling.hpp"
#include "studies/study_cases.hpp"

namespace assize {
namespace {

struct DrawProgress {
  std::set<std::string> answered;                // ids
  std::map<std::string, std::string> filled_in;  // keys, by id
};

// None of a `sample` cell that Assize did not write.
double share_answered(const std::string& cell, const DrawProgress& progress) try {
  const auto asked =
      static_cast<double>(read_draw_token(cell, {}).size) - static_cast<double>(progress.filled_in.size());
  return asked > 0 ? std::min(1.0, static_cast<double>(progress.answered.size()) / asked) : 1;
} catch (const SetupError&) {
  return 0;
}

std::map<std::string, DrawProgress> progress_of_draws(std::span<const LabelFile> files,
                                                      const MetricConfig& metric) {
  std::map<std::string, DrawProgress> draws;
  for (const LabelFile& file : files) {
    for (const LabelRow& row : file.rows) {
      if (row.entry.sample.empty()) continue;
      DrawProgress& progress = draws[row.entry.sample];
      const std::optional<double> label = file.label(row, metric.name);
      if (label && contains(row.reused, reuse_note(*label, metric, row.entry.shape))) {
        progress.filled_in[row.entry.id] = row.key;
      } else if (label || !matches(metric.where, row.entry)) {
        progress.answered.insert(row.entry.id);
      }
    }
  }
  return draws;
}

bool fails_more_good_cases(const Confusion& before, const Confusion& now) {
  return has_risen({before.fn, before.people_passed()}, {now.fn, now.people_passed()});
}

[[noreturn]] void refuse_as_chosen(const Confusion& now, const Place& place, std::string_view cases) {
  throw SetupError(
      place,
      fmt::format("the judge fails {} of the {} {}, far more than its other labels explain, and nothing "
                  "shows that they are a whole random draw. Cases that its verdict chose, as a review's "
                  "are, would distort its error rates, so nothing was recorded. Leave them out, and label "
                  "all of a draw from `assize sample`.",
                  now.judge_failed(), now.total(), cases));
}

}  // namespace

bool has_risen(Share before, Share now) {
  const Confusion earlier{.tp = static_cast<std::size_t>(before.part),
                          .fn = static_cast<std::size_t>(before.whole - before.part)};
  return !reaches(highest_pass_rate(earlier, now.whole, 0.002), now.rate().value_or(0));
}

std::size_t discount_partial_draws(std::span<LabelFile> files, const MetricConfig& metric) {
  constexpr double nearly_all = 0.9;
  std::map<std::string, std::set<std::string>> surplus;  // ids, by the `sample` cell of each partial draw
  for (const auto& [cell, progress] : progress_of_draws(files, metric)) {
    const double share = share_answered(cell, progress);
    if (share >= nearly_all) continue;
    std::multimap<std::string, std::string> by_key;  // an order independent of labels and scores
    for (const auto& [id, key] : progress.filled_in) by_key.emplace(key, id);
    std::set<std::string>& ids = surplus[cell];
    const auto kept = static_cast<std::ptrdiff_t>(share * static_cast<double>(by_key.size()));
    for (auto one = std::next(by_key.begin(), kept); one != by_key.end(); ++one) ids.insert(one->second);
  }
  std::size_t dropped = 0;
  for (LabelFile& file : files) {
    dropped += std::erase_if(file.rows, [&](const LabelRow& row) {
      const auto found = surplus.find(row.entry.sample);
      return found != surplus.end() && found->second.contains(row.entry.id);
    });
    for (LabelRow& row : file.rows) {
      if (surplus.contains(row.entry.sample)) row.entry.sample.clear();
    }
  }
  return dropped;
}

void refuse_chosen_additions(const Confusion& before, const Confusion& added, const Place& place) {
  if (fails_more_good_cases(before, added) ||
      has_risen({before.tn, before.people_failed()}, {added.tn, added.people_failed()}))
    refuse_as_chosen(added, place, "cases added last");
}

void refuse_unmarked_review(Study earlier, const Study& measured, const StudyLabels& labels) {
  adopt_keys(earlier, labels);
  std::set<std::string_view> known;
  for (const StudyCase& subject : earlier.cases) known.insert(subject.key);

  Confusion others;
  std::map<std::string, Confusion> by_file;
  const std::vector<const LabelledCase*> decided = decided_cases(labels);
  for (std::size_t position = 0; position < decided.size(); ++position) {
    const StudyCase& subject = measured.cases[position];
    const std::optional<double> value = subject.values.front();
    if (!value) continue;
    const bool is_known_random = decided[position]->drawn || known.contains(subject.key);
    (is_known_random ? others : by_file[decided[position]->entry.file])
        .add(passes(subject.label, measured.pass_score), passes(*value, measured.pass_score));
  }
  if (others.people_passed() < admission::least_of_each_class &&
      differing_parts(earlier.fingerprint, measured.fingerprint).empty())
    others = confusion_at(earlier, measured.pass_score);
  // A judge may fairly be harsher on new outputs, and catch more of a weak system's failures. But in a review
  // it fails four cases in five.
  for (const auto& [file, now] : by_file) {
    if (now.judge_failed() > now.judge_passed() && fails_more_good_cases(others, now))
      refuse_as_chosen(now, {file}, "new cases here");
  }
}

}  // namespace assize
