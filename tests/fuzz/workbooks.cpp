// The input is the XML of a workbook's parts, with a zero byte between them. Zip's checksums would stop
// nearly every change before it reached them.
#include <algorithm>
#include <array>
#include <utility>

#include "fuzz.hpp"
#include "import/xlsx_format.hpp"
#include "support/text.hpp"

using namespace assize;

namespace {

struct CheckedRows : RowSink {
  using RowSink::RowSink;
  void add_object(json::Object& /*members*/, std::size_t /*line*/) override {}
  void set_header(std::span<const std::string> /*names*/, std::size_t /*line*/) override {}
  void add_texts(std::span<std::string> texts, std::size_t line) override {
    for (const std::string& text : texts) promise(json::is_utf8(text), "a cell is UTF-8");
    promise(line > std::exchange(last_line, line), "rows come in order");
  }
  std::size_t last_line = 0;
};

}  // namespace

void exercise(std::string_view input) {
  constexpr std::array paths{"_rels/.rels", "_rels/book.rels", "book", "styles", "texts", "sheet"};
  const std::vector<std::string_view> parts = split(input, '\0');
  const auto open = [&](const std::string& path) -> Pieces {
    const auto index = static_cast<std::size_t>(std::ranges::find(paths, path) - paths.begin());
    if (index >= parts.size()) return nullptr;
    return pieces_of(parts[index], 40 + input.size() % 200);
  };
  const DatasetConfig config;
  CheckedRows rows("cases.xlsx", config);
  try {
    read_workbook(Workbook(rows.file(), open), rows);
  } catch (const SetupError&) {
    return;
  }
}
