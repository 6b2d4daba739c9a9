// The input is what a worker sends to the host, which a faulty plugin can overwrite with anything.
#include "fuzz.hpp"
#include "lanes/frames.hpp"
#include "lanes/protocol.hpp"

using namespace assize;

namespace {

template <class Sent>
void unpack_as(std::string_view frame) {
  try {
    std::string again;
    Packer{again}(unpack<Sent>(frame));
    promise(again.size() <= frame.size(), "a message holds no more than its frame");
  } catch (const Unpacker::Error&) {
    return;
  }
}

std::vector<std::string> frames_in(std::string_view stream, std::size_t piece_bytes) {
  std::vector<std::string> frames;
  FrameReader reader(max_answer_frame);
  try {
    for (std::size_t at = 0; at < stream.size(); at += piece_bytes) {
      reader.add(stream.substr(at, piece_bytes));
      while (const std::optional<std::string_view> frame = reader.next()) frames.emplace_back(*frame);
    }
  } catch (const Unpacker::Error&) {
    return frames;
  }
  return frames;
}

}  // namespace

void exercise(std::string_view input) {
  const std::vector<std::string> frames = frames_in(input, input.size());
  promise(frames == frames_in(input, 1 + input.size() % 13), "where the pieces are cut changes nothing");
  for (const std::string& frame : frames) {
    unpack_as<Greeting>(frame);
    unpack_as<Opened>(frame);
    unpack_as<Answer>(frame);
  }
}
