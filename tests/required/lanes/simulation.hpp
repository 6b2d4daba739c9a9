// Feeds numbered cases to scripted lanes, as the engine does.
#pragma once

#include <deque>
#include <list>
#include <memory>
#include <string>

#include "scripted.hpp"

namespace assize::scripted {

inline std::size_t case_of(const Request& request) { return std::stoul(request.reply_schema); }

inline Task<CallResult> ask(Lane& lane, std::size_t number, bool has_fallback = false) {
  Request request{.messages = {{.content = std::string(2000, 'x')}}, .reply_schema = std::to_string(number)};
  Lane::Call call(lane, request, number, has_fallback);
  co_return co_await call;
}

struct Feed {
  Feed(Time& time, Script script, Lane::Options options = {})
      : provider(new Provider(time, std::move(script))),
        lane(std::move(options), std::unique_ptr<Transport>(provider), time, budget, secrets, observer) {}

  // The cases that got no reply.
  std::vector<std::size_t> lost() const {
    std::vector<std::size_t> numbers;
    for (const auto& [number, result] : results) {
      if (std::holds_alternative<Unscored>(result)) numbers.push_back(number);
    }
    return numbers;
  }
  std::size_t tries(std::size_t number) const { return std::ranges::count(provider->asked, number, case_of); }
  const Unscored& unscored(std::size_t number) const { return std::get<Unscored>(results.at(number)); }

  Budget budget;
  Secrets secrets;
  Observer observer;
  Provider* provider;  // the lane owns it
  Lane lane;
  bool has_fallback = false;
  std::size_t started = 0;
  std::map<std::size_t, Task<CallResult>> open;
  std::map<std::size_t, CallResult> results;
  Seconds ended = 0;
  std::map<LaneWait::Cause, LaneWait> waits;  // the last of each kind
};

// Goes on until each feed has finished `cases` in all.
inline void run(Time& time, const std::vector<Feed*>& feeds, std::size_t cases) {
  std::vector<Lane*> lanes;
  lanes.reserve(feeds.size());
  for (Feed* feed : feeds) lanes.push_back(&feed->lane);
  while (std::ranges::any_of(feeds, [&](Feed* feed) { return feed->results.size() < cases; })) {
    bool at_once = false;
    for (Feed* feed : feeds) {
      while (feed->started < cases && feed->lane.has_room() &&
             feed->open.size() < 4 * feed->lane.concurrency()) {
        const std::size_t number = feed->started++;
        at_once |=
            feed->open.emplace(number, ask(feed->lane, number, feed->has_fallback)).first->second.done();
      }
    }
    Lane::turn(lanes, at_once ? 0 : 5);
    for (Feed* feed : feeds) {
      if (const auto wait = feed->lane.wait()) feed->waits[wait->cause] = *wait;
      for (auto entry = feed->open.begin(); entry != feed->open.end();) {
        if (!entry->second.done()) {
          ++entry;
          continue;
        }
        feed->results.emplace(entry->first, entry->second.take());
        feed->ended = time.elapsed();
        entry = feed->open.erase(entry);
      }
    }
  }
}

}  // namespace assize::scripted
