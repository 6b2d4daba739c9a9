// A header-only C++17 wrapper of plugin.h, whose comments are the contract. A plugin is one class:
//
//   struct Acme {
//     static constexpr assize::plugin::About about{"acme", "1.0", "Acme's judge", 1, ASSIZE_WANTS_CASE};
//     static constexpr assize_setting settings[] = {...};         // optional
//     static constexpr bool cooperative = true;                   // optional; see plugin.h
//     explicit Acme(const assize::plugin::Settings&);             // may throw, to decline
//     assize::plugin::Answer judge(const assize::plugin::Call&);  // on many threads at once
//   };
//   ASSIZE_PLUGIN(Acme)
#pragma once

#include <assize/plugin.h>
#include <poll.h>

#include <charconv>
#include <cmath>
#include <exception>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace assize::plugin {

inline std::string_view view(assize_text text) { return {text.data, text.size}; }

struct About {
  const char* name;
  const char* version;
  const char* summary;
  uint32_t revision;
  uint32_t flags;
  uint32_t max_concurrency = 0;
};

// Skips the lane. So does any other exception from a constructor but BadSetting.
struct MissingPrerequisite : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Ends the run with a setup error at the setting's line. `name` must be a string literal.
struct BadSetting : std::runtime_error {
  BadSetting(const char* name, const std::string& reason) : std::runtime_error(reason), setting(name) {}
  const char* setting;
};

// The settings that the user gave. The host has checked their types.
class Settings {
 public:
  explicit Settings(const assize_opening& opening) : opening_(opening) {}

  std::vector<std::string> list(std::string_view name) const {
    std::vector<std::string> items;
    for (size_t i = 0; i < opening_.value_count; ++i) {
      const assize_value& value = opening_.values[i];
      if (value.name != name) continue;
      for (size_t item = 0; item < value.item_count; ++item) items.emplace_back(view(value.items[item]));
    }
    return items;
  }

  // A text, or a table as JSON.
  std::optional<std::string> text(std::string_view name) const {
    std::vector<std::string> items = list(name);
    if (items.empty()) return std::nullopt;
    return std::move(items.front());
  }

  std::optional<double> number(std::string_view name) const {
    const std::optional<std::string> written = text(name);
    if (!written) return std::nullopt;
    double value = 0;
    std::from_chars(written->data(), written->data() + written->size(), value);
    return value;
  }

  std::optional<bool> boolean(std::string_view name) const {
    const std::optional<std::string> written = text(name);
    if (!written) return std::nullopt;
    return *written == "true";
  }

 private:
  const assize_opening& opening_;
};

class Call {
 public:
  struct Messages {
    const assize_message* first;
    size_t count;
    const assize_message* begin() const { return first; }
    const assize_message* end() const { return first + count; }
  };

  explicit Call(const assize_call& call) : call_(call) {}

  // With ASSIZE_WANTS_MESSAGES.
  Messages messages() const { return {call_.messages, call_.message_count}; }
  std::string_view reply_schema() const { return view(call_.reply_schema); }

  // With ASSIZE_WANTS_CASE.
  const assize_case& subject() const { return *call_.subject; }
  bool is_pair() const { return subject().output_b.kind != ASSIZE_FIELD_ABSENT; }

  // From 1 when several independent answers to this request are wanted; otherwise 0.
  uint32_t sample() const { return later(&assize_call::sample); }
  uint64_t case_number() const { return later(&assize_call::case_number); }

  void keep_secret(std::string_view secret) const {
    if (const auto keep = later(&assize_call::keep_secret)) keep(&call_, {secret.data(), secret.size()});
  }
  void report_adaptation(std::string_view change, bool can_change_scores) const {
    if (const auto report = later(&assize_call::report_adaptation))
      report(&call_, {change.data(), change.size()}, can_change_scores);
  }

  double seconds_left() const { return call_.seconds_left(&call_); }
  bool cancelled() const { return call_.cancelled(&call_); }

  int wait(pollfd* watched, size_t count, double seconds) const {
    if (const auto hosts = later(&assize_call::wait)) return hosts(&call_, watched, count, seconds);
    return ::poll(watched, count, static_cast<int>(std::ceil(std::fmax(seconds, 0) * 1000)));
  }
  void sleep(double seconds) const { wait(nullptr, 0, seconds); }

 private:
  // A field that an older host's table may not reach.
  template <class Field>
  Field later(Field assize_call::* field) const {
    const Field* at = &(call_.*field);
    const auto end = reinterpret_cast<const char*>(at + 1) - reinterpret_cast<const char*>(&call_);
    return static_cast<size_t>(end) <= call_.size ? *at : Field();
  }

  const assize_call& call_;
};

struct Answer {
  assize_outcome outcome = ASSIZE_FAILED;
  assize_hint hint = ASSIZE_FINAL;
  std::string text;
  std::string served_model{};
  double wait_seconds = 0;
  uint64_t input_tokens = 0;
  uint64_t cached_tokens = 0;
  uint64_t output_tokens = 0;
  uint64_t cache_write_tokens = 0;
  uint64_t output_cap = 0;

  static Answer replied(std::string reply) { return {ASSIZE_REPLIED, ASSIZE_FINAL, std::move(reply)}; }
  static Answer cut_off(std::string reply) { return {ASSIZE_CUT_OFF, ASSIZE_FINAL, std::move(reply)}; }
  static Answer refused(std::string reason) { return {ASSIZE_REFUSED, ASSIZE_FINAL, std::move(reason)}; }
  static Answer timed_out(assize_hint next = ASSIZE_FINAL) { return {ASSIZE_TIMED_OUT, next, {}}; }
  static Answer failed(std::string reason, assize_hint next = ASSIZE_FINAL) {
    return {ASSIZE_FAILED, next, std::move(reason)};
  }
};

namespace detail {

inline constexpr const char* foreign_exception = "the plugin threw something that is not a std::exception";

template <class Judge, class = void>
struct DeclaredSettings {
  static constexpr const assize_setting* first = nullptr;
  static constexpr size_t count = 0;
};

template <class Judge>
struct DeclaredSettings<Judge, std::void_t<decltype(Judge::settings)>> {
  static constexpr const assize_setting* first = std::data(Judge::settings);
  static constexpr size_t count = std::size(Judge::settings);
};

template <class Judge, class = void>
inline constexpr bool is_cooperative = false;

template <class Judge>
inline constexpr bool is_cooperative<Judge, std::void_t<decltype(Judge::cooperative)>> = Judge::cooperative;

template <class Judge>
const void* extension(const char* name) noexcept {
  return is_cooperative<Judge> && std::string_view(name) == ASSIZE_COOPERATIVE_EXTENSION ? "" : nullptr;
}

template <class Judge>
void* open(const assize_opening* opening) noexcept {
  try {
    if constexpr (std::is_constructible_v<Judge, const Settings&>) {
      return new Judge(Settings(*opening));
    } else {
      return new Judge();
    }
  } catch (const BadSetting& error) {
    opening->decline(opening, ASSIZE_BAD_SETTING, error.setting, error.what());
  } catch (const std::exception& error) {
    opening->decline(opening, ASSIZE_MISSING_PREREQUISITE, nullptr, error.what());
  } catch (...) {
    opening->decline(opening, ASSIZE_MISSING_PREREQUISITE, nullptr, foreign_exception);
  }
  return nullptr;
}

inline void deliver(const assize_call* call, const Answer& answer) {
  const assize_answer plain{sizeof(assize_answer),
                            answer.outcome,
                            answer.hint,
                            {answer.text.data(), answer.text.size()},
                            {answer.served_model.data(), answer.served_model.size()},
                            answer.wait_seconds,
                            answer.input_tokens,
                            answer.cached_tokens,
                            answer.output_tokens,
                            answer.cache_write_tokens,
                            answer.output_cap};
  call->answer(call, &plain);
}

template <class Judge>
void judge(void* instance, const assize_call* call) noexcept {
  try {
    deliver(call, static_cast<Judge*>(instance)->judge(Call(*call)));
  } catch (const std::exception& error) {
    deliver(call, Answer::failed(error.what()));
  } catch (...) {
    deliver(call, Answer::failed(foreign_exception));
  }
}

template <class Judge>
constexpr assize_plugin entry() {
  return {sizeof(assize_plugin),
          ASSIZE_ABI_VERSION,
          Judge::about.name,
          Judge::about.version,
          Judge::about.summary,
          Judge::about.revision,
          Judge::about.flags,
          Judge::about.max_concurrency,
          DeclaredSettings<Judge>::first,
          DeclaredSettings<Judge>::count,
          open<Judge>,
          judge<Judge>,
          [](void* instance) { delete static_cast<Judge*>(instance); },
          extension<Judge>};
}

}  // namespace detail
}  // namespace assize::plugin

// Exports the class as this library's plugin. Write it once, outside any namespace.
#define ASSIZE_PLUGIN(Judge) \
  extern "C" const assize_plugin assize_plugin_entry = assize::plugin::detail::entry<Judge>();
