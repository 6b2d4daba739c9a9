#include "import/formats.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>

#include "import/gzip.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

struct Format {
  std::string_view ending;  // of the file's name, in lower case
  FormatReader* read;
};

constexpr auto formats = std::to_array<Format>({
    {".jsonl", read_json},
    {".ndjson", read_json},
    {".json", read_json},
    {".csv", read_csv},
    {".tsv", read_tsv},
    {".xlsx", read_xlsx},
    {".xlsm", read_xlsx},
});

// Arrow's own rows keep lists, long integers and nulls as they are, which a data frame does not.
std::string parquet_way_in(const std::string& file) {
  return fmt::format(
      "Assize does not read Parquet. With pyarrow installed, pipe it in:\n"
      "python3 -c 'import sys, json, pyarrow.parquet as p; [print(json.dumps(r, default=str)) for r in "
      "p.read_table(sys.argv[1]).to_pylist()]' '{}' | assize run --data -",
      replace_all(file, "'", "'\\''"));
}

std::string unpacked_name(const std::string& file) {
  const std::string name = lower_ascii(file);
  return name.ends_with(".gz") ? name.substr(0, name.rfind('.')) : name;
}

FormatReader* reader_for(const std::string& file) {
  if (file == standard_input_name()) return read_json;
  const std::string name = unpacked_name(file);
  std::vector<std::string> endings;
  for (const Format& format : formats) {
    if (name.ends_with(format.ending)) return format.read;
    endings.emplace_back(format.ending);
  }
  for (const std::string_view other : {".xls", ".xlsb", ".ods", ".numbers"}) {
    if (name.ends_with(other)) refuse_other_spreadsheet(file, other);
  }
  if (name.ends_with(".parquet") || name.ends_with(".pq")) throw SetupError({file}, parquet_way_in(file));
  throw SetupError({file},
                   fmt::format("the name must end in one of {}, with or without .gz. Rename the file, "
                               "or pipe JSON Lines to --data -.",
                               join(endings, ", ")));
}

}  // namespace

void refuse_other_spreadsheet(const std::string& file, std::string_view ending) {
  throw SetupError(
      {file},
      fmt::format("this is a spreadsheet in the {} format, which Assize does not read. Save it as .xlsx.",
                  ending));
}

bool is_file_of_cases(const std::string& name) {
  return std::ranges::any_of(formats,
                             [&](const Format& one) { return unpacked_name(name).ends_with(one.ending); });
}

void read_by_name(const Pieces& bytes, RowSink& table) {
  FormatReader* read = reader_for(table.file());
  read(unpacked_if_gzip(table.file(), bytes), table);
}

}  // namespace assize
