// A header-only C++17 wrapper of batch.h, whose comments are the contract. The plugin's class gains
// `AcmeBatches& batches()`, and is exported with ASSIZE_PLUGIN_WITH_BATCHES(Acme):
//
//   struct AcmeBatches {
//     static constexpr assize::plugin::BatchTerms terms{50'000, 200'000'000, 0.5};
//     std::string write(const Call&, std::string_view name);  // gives the entry
//     std::string submit(const Call&, const Batch&);          // gives the id
//     std::string poll(const Call&, const Batch&);            // likewise
//     void fetch(const Call&, const Batch&);
//     void discard(const Call&, const Batch&);
//     Answer read(const Call&, std::string_view result);
//   };
#pragma once

#include <assize/batch.h>

#include <assize/plugin.hpp>

namespace assize::plugin {

struct BatchTerms {
  uint64_t most_entries;
  uint64_t most_bytes;
  double price_share;
};

// Thrown by any of the functions above, to answer with a failure and its hint.
struct BatchFailure : std::runtime_error {
  explicit BatchFailure(Answer failure, long http_status = 0)
      : std::runtime_error(failure.text), answer(std::move(failure)), status(http_status) {}

  Answer answer;
  long status;  // 0 when no response came
};

class Batch {
 public:
  explicit Batch(const assize_batch& batch) : batch_(batch) {}

  std::string label() const { return std::string(view(batch_.label)); }
  std::string id() const { return std::string(view(batch_.id)); }
  uint64_t count() const { return batch_.count; }
  int64_t created_at() const { return batch_.created_at; }
  int entries() const { return batch_.entries; }
  uint64_t entry_bytes() const { return batch_.entry_bytes; }

  void report(assize_batch_state state, uint64_t done = 0) const { batch_.report(&batch_, state, done); }
  void deliver(std::string_view name, std::string_view result) const {
    batch_.deliver(&batch_, {name.data(), name.size()}, {result.data(), result.size()});
  }

 private:
  const assize_batch& batch_;
};

namespace detail {

inline std::string_view wrapped(assize_text text) { return view(text); }
inline Batch wrapped(const assize_batch* batch) { return Batch(*batch); }

template <class Judge, auto method, class Argument>
void batch_step(void* instance, const assize_call* call, Argument argument) noexcept {
  const auto run = [&] {
    return (static_cast<Judge*>(instance)->batches().*method)(Call(*call), wrapped(argument));
  };
  try {
    if constexpr (std::is_void_v<decltype(run())>) {
      run();
      deliver(call, Answer::replied({}));
    } else if constexpr (std::is_same_v<decltype(run()), Answer>) {
      deliver(call, run());
    } else {
      deliver(call, Answer::replied(run()));
    }
  } catch (const BatchFailure& failure) {
    deliver(call, failure.answer);
  } catch (const std::exception& error) {
    deliver(call, Answer::failed(error.what()));
  } catch (...) {
    deliver(call, Answer::failed(foreign_exception));
  }
}

template <class Judge>
const void* batch_extension(const char* name) noexcept {
  using Batches = std::remove_reference_t<decltype(std::declval<Judge&>().batches())>;
  static constexpr assize_batching table{sizeof(assize_batching),
                                         Batches::terms.most_entries,
                                         Batches::terms.most_bytes,
                                         Batches::terms.price_share,
                                         batch_step<Judge, &Batches::write, assize_text>,
                                         batch_step<Judge, &Batches::submit, const assize_batch*>,
                                         batch_step<Judge, &Batches::poll, const assize_batch*>,
                                         batch_step<Judge, &Batches::fetch, const assize_batch*>,
                                         batch_step<Judge, &Batches::discard, const assize_batch*>,
                                         batch_step<Judge, &Batches::read, assize_text>};
  return std::string_view(name) == ASSIZE_BATCH_EXTENSION ? &table : extension<Judge>(name);
}

template <class Judge>
constexpr assize_plugin entry_with_batches() {
  assize_plugin table = entry<Judge>();
  table.extension = batch_extension<Judge>;
  return table;
}

}  // namespace detail
}  // namespace assize::plugin

// In place of ASSIZE_PLUGIN.
#define ASSIZE_PLUGIN_WITH_BATCHES(Judge) \
  extern "C" const assize_plugin assize_plugin_entry = assize::plugin::detail::entry_with_batches<Judge>();
