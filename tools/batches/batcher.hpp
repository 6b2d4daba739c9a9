#pragma once

#include <deque>

#include "batches/courier.hpp"
#include "batches/promises.hpp"
#include "batches/worklist.hpp"
#include "grading/batches.hpp"
#include "grading/judges.hpp"
#include "support/spool.hpp"

namespace assize {

// Routes a command's requests through providers' batches.
class Batcher : public Batches {
 public:
  enum class Collections { share_replies, repeat };  // a study's runs each need replies of their own

  struct Options {
    fs::path store;
    bool submits = false;           // otherwise it only collects what an earlier command ordered
    std::vector<std::string> live;  // judges that never wait for a batch
    Collections collections = Collections::share_replies;
    std::vector<std::string> forgotten;  // ids of batches that are given up
  };

  // No call may have been made yet.
  Batcher(Judges& judges, Options options);
  Batcher(const Batcher&) = delete;
  ~Batcher() override;  // says which batches go on

  // Once the command's results are safe. Until then, it would get the same replies if it were started again.
  // It also reports the results that came and were not needed.
  void forget_used_replies();

  void start_collection() override { ++collections_; }
  bool has_delivery(const Digest& key) override;
  Route route(const Query& query) override;
  void keep(const Query& query, const Delivery& delivery) override;
  bool affords(double calls, double cost) const override;
  void run_round() override;

 private:
  // A batch shows that the server refuses a parameter or a schema only when it ends, so a live call goes
  // first.
  struct Learning {
    bool has_reply = false;
    std::size_t calls = 0;
    Ticket out;

    bool is_over() const {
      return has_reply || calls >= 3;
    }  // the first cases may fail for their own reasons
  };

  // A judge, as far as batches go.
  struct Desk {
    Courier courier;
    bool is_live;
    std::map<std::string, Learning> learning;  // by metric
  };

  // A request on the next round's list.
  struct Listed {
    std::size_t desk = 0;
    Ticket ticket;
    bool is_repair = false;
    Request request;

    static void fields(auto& self, auto& visit) {
      visit(self.desk, self.ticket, self.is_repair, self.request, self.request.metric);
    }
  };

  Ticket ticket_of(const Digest& key, std::span<const std::string> rejected) const;
  std::size_t desk_of(Judge& judge);
  bool goes_live(Learning& learning, const Ticket& ticket);

  // In leftovers.cpp.
  void forget_batch(const std::string& id);
  void tidy(const NotedBatch& batch);
  void report_unused(Courier& courier, const NotedBatch& batch);
  void report_open_batches();

  // In round.cpp.
  void each_listed(const std::function<void(const Listed&, Courier&)>& visit);
  void submit_listed();
  void await_batches();
  void read_results();
  bool settle(const Listed& listed, Answer answer);

  Judges& judges_;
  Observer& observer_;
  const Options options_;
  const std::optional<double> whole_budget_;
  bool starts_cases_ = true;  // until too little of the budget is left
  Promises promises_;
  Ledger ledger_;
  Worklist worklist_;
  std::deque<Desk> desks_;
  std::size_t collections_ = 0;
  std::size_t round_ = 1;
  Spool list_;
  std::size_t listed_ = 0;
};

}  // namespace assize
