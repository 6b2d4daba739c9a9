#pragma once

#include "fuzz.hpp"
#include "import/import.hpp"

namespace assize {

// The dataset's digest, or nothing for a file that is refused.
inline std::string checked_import(const char* name, const Pieces& content, const DatasetConfig& config) try {
  Observer silent;
  const Dataset dataset = import_cases(name, content, config, silent).dataset;
  promise(dataset.size() > 0, "a dataset has cases");
  for (std::size_t position = 0; position < dataset.size(); ++position) {
    const Case subject = dataset.at(position);
    promise(!subject.facts.id.empty() && json::is_utf8(subject.facts.id), "an id is UTF-8 text");
    promise(subject.text.has_value() == subject.facts.has_text(), "only a case that can be sent has text");
    promise(!subject.text || json::is_utf8(subject.text->output().text), "an output is UTF-8");
    promise(subject.facts.group.value_or(0) <= position, "a group is named by its first case");
  }
  return dataset.facts().digest;
} catch (const SetupError&) {
  return "";
}

}  // namespace assize
