// Whether a file's cases have what a rubric or a check needs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "import/import.hpp"

namespace assize {

// The cases that would be sent to a judge without `field`.
struct MissingField {
  FieldName field = FieldName::input;
  std::size_t first = 0;  // a position
  std::size_t cases = 0;
  bool everywhere = false;

  std::string sentence() const;  // "2 cases have no `context`"
};

using CaseFilter = std::function<bool(std::size_t position)>;

// For the first of the rubric's needs that some case does not meet. With a filter, only its cases count.
std::optional<MissingField> find_missing_field(const Dataset& dataset, const Rubric& rubric,
                                               const CaseFilter& judged = {});

// Throws a SetupError that names the field, and the columns that might hold it.
void require_needs(const Imported& file, std::span<const MetricConfig> metrics,
                   const CaseFilter& judged = {});

}  // namespace assize
