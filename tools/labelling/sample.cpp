#include "labelling/sample.hpp"

#include <fmt/core.h>

#include "analysis/lowest.hpp"
#include "reports/xlsx.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace assize {

DrawnSample draw_sample(const Dataset& dataset, std::size_t size) {
  DrawnSample drawn{{.seed = random_hex(draw_seed_digits / 2),
                     .dataset = dataset.facts().digest.substr(0, draw_dataset_digits)}};
  Lowest<std::pair<std::uint64_t, std::size_t>, std::size_t> lowest(size);
  for (std::size_t position = 0; position < dataset.size(); ++position) {
    const CaseFacts subject = dataset.facts_of(position);
    if (subject.withheld) {
      ++drawn.withheld;
    } else if (subject.no_output) {
      ++drawn.no_output;
    } else {
      lowest.offer({drawn.draw.rank(subject.id), position}, [&] { return position; });
    }
  }
  drawn.positions = lowest.items();
  drawn.draw.size = drawn.positions.size();
  return drawn;
}

// Every case counts, drawn or not. Otherwise people would draw until the long ones were left out.
void refuse_texts_beyond_a_cell(const Dataset& dataset) {
  for (std::size_t position = 0; position < dataset.size(); ++position) {
    const Case subject = dataset.at(position);
    if (!subject.text) continue;
    for (const auto& [name, field] : *subject.text) {
      if (fits_a_cell(field.text)) continue;
      throw SetupError(
          dataset.place(position),
          fmt::format("this case's `{}` is over a cell's limit of {} characters, so a spreadsheet would "
                      "cut it. Draw into a .html page or a .jsonl file instead.",
                      name_of(name), with_commas(max_cell_characters)));
    }
  }
}

// An audit is a whole draw, so a case stays in the file even where a metric's `where` leaves it out.
CaseToLabel to_label(Case subject, std::span<const LabelColumn> labels) {
  CaseToLabel asked{std::move(subject), {}};
  for (const LabelColumn& label : labels) {
    if (label.metric && !matches(label.metric->where, asked.subject.facts))
      asked.skip_for.push_back(label.metric->name);
  }
  return asked;
}

}  // namespace assize
