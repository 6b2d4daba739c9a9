// Imports a text, and shows the cases in a form that one CHECK can compare.
#pragma once

#include "both_readings.hpp"
#include "import/import.hpp"
#include "import/table.hpp"
#include "support/text.hpp"

namespace import_test {

using namespace assize;

inline const DatasetConfig open_data{.policy = DataPolicy::permitted};

inline DatasetConfig mapped(ColumnMap columns) {
  return {.policy = DataPolicy::permitted, .columns = std::move(columns)};
}

inline BothReadings read(const std::string& name, std::string_view content,
                         const DatasetConfig& config = open_data, std::size_t piece_bytes = 4096) {
  return read_both_ways(name, std::string(content), config, piece_bytes);
}

// Such as "a|question|reply; b|-|other", with further fields where there are any, and * before structure.
inline std::string shown(const Dataset& dataset) {
  const auto show = [](const Field* field) {
    return !field ? "-" : (field->structured ? "*" : "") + field->text;
  };
  std::vector<std::string> cases;
  for (std::size_t i = 0; i < dataset.size(); ++i) {
    const Case subject = dataset.at(i);
    const CaseText& text = subject.text.value();
    cases.push_back(subject.facts.id + "|" + show(text.find(FieldName::input)) + "|" +
                    show(text.find(FieldName::output)));
    if (text.find(FieldName::output_b)) cases.back() += "|b=" + show(text.find(FieldName::output_b));
    if (text.find(FieldName::reference))
      cases.back() += "|reference=" + show(text.find(FieldName::reference));
    if (text.find(FieldName::context)) cases.back() += "|context=" + show(text.find(FieldName::context));
  }
  return join(cases, "; ");
}

}  // namespace import_test
