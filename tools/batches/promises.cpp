#include "batches/promises.hpp"

#include <algorithm>

#include "core/lookup.hpp"

namespace assize {
namespace {

// A request is held at the judge's whole cap, which few replies come near. So that a budget does not take
// dozens of rounds, each reply after the first lets a few requests be held at a multiple of the longest.
// Replies say nothing of those to far longer prompts, which a sorted file keeps for its end.
constexpr double prompt_margin = 1.25;
constexpr double trusted_a_reply = 4;
constexpr double reply_margin = 2;
constexpr double assumed_output_cap = 16384;

}  // namespace

void Promises::add(Judge& judge, const std::string& metric, double prompt, double price_share,
                   bool is_ordered) {
  Requests& requests = listed_[{&judge, metric}];
  ++requests.count;
  requests.prompts += prompt;
  requests.price_share = price_share;
  if (prompt > prompt_margin * requests.longest_answered) ++requests.far_longer;
  calls_ += is_ordered ? 0 : 1;
}

void Promises::foresee(Judge& judge, double requests, double prompt, double price_share) {
  Requests& all = foreseen_[&judge];
  all = {all.count + requests, all.prompts + requests * prompt, price_share};
  calls_ += requests;
}

void Promises::count_reply(Judge& judge, const std::string& metric, double prompt) {
  Requests& requests = listed_[{&judge, metric}];
  ++requests.replies;
  requests.longest_answered = std::max(requests.longest_answered, prompt);
}

Outlay Promises::total() const {
  Outlay all{.calls = calls_};
  for (const auto& [asked, requests] : listed_) {
    const Meter& meter = asked.first->lane()->meter();
    const double margin = reply_margin * static_cast<double>(meter.longest_reply());
    const double cap = meter.output_cap() > 0 ? static_cast<double>(meter.output_cap())
                                              : std::max(assumed_output_cap, margin);
    const double trusted =
        std::clamp(trusted_a_reply * (requests.replies - 1), 0.0, requests.count - requests.far_longer);
    const double replies = trusted * std::min(margin, cap) + (requests.count - trusted) * cap;
    all.cost += requests.price_share * meter.cost_for(requests.prompts, replies);
  }
  // These need no margin: they are held as above before they are sent.
  for (const auto& [judge, requests] : foreseen_) {
    const Meter& meter = judge->lane()->meter();
    all.cost += requests.price_share *
                meter.cost_for(requests.prompts, requests.count * static_cast<double>(meter.longest_reply()));
  }
  return all;
}

void Promises::clear() {
  for (auto& [asked, requests] : listed_)
    requests = {.replies = requests.replies, .longest_answered = requests.longest_answered};
  foreseen_.clear();
  calls_ = 0;
}

std::vector<std::pair<Judge*, double>> judges_after(const Judge& judge, const std::string& metric,
                                                    Judges& judges) {
  std::vector<std::pair<Judge*, double>> later;
  const MetricConfig* config = find_by(judges.project().metrics, metric, &MetricConfig::name);
  if (!config || !config->voting) return later;
  const Voting& voting = *config->voting;
  const auto place =
      static_cast<std::size_t>(std::ranges::find(voting.judges, judge.config().name) - voting.judges.begin());
  if (place + 1 < voting.always_asked())
    return later;  // the last of those that are asked together counts them
  for (std::size_t next = place + 1; next < voting.judges.size(); ++next) {
    Judge& asked = judges.named(voting.judges[next]);
    if (asked.lane())
      later.emplace_back(&asked, next < voting.members() ? 1 : 1 / static_cast<double>(voting.samples));
  }
  return later;
}

}  // namespace assize
