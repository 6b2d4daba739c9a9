#include "worker/loaded_plugin.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <algorithm>
#include <boost/dll/shared_library.hpp>
#include <cstddef>
#include <cstring>
#include <span>

#include "lanes/clock.hpp"
#include "support/files.hpp"
#include "worker/fibers.hpp"
#include "worker/serve.hpp"

namespace assize {
namespace {

// A table of whatever size its author knew, with the rest zero.
template <class Table>
Table widened(const Table& table) {
  Table whole{};
  std::memcpy(&whole, &table, std::min<std::size_t>(table.size, sizeof whole));
  return whole;
}

assize_text text(const std::string& owned) { return {owned.data(), owned.size()}; }
assize_field field(const BareCase::Field& owned) { return {owned.kind, text(owned.content)}; }
std::string copy(const char* borrowed) { return borrowed ? borrowed : ""; }
std::string copy(assize_text borrowed, std::size_t most) {
  return borrowed.data ? std::string(borrowed.data, std::min(borrowed.size, most)) : "";
}

const assize_plugin& load_entry(const fs::path& file) {
  namespace mode = boost::dll::load_mode;
  // Never unloaded: a vendor's SDK may leave threads running.
  constexpr auto keep_loaded = static_cast<mode::type>(RTLD_NODELETE);
  boost::dll::shared_library library;
  std::error_code error;
  library.load(file, mode::rtld_now | keep_loaded, error);
  if (error) throw PluginError("it cannot be loaded: " + copy(::dlerror()));
  if (!library.has("assize_plugin_entry")) {
    throw PluginError("it is not an Assize plugin: it exports no assize_plugin_entry");
  }
  return library.get<const assize_plugin>("assize_plugin_entry");
}

// A later flag may guard a secret or a gate, as two of today's do, so none is passed over.
[[noreturn]] void refuse_unknown(std::string_view what) {
  throw PluginError(fmt::format("{} that this Assize does not know: upgrade Assize", what));
}

struct Opening : assize_opening {
  mutable Declined declined{.reason = no_reason_given};
};

struct Call : assize_call {
  Seconds deadline;
  const std::atomic<bool>& is_cancelled;
  mutable Answer result{};
  mutable int answers = 0;
  mutable std::vector<std::string> secrets{}, adaptations{};
  mutable std::string scoring_adaptation{};

  static const Call& of(const assize_call* call) { return *static_cast<const Call*>(call); }
};

void take_answer(const assize_call* call, const assize_answer* given) {
  const assize_answer answer = widened(*given);
  if (given->size == 0) return;  // taken as zeros, it would pass for an empty reply
  ++Call::of(call).answers;
  Call::of(call).result = {
      0,
      answer.outcome,
      answer.hint,
      copy(answer.text, ASSIZE_MAX_REPLY_BYTES + 1),
      copy(answer.served_model, 1024),
      answer.wait_seconds,
      {answer.input_tokens, answer.cached_tokens, answer.output_tokens, answer.cache_write_tokens},
      answer.output_cap};
}

void take_secret(const assize_call* call, assize_text secret) {
  Call::of(call).secrets.push_back(copy(secret, 65536));
}

void take_adaptation(const assize_call* call, assize_text change, bool can_change_scores) {
  const std::string& text = Call::of(call).adaptations.emplace_back(copy(change, 200));
  std::string& scoring = Call::of(call).scoring_adaptation;
  if (can_change_scores) scoring.append(scoring.empty() ? "" : ", ").append(text);
}

Answer result_of(const Call& call) {
  constexpr Seconds leeway = 0.25;
  if (call.answers != 1) return {.text = fmt::format("the plugin answered {} times, not once", call.answers)};
  if (call.result.text.size() > ASSIZE_MAX_REPLY_BYTES)
    return {.text = "the reply is over the limit of 8 MB"};
  if (call.result.outcome == ASSIZE_REPLIED && now() > call.deadline + leeway)
    return {.outcome = ASSIZE_TIMED_OUT};
  return std::move(call.result);
}

}  // namespace

LoadedPlugin::LoadedPlugin(const fs::path& file) {
  const assize_plugin& entry = load_entry(file);
  if (entry.abi_version != ASSIZE_ABI_VERSION) {
    throw PluginError(
        fmt::format("it was built for plugin ABI version {}, and this Assize speaks version {}: {}",
                    entry.abi_version, ASSIZE_ABI_VERSION,
                    entry.abi_version > ASSIZE_ABI_VERSION ? "upgrade Assize"
                                                           : "rebuild the plugin against this Assize"));
  }
  entry_ = widened(entry);
  if (!entry_.name || !entry_.open || !entry_.judge || !entry_.close) {
    throw PluginError("its entry table lacks one of size, name, open, judge and close");
  }
  if (entry_.flags >= 2 * ASSIZE_SYNTHETIC) refuse_unknown("it has a flag");
  if ((entry_.flags & (ASSIZE_WANTS_MESSAGES | ASSIZE_WANTS_CASE)) == 0) {
    throw PluginError("its flags have neither ASSIZE_WANTS_MESSAGES nor ASSIZE_WANTS_CASE");
  }
}

LoadedPlugin::~LoadedPlugin() {
  if (judge_) entry_.close(judge_);
}

PluginDescription LoadedPlugin::describe() const {
  PluginDescription description{copy(entry_.name), copy(entry_.version), copy(entry_.summary),
                                entry_.revision,   entry_.flags,         entry_.max_concurrency};
  for (const assize_setting& setting : std::span(entry_.settings, entry_.setting_count)) {
    if (setting.type > ASSIZE_SETTING_TABLE || setting.flags >= 2 * ASSIZE_NAMES_SECRETS) {
      refuse_unknown(fmt::format("its setting {} has a type or a flag", copy(setting.name)));
    }
    description.settings.push_back({copy(setting.name), setting.type, setting.flags, copy(setting.summary)});
  }
  return description;
}

Opened LoadedPlugin::open(const std::vector<SettingValue>& settings) {
  std::vector<std::vector<assize_text>> items(settings.size());
  std::vector<assize_value> values;
  for (std::size_t i = 0; i < settings.size(); ++i) {
    for (const std::string& item : settings[i].items) items[i].push_back(text(item));
    values.push_back({settings[i].name.c_str(), items[i].data(), items[i].size()});
  }
  const auto decline = [](const assize_opening* opening, std::uint32_t kind, const char* setting,
                          const char* why) {
    static_cast<const Opening*>(opening)->declined = {kind == ASSIZE_BAD_SETTING, copy(setting), copy(why)};
  };
  const auto no_extension = [](const char*) -> const void* { return nullptr; };
  const Opening opening{{sizeof(assize_opening), values.data(), values.size(), decline, no_extension}};
  judge_ = entry_.open(&opening);
  return judge_ ? Opened() : opening.declined;
}

Answer LoadedPlugin::judge(const Request& request, const std::atomic<bool>& cancelled) const {
  return call(request, cancelled, entry_.judge);
}

Answer LoadedPlugin::call(const Request& request, const std::atomic<bool>& cancelled,
                          const Function& function) const {
  std::vector<assize_message> messages;
  messages.reserve(request.messages.size());
  for (const Message& message : request.messages) messages.push_back({message.role, text(message.content)});

  std::vector<assize_criterion> criteria;
  assize_case subject{};
  if (const auto& bare = request.subject) {
    for (const auto& criterion : bare->criteria) {
      criteria.push_back({text(criterion.name), criterion.lowest, criterion.highest});
    }
    subject = {sizeof subject,       text(bare->id),      text(bare->metric),    text(bare->rubric),
               field(bare->input),   field(bare->output), field(bare->output_b), field(bare->reference),
               field(bare->context), criteria.data(),     criteria.size(),       field(bare->case_criteria),
               field(bare->tags),    text(bare->grader),  text(bare->of),        text(bare->against)};
  }

  const Call call{
      {.size = sizeof(assize_call),
       .messages = messages.data(),
       .message_count = messages.size(),
       .reply_schema = text(request.reply_schema),
       .subject = request.subject ? &subject : nullptr,
       .seconds_left = [](const assize_call* self) { return std::max(0.0, Call::of(self).deadline - now()); },
       .cancelled = [](const assize_call* self) { return Call::of(self).is_cancelled.load(); },
       .answer = take_answer,
       .sample = request.sample,
       .case_number = request.case_number,
       .keep_secret = take_secret,
       .report_adaptation = take_adaptation,
       .wait = [](const assize_call*, pollfd* watched, std::size_t count,
                  double seconds) { return wait_for({watched, count}, seconds); }},
      now() + request.timeout_seconds,
      cancelled};
  function(judge_, &call);
  Answer answer = result_of(call);
  answer.id = request.id;
  answer.times_given = call.answers;
  answer.secrets = std::move(call.secrets);
  answer.adaptations = std::move(call.adaptations);
  answer.scoring_adaptation = std::move(call.scoring_adaptation);
  return answer;
}

}  // namespace assize
