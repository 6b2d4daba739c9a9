#include "import/text_stream.hpp"

#include <unistd.h>
#include <algorithm>
#include <memory>
#include <utility>

#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string& name_of_standard_input() {
  static std::string name = "standard input";
  return name;
}

}  // namespace

const std::string& standard_input_name() { return name_of_standard_input(); }
void name_standard_input(std::string name) { name_of_standard_input() = std::move(name); }

Pieces pieces_of_file(const fs::path& file) {
  return [input = std::make_shared<InputFile>(file)] { return input->read(); };
}

// Opening /dev/stdin instead would fail for a socket, and would rewind a file.
Pieces pieces_of_standard_input() {
  return [buffer = std::string(std::size_t{128} << 10, '\0')]() mutable {
    const ssize_t size = TEMP_FAILURE_RETRY(::read(STDIN_FILENO, buffer.data(), buffer.size()));
    if (size < 0) throw_file_error(standard_input_name(), "read");
    return std::string_view(buffer.data(), static_cast<std::size_t>(size));
  };
}

TextStream::TextStream(std::string name, Pieces pieces) : name_(std::move(name)), pieces_(std::move(pieces)) {
  constexpr std::size_t telling_bytes = 4;
  while (buffer_.size() < telling_bytes && fill()) {
  }
  // UTF-16 has a zero byte beside each ASCII letter, and zero bytes alone would pass for UTF-8.
  if (buffer_.substr(0, telling_bytes).find('\0') != std::string::npos) refuse_encoding(place(1));
  if (buffer_.starts_with(byte_order_mark)) buffer_.erase(0, byte_order_mark.size());
}

bool TextStream::fill() {
  std::string_view piece = pieces_();
  if (piece.empty()) return false;
  const bool splits_ending = std::exchange(after_return_, piece.ends_with('\r')) && piece.starts_with('\n');
  if (splits_ending) piece.remove_prefix(1);
  if (piece.find('\r') == std::string_view::npos) {
    buffer_ += piece;
  } else {
    buffer_ += unix_line_endings(piece);
  }
  return true;
}

std::string_view TextStream::opening() {
  constexpr std::size_t most_bytes = 65536;
  constexpr std::ptrdiff_t most_lines = opening_lines;
  while (buffer_.size() < most_bytes && std::ranges::count(buffer_, '\n') < most_lines && fill()) {
  }
  const std::string_view text = std::string_view(buffer_).substr(0, most_bytes);
  std::ptrdiff_t lines = 0;
  return {text.begin(),
          std::ranges::find_if(text, [&](char c) { return c == '\n' && ++lines == most_lines; })};
}

std::string_view TextStream::next() {
  while (taken_ == buffer_.size()) {
    buffer_.clear();
    taken_ = 0;
    if (!fill()) return {};
  }
  std::string_view part = std::string_view(buffer_).substr(taken_);
  if (const std::size_t end = part.find('\n'); end != std::string_view::npos) part = part.substr(0, end + 1);
  taken_ += part.size();
  if (std::exchange(at_line_start_, part.ends_with('\n'))) ++line_;
  return part;
}

void refuse_encoding(const Place& place) {
  throw SetupError(place,
                   "the text is not UTF-8. Save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\").");
}

}  // namespace assize
