#include <assize/json.hpp>

#include <simdjson.h>
#include <algorithm>

namespace assize::json {
namespace {

namespace ondemand = simdjson::ondemand;

[[noreturn]] void refuse(simdjson::error_code code) {
  switch (code) {
    case simdjson::UTF8_ERROR: throw Error(Error::Kind::encoding, "the text is not UTF-8");
    case simdjson::UNCLOSED_STRING: throw Error(Error::Kind::syntax, "a string is never closed");
    case simdjson::UNESCAPED_CHARS:
      throw Error(Error::Kind::syntax, "a string holds a raw line break, tab or control character");
    case simdjson::STRING_ERROR:
      throw Error(Error::Kind::syntax, "a string holds a bad escape, or half of a surrogate pair");
    case simdjson::NUMBER_ERROR: throw Error(Error::Kind::syntax, "a number is malformed or out of range");
    case simdjson::MEMALLOC: throw std::bad_alloc();
    default: throw Error(Error::Kind::syntax, "a comma, colon, quote or bracket is missing or misplaced");
  }
}

template <class T>
T checked(simdjson::simdjson_result<T> result) {
  T value;
  if (const auto code = std::move(result).get(value)) refuse(code);
  return value;
}

void refuse_repeated_keys(const Object& members) {
  thread_local std::vector<std::string_view> keys;  // kept, to save an allocation for each object
  keys.clear();
  for (const Member& member : members) keys.emplace_back(member.key);
  // Most keys differ in length, which is quicker to compare.
  std::ranges::sort(keys, {}, [](std::string_view key) { return std::pair(key.size(), key); });
  if (const auto twin = std::ranges::adjacent_find(keys); twin != keys.end()) {
    std::string message = "the key ";
    append_quoted(message, *twin);
    throw Error(Error::Kind::repeated_key, message + " is repeated");
  }
}

Value read_scalar(ondemand::value source, NaN nan) {
  std::string_view token = source.raw_json_token();
  token = token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
  if (token == "null" || (token == "NaN" && nan == NaN::as_null)) return {};
  if (token == "true" || token == "false") return token == "true";
  if (token == "NaN" || token.ends_with("Infinity")) {
    throw Error(Error::Kind::syntax, std::string(token) + " is not a finite number");
  }
  return Number{checked(source.get_double()), std::string(token)};
}

// On-demand parsing checks only what is visited, so this visits everything.
Value read(ondemand::value source, NaN nan, std::size_t depth) {
  const char first = *source.raw_json_token().data();
  if (first == '"') return checked(source.get_string());
  if (first != '{' && first != '[') return read_scalar(source, nan);
  if (depth == max_depth) {
    throw Error(Error::Kind::too_deep, "it is nested over " + std::to_string(max_depth) + " deep");
  }
  if (first == '[') {
    Array items;
    for (auto item : checked(source.get_array())) items.push_back(read(checked(item), nan, depth + 1));
    return items;
  }
  Object members;
  members.reserve(depth == 0 ? 12 : 4);  // inner objects can be many, and most are small
  for (auto entry : checked(source.get_object())) {
    ondemand::field field = checked(entry);
    std::string key(checked(field.unescaped_key()));
    members.push_back({std::move(key), read(field.value(), nan, depth + 1)});
  }
  refuse_repeated_keys(members);
  return members;
}

struct Decoder {
  ondemand::parser parser;
  std::string padded;

  // The text is wrapped in an array, which makes a lone scalar like any other value.
  Value decode(std::string_view text, NaN nan) {
    padded.assign(1, '[').append(text).append(1, ']').append(simdjson::SIMDJSON_PADDING, ' ');
    ondemand::document document;
    if (const auto code = parser.iterate(padded.data(), text.size() + 2, padded.size()).get(document))
      refuse(code);
    std::optional<Value> only;
    for (auto item : checked(document.get_array())) {
      if (only) refuse(simdjson::TAPE_ERROR);
      only = read(checked(item), nan, 0);
    }
    if (!only) throw Error(Error::Kind::syntax, "it is empty");
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) refuse(simdjson::TAPE_ERROR);
    return std::move(*only);
  }
};

}  // namespace

Value parse(std::string_view text, NaN nan) {
  // A kept decoder saves allocations, but would hold on to the memory of a large text.
  constexpr std::size_t largest_kept = 65536;
  thread_local Decoder kept;
  return text.size() <= largest_kept ? kept.decode(text, nan) : Decoder().decode(text, nan);
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

std::optional<std::size_t> Extent::feed(std::string_view piece) {
  for (std::size_t at = 0; at < piece.size(); ++at) {
    const char c = piece[at];
    if (in_string_) {
      in_string_ = escaped_ || c != '"';
      escaped_ = !escaped_ && c == '\\';
    } else if (c == '"') {
      in_string_ = true;
    } else if (c == '{' || c == '[') {
      ++depth_;
    } else if ((c == '}' || c == ']') && --depth_ == 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

}  // namespace assize::json
