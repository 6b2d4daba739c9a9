// A file's text as every reader wants it: no byte-order mark, and LF for any line ending.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "support/error.hpp"

namespace assize {

// Gives the next bytes, valid until the next call; none at the end.
using Pieces = std::function<std::string_view()>;

// What messages and reports call the file `-`.
const std::string& standard_input_name();
void name_standard_input(std::string name);

Pieces pieces_of_file(const std::filesystem::path& file);
Pieces pieces_of_standard_input();

// A header stands within this many lines.
inline constexpr std::size_t opening_lines = 50;

class TextStream {
 public:
  TextStream(std::string name, Pieces pieces);

  // The first lines, for a look before any is taken. The last of them may be cut short.
  std::string_view opening();

  // The rest of the current line with its LF, or as much of it as has arrived. Empty at the end.
  std::string_view next();

  std::size_t line() const { return line_; }  // of what `next` gave last
  Place place(std::size_t line) const { return {name_, line}; }

 private:
  bool fill();

  std::string name_;
  Pieces pieces_;
  std::string buffer_;
  std::size_t taken_ = 0;
  std::size_t line_ = 0;
  bool at_line_start_ = true;
  bool after_return_ = false;
};

[[noreturn]] void refuse_encoding(const Place& place);

}  // namespace assize
