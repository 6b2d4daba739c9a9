#pragma once

#include <filesystem>
#include <string_view>

#include "support/digest.hpp"
#include "support/files.hpp"

// A folder that lasts as long as one test.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(root_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  const std::filesystem::path& root() const { return root_; }

  std::filesystem::path write(std::string_view name, std::string_view content) const {
    assize::write_file(root_ / name, content);
    return root_ / name;
  }

 private:
  std::filesystem::path root_ = std::filesystem::temp_directory_path() / ("assize-" + assize::random_hex(8));
};
