// The input is something that Assize wrote and reads back: a calibration record, a line of evidence, or the
// cases' texts, plain or as gzip.
#include "fuzz.hpp"
#include "import/gzip.hpp"
#include "plugin/temporary_folder.hpp"
#include "records/records.hpp"
#include "records/row_json.hpp"
#include "reports/case_texts.hpp"

using namespace assize;

namespace {

// `rewrite` reads a text and writes what it understood.
void inspect_round_trip(std::string_view input, std::string (*rewrite)(std::string_view)) {
  std::string written;
  try {
    written = rewrite(input);
  } catch (const json::Error&) {
    return;
  } catch (const Contradiction&) {
    return;
  }
  promise(rewrite(written) == written, "what is believed survives being written and read");
}

std::string rewritten_record(std::string_view text) {
  return json::dump_pretty(record_to_json(record_from_json(json::parse(text))));
}

std::string rewritten_row(std::string_view text) {
  std::string line;
  append_row(line, read_row(json::parse(text)));
  return line;
}

std::optional<std::string> unpacked(const Pieces& packed) try {
  const Pieces pieces = unpacked_if_gzip("cases.gz", packed);
  std::string whole;
  for (std::string_view piece = pieces(); !piece.empty(); piece = pieces()) whole += piece;
  return whole;
} catch (const SetupError&) {
  return std::nullopt;
}

RunFolder empty_run(const fs::path& path) {
  RunWriter(path).seal({}, "", "", [] {});
  return RunFolder(path);
}

void inspect_case_texts(std::string_view input) {
  static const tool::TemporaryFolder parent;
  static const RunFolder folder = empty_run(parent / "run");
  write_file(folder.path() / case_texts_file, input);
  const StoredTexts texts({&folder, 1}, {true, false, true});
  for (const std::size_t position : {0, 2}) {
    const std::string line = texts.line_of(position, 1);
    if (line.empty()) continue;
    promise(line.find('\n') == std::string::npos, "a case's texts are one line");
    for (const auto& [name, field] : text_in(line)) promise(json::is_utf8(field.text), "a text is UTF-8");
  }
  promise(texts.line_of(1, 1).empty(), "a case that is not wanted has no text");
}

}  // namespace

void exercise(std::string_view input) {
  for (const auto rewrite : {rewritten_record, rewritten_row}) inspect_round_trip(input, rewrite);
  promise(unpacked(pieces_of(input, input.size())) == unpacked(pieces_of(input, 1 + input.size() % 13)),
          "where the pieces are cut changes nothing");
  if (input.starts_with('\x1f') || input.starts_with(R"({"position":)")) inspect_case_texts(input);
}
