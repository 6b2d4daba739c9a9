#pragma once

#include "import/import.hpp"

namespace assize {

struct Source {
  std::filesystem::path name;
  Pieces content;
};

// `-` is standard input. What is written from now on is as private as the file.
Source open_source(const std::filesystem::path& file);

// A file of cases, as every command reads it.
Dataset read_dataset(const std::filesystem::path& file, const DatasetConfig& config);

// The same, with how the file was understood.
Imported import_file(const std::filesystem::path& file, const DatasetConfig& config);

}  // namespace assize
