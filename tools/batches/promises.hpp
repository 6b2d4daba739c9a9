// What the next round may take of a budget. No cost is known until a batch ends, and by then all is spent.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "grading/judges.hpp"

namespace assize {

struct Outlay {
  double calls = 0;
  double cost = 0;
};

class Promises {
 public:
  // A request on the round's list. `prompt` is its estimated_tokens.
  void add(Judge& judge, const std::string& metric, double prompt, double price_share, bool is_ordered);

  // Requests that a listed one may lead to in a later round, so that its case can be finished.
  void foresee(Judge& judge, double requests, double prompt, double price_share);

  void count_reply(Judge& judge, const std::string& metric, double prompt);
  Outlay total() const;
  void clear();  // of all but what the replies have shown

 private:
  struct Requests {
    double count = 0;
    double prompts = 0;
    double price_share = 1;
    double replies = 0;           // to the like of them, in this command
    double longest_answered = 0;  // prompt
    double far_longer = 0;        // how many have a prompt that is much longer than that
  };

  std::map<std::pair<Judge*, std::string>, Requests> listed_;
  std::map<Judge*, Requests> foreseen_;
  double calls_ = 0;
};

// The judges of a panel or cascade that are asked only once this one has answered, each with the most
// requests that it gets for one of this judge's.
std::vector<std::pair<Judge*, double>> judges_after(const Judge& judge, const std::string& metric,
                                                    Judges& judges);

}  // namespace assize
