#pragma once

#include <coroutine>
#include <map>
#include <optional>
#include <unordered_set>
#include <vector>

#include "grading/batches.hpp"
#include "grading/judges.hpp"
#include "grading/question.hpp"
#include "lanes/task.hpp"
#include "records/store.hpp"

namespace assize {

// Answers questions from the store or through a judge's lane, and has unreadable replies repaired. With a
// store, equal questions share one call.
class Asker {
 public:
  enum class Stored { reuse, replace };

  explicit Asker(Judges& judges) : judges_(judges) {}
  Asker(Judges& judges, const fs::path& store, Stored stored)
      : judges_(judges), store_(std::in_place, store, judges.observer()), reuses_(stored == Stored::reuse) {}

  // The judge must have a lane. The task may be dropped at any time, but before the asker.
  Task<Grade> ask(const Question& question, ShownCase shown);

  // What the store holds. The judge must have a plugin.
  std::optional<Transcript> recall(const Question& question, const ShownCase& shown);

  // Waits up to `longest` for answers, lets the tasks that have one go on, and commits now and then.
  void turn(Seconds longest);
  void commit();

  Judges& judges() const { return judges_; }

  // Without them, every call is live.
  void use(Batches* batches) { batches_ = batches; }
  Batches* batches() const { return batches_; }

 private:
  struct Claim;
  struct Waiter;

  std::optional<Grade> reuse(const Digest& key, const Question& question, const ShownCase& shown);
  Task<Grade> call(const Question& question, ShownCase shown, Digest key);
  Task<Batches::Delivery> send(const Batches::Query& query, Account& account);
  Seconds commit_when_due();

  Judges& judges_;
  Batches* batches_ = nullptr;
  std::optional<Store> store_;
  bool reuses_ = false;
  Seconds last_commit_ = 0;

  // By the start of the key.
  std::unordered_set<std::uint64_t> being_asked_;
  std::multimap<std::uint64_t, std::coroutine_handle<>> waiting_;
  std::vector<std::uint64_t> released_;  // no longer being asked, and waited for
};

}  // namespace assize
