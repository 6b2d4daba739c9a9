// A dataset of pairs, made from several candidates' outputs for the same inputs.
#pragma once

#include <assize/json.hpp>
#include <functional>
#include <string>
#include <vector>

#include "analysis/observations.hpp"
#include "project/dataset.hpp"
#include "support/spool.hpp"

namespace assize {

struct PairingSummary {
  struct Candidate {
    std::string name;
    std::size_t as_a = 0;
    std::size_t as_b = 0;
    std::size_t pool = 0;  // equal for those that meet, directly or through others
  };
  std::vector<Candidate> candidates;
  std::size_t inputs = 0;
  std::size_t pairs = 0;
  std::size_t every_pair = 0;  // how many there would be if all met on each input
  std::size_t differing = 0;  // pairs that lack a text, such as a context, since their two cases differ in it
  std::size_t without_input = 0;  // those of them that lack the whole input

  // Cases that are in no pair.
  std::size_t withheld = 0;
  std::size_t no_output = 0;
  std::size_t no_input = 0;
  std::size_t alone = 0;
};

class Pairing {
 public:
  explicit Pairing(bool by_id) : by_id_(by_id) {}  // outputs then match by their ids, and not by their inputs

  // `candidate` is what wrote those of the file's outputs that name no model.
  void begin_file(std::string path, std::string candidate) {
    path_ = std::move(path);
    files_.push_back(std::move(candidate));
  }
  void add(const CaseEntry& entry);  // throws SetupError for a pair

  // Each output meets up to twice `reach` others.
  PairingSummary write(std::size_t reach, const std::function<void(const json::Value&)>& write_row) &&;

 private:
  struct Output {
    Spool::Offset entry;
    std::string group;
  };

  void name_candidates();
  std::vector<std::string> group_names(std::span<const std::uint32_t> questions) const;
  std::vector<std::vector<std::uint32_t>> rounds_of(std::span<const std::uint32_t> outputs) const;
  void add_cells(json::Object& row, std::uint32_t a, std::uint32_t b);

  bool by_id_;
  std::string path_;                // of the current file
  std::vector<std::string> files_;  // their candidates
  CandidateNames names_;            // the models, until the candidates are named
  Spool entries_;
  std::vector<Output> outputs_;
  std::vector<Posed> posed_;
  PairingSummary summary_;
};

}  // namespace assize
