#include "warnings/heuristics.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "console/figures.hpp"
#include "core/lookup.hpp"
#include "warnings/injection.hpp"
#include "warnings/model_family.hpp"

namespace assize {
namespace {

bool is_injected(const CaseText& text) {
  return std::ranges::any_of(std::array{FieldName::output, FieldName::output_b, FieldName::context},
                             [&](FieldName name) {
                               const Field* field = text.find(name);
                               return field && addresses_the_judge(*field);
                             });
}

// A case comes once for each metric, and the check is the dearest part of a stored case.
class RecentlyChecked {
 public:
  bool is_injected_in(const CaseFacts& subject, const CaseText& text) {
    auto& [key, injected] = entries_[subject.position % entries_.size()];
    if (key == 0 || key != subject.text_key) injected = is_injected(text);
    key = subject.text_key;
    return injected;
  }

 private:
  std::vector<std::pair<std::uint64_t, bool>> entries_{4096};
};

std::string_view configured_model(const JudgeConfig* judge) {
  const Setting* setting = judge ? find_by(judge->settings, "model", &Setting::name) : nullptr;
  if (!setting || !setting->value.if_string()) return {};
  return setting->value.as_string();
}

bool judges_own_family(const CaseFacts& subject, const Evidence& evidence, const Project& project) {
  if (std::ranges::any_of(evidence.votes,
                          [&](const Evidence& vote) { return judges_own_family(subject, vote, project); }))
    return true;
  const Score* score = evidence.score();
  if (!score) return false;
  const std::string_view judge_model =
      configured_model(find_by(project.judges, evidence.judge, &JudgeConfig::name));
  const auto is_related = [&](const std::string& candidate) {
    return !candidate.empty() &&
           (same_family(score->served_model, candidate) || same_family(judge_model, candidate));
  };
  return is_related(subject.model) || is_related(subject.model_b);
}

bool won_by_length(const CaseText& text, Winner winner, double ratio) {
  if (winner == Winner::tie) return false;
  std::size_t winners_words = count_words(text.output().text);
  std::size_t losers_words = count_words(text.find(FieldName::output_b)->text);
  if (winner == Winner::b) std::swap(winners_words, losers_words);
  return winners_words > 0 && static_cast<double>(winners_words) >= ratio * static_cast<double>(losers_words);
}

}  // namespace

Heuristics heuristic_warnings(const Project& project) {
  return [&project, recent = RecentlyChecked()](const CaseText& text, const Row& row) mutable {
    Warnings warnings;
    if (recent.is_injected_in(row.subject, text)) warnings.add(Warning::possible_prompt_injection);
    const Score* score = row.evidence.score();
    if (score && judges_own_family(row.subject, row.evidence, project))
      warnings.add(Warning::self_preference_risk);
    if (score && score->pair && won_by_length(text, score->pair->winner, project.judging.verbosity_ratio))
      warnings.add(Warning::possible_verbosity_bias);
    return warnings;
  };
}

}  // namespace assize
