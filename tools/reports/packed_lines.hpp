// Lines of JSON for a page, compressed in blocks so that the page can unpack only those that it needs.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/spool.hpp"

namespace assize {

// Each line has a rank. If they do not all fit, those of the lowest ranks are kept, and of one rank the
// first.
class PackedLines {
 public:
  struct Size {
    std::size_t lines = 0;
    std::size_t bytes = 0;  // before compression

    Size operator+(const Size& other) const { return {lines + other.lines, bytes + other.bytes}; }
    bool fits(const Size& room) const { return lines <= room.lines && bytes <= room.bytes; }
  };

  // Is given every block, kept or not. Together they are a gzip file.
  using Archive = std::function<void(std::string_view gzip)>;

  explicit PackedLines(Size room, Archive archive = {}) : room_(room), archive_(std::move(archive)) {}

  // False once no further line of that rank can be kept.
  bool has_room(std::size_t rank = 0) const;

  const Size& room() const { return room_; }
  bool is_full() const { return !has_room(ranks_.size()); }  // so that some lines are not kept

  // The page finds the line by its `key`. It holds no line break.
  void add(std::string_view line, std::size_t key, std::size_t rank = 0);

  // Call it after the last line.
  void finish();

  using Visitor = std::function<void(std::span<const std::size_t> keys, std::string_view gzip)>;
  void each_kept_block(const Visitor& visit) const;

 private:
  struct Block {
    std::vector<std::size_t> keys;
    std::size_t bytes = 0;
    Spool::Offset offset = 0;
  };
  struct Rank {
    std::vector<Block> blocks;
    Size size;  // of the blocks that are closed
    std::vector<std::size_t> open_keys;
    std::string open_lines;
  };

  void close_block(std::size_t rank);

  Size room_;
  Archive archive_;
  std::vector<Rank> ranks_;
  Spool spool_;
};

// Gives, piece by piece, the text of a file that an Archive wrote. False if it is damaged or cut short.
bool unpack_blocks(const fs::path& path, const std::function<void(std::string_view)>& take);

}  // namespace assize
