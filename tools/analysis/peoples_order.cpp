#include <algorithm>

#include "analysis/ranking.hpp"
#include "analysis/study_figures.hpp"
#include "core/lookup.hpp"
#include "project/case_keys.hpp"

namespace assize {
namespace {

// 1 when the first is surely better, -1 when the second is, and 0 when they cannot be told apart.
int sure_order(const Pool& pool, std::size_t one, std::size_t other) {
  if (std::ranges::binary_search(pool.candidates[one].placing.close_to, other)) return 0;
  return one < other ? 1 : -1;
}

OrderAgreement agreement_between(const Pool& judge, const Pool& people) {
  std::vector<std::pair<std::size_t, std::size_t>> places;
  std::vector<double> judges_ranks;
  std::vector<double> peoples_ranks;
  for (std::size_t place = 0; place < judge.candidates.size(); ++place) {
    const RankedCandidate& judged = judge.candidates[place];
    const RankedCandidate* labelled = find_by(people.candidates, judged.name, &RankedCandidate::name);
    if (!labelled) continue;
    places.emplace_back(place, labelled - people.candidates.data());
    judges_ranks.push_back(static_cast<double>(judged.placing.rank));
    peoples_ranks.push_back(static_cast<double>(labelled->placing.rank));
  }
  OrderAgreement agreement{places.size(), spearman(judges_ranks, peoples_ranks)};
  for (std::size_t one = 0; one < places.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      const int product = sure_order(judge, places[one].first, places[other].first) *
                          sure_order(people, places[one].second, places[other].second);
      agreement.both_sure += product != 0 ? 1 : 0;
      agreement.reversed += product < 0 ? 1 : 0;
    }
  }
  return agreement;
}

}  // namespace

std::optional<PeoplesOrder> peoples_order(std::span<const std::pair<CaseEntry, double>> labels,
                                          const MetricRanking& judged) {
  const bool pairs = judged.shape == Shape::pair;
  const std::hash<std::string> hash;
  CandidateNames names;
  Observations observations;
  for (const auto& [entry, label] : labels) {
    if (entry.text.shape() != judged.shape || entry.model.empty()) continue;
    if (pairs && (entry.model_b.empty() || entry.model_b == entry.model)) continue;
    const std::uint16_t a = names.number_of(entry.model);
    Measures measures = measures_of(entry.text);
    if (measures.input == 0 && measures.context == 0) measures.input = hash(entry.id);
    // Several people's labels of one case are never independent.
    const std::uint64_t group =
        entry.group_name.empty() ? keys_of("", entry.text).content : hash(entry.group_name);
    observations.add({a, pairs ? names.number_of(entry.model_b) : a, label, measures, 0, group});
  }
  const std::array<std::uint32_t, 1> one_judge{};
  PeoplesOrder order{leaderboard_of(std::move(observations).finish(Observations::Item::question, one_judge),
                                    names, {.shape = judged.shape})};
  if (order.board.pools.empty() || order.board.pools.front().candidates.size() < 2) return std::nullopt;
  if (!judged.board.pools.empty())
    order.agreement = agreement_between(judged.board.pools.front(), order.board.pools.front());
  return order;
}

}  // namespace assize
