// A random draw of cases, which people label for a study or an audit.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "project/dataset.hpp"
#include "project/draw.hpp"
#include "reports/labelling_sheet.hpp"

namespace assize {

struct DrawnSample {
  Draw draw;
  std::vector<std::size_t> positions;  // by rank
  std::size_t withheld = 0;
  std::size_t no_output = 0;
  std::size_t known = 0;  // drawn, with every label filled in
};

// Up to `size` cases, with a new seed.
DrawnSample draw_sample(const Dataset& dataset, std::size_t size);

// Throws SetupError if any case, drawn or not, has a text that is too long for a spreadsheet's cell.
void refuse_texts_beyond_a_cell(const Dataset& dataset);

CaseToLabel to_label(Case subject, std::span<const LabelColumn> labels);

}  // namespace assize
