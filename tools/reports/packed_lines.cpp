#include "reports/packed_lines.hpp"

#include <isa-l/igzip_lib.h>
#include <cstdint>
#include <memory>
#include <stdexcept>

#include "import/unpacking.hpp"

namespace assize {
namespace {

// Large enough to compress well, and small enough to unpack at a click.
constexpr std::size_t block_bytes = std::size_t{256} << 10;

std::string gzip_member(std::string& bytes) {
  // What does not compress is stored, with a few bytes more for each 64 KB.
  std::string packed(bytes.size() + bytes.size() / 1000 + 100, '\0');
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.gzip_flag = IGZIP_GZIP;
  stream.next_in = reinterpret_cast<std::uint8_t*>(bytes.data());
  stream.avail_in = static_cast<std::uint32_t>(bytes.size());
  stream.next_out = reinterpret_cast<std::uint8_t*>(packed.data());
  stream.avail_out = static_cast<std::uint32_t>(packed.size());
  if (isal_deflate_stateless(&stream) != COMP_OK) throw std::logic_error("a block could not be compressed");
  packed.resize(stream.total_out);
  return packed;
}

}  // namespace

bool unpack_blocks(const fs::path& path, const std::function<void(std::string_view)>& take) {
  InputFile file(path);
  const auto state = std::make_unique<inflate_state>();
  std::string out(block_bytes, '\0');
  std::uint64_t packed = 0;
  std::uint64_t unpacked = 0;
  bool is_plain = false;
  bool between_blocks = true;
  for (std::string piece(file.read()); !piece.empty(); piece = file.read()) {
    if (packed == 0) is_plain = !piece.starts_with('\x1f');  // a download may have unpacked it
    packed += piece.size();
    if (is_plain) {
      take(piece);
      continue;
    }
    for (std::span rest(piece); !rest.empty() || (!between_blocks && state->avail_out == 0);) {
      if (between_blocks) isal_inflate_init(state.get());
      state->crc_flag = ISAL_GZIP;
      state->next_in = reinterpret_cast<std::uint8_t*>(rest.data());
      state->avail_in = static_cast<std::uint32_t>(rest.size());
      state->next_out = reinterpret_cast<std::uint8_t*>(out.data());
      state->avail_out = static_cast<std::uint32_t>(out.size());
      if (isal_inflate(state.get()) != ISAL_DECOMP_OK) return false;
      const std::size_t made = out.size() - state->avail_out;
      between_blocks = state->block_state == ISAL_BLOCK_FINISH;
      if (made == 0 && !rest.empty() && state->avail_in == rest.size()) return false;
      rest = rest.last(state->avail_in);
      check_unpacking(path.string(), packed, unpacked += made, "");
      take({out.data(), made});
    }
  }
  return between_blocks;
}

bool PackedLines::has_room(std::size_t rank) const {
  Size used;
  for (std::size_t i = 0; i <= rank && i < ranks_.size(); ++i) used = used + ranks_[i].size;
  return used.fits(room_);
}

void PackedLines::add(std::string_view line, std::size_t key, std::size_t rank) {
  if (rank >= ranks_.size()) ranks_.resize(rank + 1);
  ranks_[rank].open_keys.push_back(key);
  std::string& lines = ranks_[rank].open_lines;
  lines.append(line) += '\n';
  if (lines.size() >= block_bytes) close_block(rank);
}

void PackedLines::finish() {
  for (std::size_t rank = 0; rank < ranks_.size(); ++rank) close_block(rank);
}

void PackedLines::close_block(std::size_t rank) {
  auto& [blocks, size, keys, lines] = ranks_[rank];
  if (keys.empty()) return;
  const std::string gzip = gzip_member(lines);
  if (archive_) archive_(gzip);
  // The first block that does not fit is listed too, so that nothing after it is taken in its place.
  if (has_room(rank)) blocks.push_back({keys, lines.size(), spool_.append(gzip)});
  size = size + Size{keys.size(), lines.size()};
  keys.clear();
  lines.clear();
}

void PackedLines::each_kept_block(const Visitor& visit) const {
  Size used;
  for (const Rank& rank : ranks_) {
    for (const Block& block : rank.blocks) {
      used = used + Size{block.keys.size(), block.bytes};
      if (!used.fits(room_)) return;
      visit(block.keys, spool_.read(block.offset));
    }
  }
}

}  // namespace assize
