#include <assize/http.hpp>

namespace assize::http {
namespace {

// No server's usual window is smaller, so a shorter prompt was not cut, whatever a stand-in reports.
constexpr std::uint64_t smallest_window = 2048;

bool is_letter(unsigned char c) {
  return c >= 0x80 || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

// Tokenisers split at spaces and punctuation first, so a word is at least one token. Words of under three
// letters are not counted, which leaves a margin. In an unbroken run, as in Chinese, sixteen bytes make a
// further token, unless they only repeat a short pattern.
std::uint64_t fewest_tokens(std::string_view text) {
  std::uint64_t tokens = 0;
  std::size_t run = 0;
  std::size_t fresh = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_letter(text[at])) {
      run = fresh = 0;
    } else if (++run == 3) {
      ++tokens;
    } else if (run > 12 && text[at] != text[at - 12] && ++fresh % 16 == 0) {
      ++tokens;
    }
  }
  return tokens;
}

}  // namespace

// Older releases fill the window, or all but a token of it. Newer ones keep four tokens and half of the rest.
bool is_cut_to(std::uint64_t window, std::uint64_t tokens_read) {
  return tokens_read + 1 == window || tokens_read == window || tokens_read == window - (window - 4) / 2;
}

bool was_cut(plugin::Call::Messages sent, std::uint64_t tokens_read) {
  std::uint64_t bytes = 0;
  for (const assize_message& message : sent) bytes += message.content.size;
  if (tokens_read == 0 || bytes <= tokens_read * 5) return false;  // prose has under five bytes a token

  for (std::uint64_t window = smallest_window; window / 2 <= tokens_read; window *= 2) {
    if (is_cut_to(window, tokens_read) && bytes > tokens_read * 11 / 2) return true;
  }
  std::uint64_t fewest = 0;
  for (const assize_message& message : sent) fewest += fewest_tokens(plugin::view(message.content));
  // Ordinary text has up to twice as many tokens as are counted.
  return fewest * 2 > smallest_window && tokens_read * 5 < fewest * 4;
}

void disown(plugin::Answer& answer) {
  answer.outcome = ASSIZE_FAILED;
  answer.hint = ASSIZE_FINAL;
  answer.text =
      "the prompt overflowed the server's context window, and the server cut it (it reports " +
      std::to_string(answer.input_tokens) +
      " prompt tokens). Widen the window (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower max_input_chars";
}

}  // namespace assize::http
