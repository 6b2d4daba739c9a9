// Self-contained HTML pages, each rendered in the browser from one embedded JSON document.
#pragma once

#include <array>
#include <assize/json.hpp>
#include <string>

#include "reports/page_cases.hpp"
#include "support/files.hpp"

namespace assize {

enum class Page { run, study, comparison, trend, ranking, labelling };
constexpr auto names_of(Page) {
  return std::array{"run", "study", "comparison", "trend", "ranking", "labelling"};
}

std::string render_page(Page page, const json::Value& document);

// A page with a list of cases, which may be too large to hold in memory. It commits the file.
void write_page(OutputFile& file, Page page, const json::Value& document, const PageCases& cases);

}  // namespace assize
