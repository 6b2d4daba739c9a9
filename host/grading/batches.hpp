// Where requests wait for a provider's batch API. Like a plugin, it only carries: the asker reads, repairs
// and stores its replies as it does a lane's.
#pragma once

#include <span>
#include <variant>

#include "grading/question.hpp"

namespace assize {

// A case whose request must wait is dropped, and is graded again after a round. So `route` gives the same
// delivery for a request each time that it is asked.
class Batches {
 public:
  // One request, which the key and the rejected replies identify.
  struct Query {
    const Question& question;
    const ShownCase& shown;
    const Digest& key;
    std::span<const std::string> rejected;
    Request& request;
  };

  struct Delivery {
    CallResult result;
    Bill bill;
    bool shared = false;  // another case has paid the bill
  };
  struct Live {};   // call the judge now, and `keep` what it says
  struct Later {};  // the next round sees to it
  using Route = std::variant<Live, Later, Delivery>;

  virtual ~Batches() = default;
  virtual void start_collection() = 0;
  virtual bool has_delivery(const Digest& key) = 0;  // for the question's first request
  virtual Route route(const Query& query) = 0;
  virtual void keep(const Query& query, const Delivery& delivery) = 0;
  virtual bool affords(double calls, double cost) const = 0;  // beside the cases that wait for a round

  // Submits the requests that wait, and collects the results. It returns early if the observer wants to stop.
  virtual void run_round() = 0;
};

}  // namespace assize
