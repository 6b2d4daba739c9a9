#include "inputs/case_files.hpp"

#include <unistd.h>

#include "console/console.hpp"
#include "import/import.hpp"
#include "support/files.hpp"

namespace assize {
namespace {

// A file behind `<` is as private as when it is named. A pipe's permissions say nothing about what it
// carries.
Source open_standard_input() {
  if (::isatty(STDIN_FILENO) != 0)
    throw SetupError(
        "`-` means standard input, which is a terminal here. Pipe the cases in, or name a file.");
  if (std::error_code pipe; fs::is_regular_file(fs::canonical("/dev/stdin", pipe), pipe))
    keep_as_private_as("/dev/stdin");
  return {standard_input_name(), pieces_of_standard_input()};
}

}  // namespace

Source open_source(const std::filesystem::path& file) {
  if (file == "-") return open_standard_input();
  keep_as_private_as(file);
  return {file, pieces_of_file(file)};
}

Imported import_file(const std::filesystem::path& file, const DatasetConfig& config) {
  const Source source = open_source(file);
  return import_cases(source.name, source.content, config, console());
}

Dataset read_dataset(const std::filesystem::path& file, const DatasetConfig& config) {
  return import_file(file, config).dataset;
}

}  // namespace assize
