// The cases whose full text is available: a dataset's, or those that run folders keep for a review.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "core/review.hpp"
#include "project/dataset.hpp"
#include "records/run_folder.hpp"
#include "reports/case_texts.hpp"

namespace assize {

// It needs no seal: a case counts only when its text has the key that the sealed evidence gives.
inline constexpr std::string_view reviewable_file = "reviewable.jsonl";

using EachCase = std::function<void(const std::function<void(const CaseFacts&)>&)>;

class WholeCases {
 public:
  explicit WholeCases(const Dataset& dataset) : dataset_(&dataset) {}
  WholeCases(std::span<const RunFolder> folders, DataPolicy policy);

  // `each` then also visits those of the run's cases whose text is whole and unedited in `texts`.
  void add_texts(EachCase each_case, TextSource texts);

  std::optional<Case> find(const DrawnCase& drawn) const;  // none for a case without text
  void each(const std::function<void(const Case&)>& visit) const;

  // The `sample` cell of the cases that a folder keeps. Empty when it keeps none.
  const std::string& mark() const { return mark_; }

 private:
  std::string mark_;
  const Dataset* dataset_ = nullptr;
  std::unordered_map<std::uint64_t, Case> kept_;  // by text_key
  EachCase each_case_;
  TextSource texts_;
};

}  // namespace assize
