#include "grading/judge.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "support/text.hpp"

namespace assize {
namespace {

Lane::Options lane_options(const JudgeConfig& config, const PluginDescription& plugin, Observer& observer) {
  const std::size_t wanted =
      std::min<std::size_t>(config.concurrency, plugin.max_concurrency ? plugin.max_concurrency : SIZE_MAX);
  if (plugin.room.calls < wanted) {
    observer.notice(Observer::Level::warning,
                    fmt::format("{}: making {} calls at once, not {}. Raise the limit on {} for more.",
                                config.name, plugin.room.calls, wanted, plugin.room.limit));
  }
  return {.name = config.name,
          .timeout = config.timeout_seconds,
          .max_retries = config.max_retries,
          .concurrency = std::min<std::size_t>(wanted, plugin.room.calls),
          .limits = {config.requests_per_minute, config.tokens_per_minute},
          .warm_up = plugin.has(ASSIZE_WANTS_MESSAGES) && !plugin.has(ASSIZE_SYNTHETIC),
          .prices = config.prices};
}

}  // namespace

Judge::Judge(const JudgeConfig& config, const fs::path& project_root, const LoadAdapter& load, Clock& clock,
             Budget& budget, Secrets& secrets, Observer& observer)
    : config_(config),
      facts_{.name = config.name, .adapter = config.adapter, .cost = at_full_price(0, {}).cost} {
  try {
    Adapter adapter = load(config, secrets);
    plugin_ = adapter.plugin;
    facts_.plugin = adapter.file;
    facts_.synthetic = plugin_->has(ASSIZE_SYNTHETIC);
    identity_ = identify(config, adapter, project_root);
    adapter.open();
    lane_ = std::make_unique<Lane>(lane_options(config, *plugin_, observer), std::move(adapter.transport),
                                   clock, budget, secrets, observer);
  } catch (const PluginError& error) {
    facts_.status = LaneStatus::skipped;
    facts_.reason = secrets.redact(repaired_utf8(error.what()));
  }
}

Bill Judge::at_full_price(std::size_t calls, const Usage& usage) const {
  return {calls, usage, config_.prices ? std::optional(cost_of(usage, *config_.prices)) : std::nullopt};
}

LaneFacts Judge::facts() const {
  LaneFacts facts = facts_;
  if (lane_) facts.add_counts_of(lane_->counts());
  if (lane_ && lane_->stop_reason()) {
    facts.status = LaneStatus::stopped;
    facts.reason = *lane_->stop_reason();
  }
  return facts;
}

}  // namespace assize
