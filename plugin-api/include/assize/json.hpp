// Strict JSON for the host and for plugins (link Assize::json). simdjson decodes; this header keeps it out of
// other files. Members keep their order, numbers keep their spelling, and a repeated key is an error.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace assize::json {

class Value;
struct Member;
using Array = std::vector<Value>;
using Object = std::vector<Member>;

struct Number {
  double value;
  std::string written;
};

class Error : public std::runtime_error {
 public:
  enum class Kind { syntax, encoding, repeated_key, too_deep, wrong_type };
  Error(Kind kind, const std::string& what) : std::runtime_error(what), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

class Value {
 public:
  Value();
  Value(std::nullptr_t);
  Value(bool flag);
  Value(double number);  // null unless finite
  Value(Number number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(Array items);
  Value(Object members);
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  Value(Integer number) : Value(Number{static_cast<double>(number), std::to_string(number)}) {}
  template <class T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

  // Out of line, so that each user does not compile the variant's machinery again.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  bool is_null() const { return data_.index() == 0; }

  // Null when the value has another type.
  const bool* if_bool() const { return std::get_if<bool>(&data_); }
  const Number* if_number() const { return std::get_if<Number>(&data_); }
  const std::string* if_string() const { return std::get_if<std::string>(&data_); }
  const Array* if_array() const { return std::get_if<Array>(&data_); }
  const Object* if_object() const { return std::get_if<Object>(&data_); }
  std::string* if_string() { return std::get_if<std::string>(&data_); }
  Array* if_array() { return std::get_if<Array>(&data_); }
  Object* if_object() { return std::get_if<Object>(&data_); }

  // These throw Error when the value has another type.
  bool as_bool() const;
  double as_number() const;
  std::size_t as_count() const;  // a whole number, not negative
  const std::string& as_string() const;
  const Array& as_array() const;
  const Object& as_object() const;

  const Value* find(std::string_view key) const;        // null unless this is an object with that key
  const Value& operator[](std::string_view key) const;  // JSON null where `find` gives none
  const Value& at(std::string_view key) const;          // throws Error where `find` gives none
  void set(std::string_view key, Value value);          // replaces or appends; this must be an object

  // Whatever the order of members and the spelling of numbers.
  bool operator==(const Value& other) const;

 private:
  std::variant<std::nullptr_t, bool, Number, std::string, Array, Object> data_;
};

struct Member {
  std::string key;
  Value value;
};

inline constexpr std::size_t max_depth = 200;

// Python writes a missing number as NaN, which is not JSON.
enum class NaN { refuse, as_null };

// Exactly one value, nested at most `max_depth` deep. Throws Error.
Value parse(std::string_view text, NaN nan = NaN::refuse);

bool is_utf8(std::string_view text);

// Writers take valid UTF-8.
std::string dump(const Value& value);
void append(std::string& out, const Value& value);
void append_quoted(std::string& out, std::string_view text);
void append_number(std::string& out, double number);  // the shortest form that reads back the same

// Indented, with a final newline. An item of an array stands on one line, so that long lists diff well.
std::string dump_pretty(const Value& value);

// Finds where an object or array ends without decoding it, in text that may arrive in pieces.
class Extent {
 public:
  // Start with the text at the opening bracket. Gives the length of the part of `piece` up to and including
  // the closing bracket, or nothing while that is still to come.
  std::optional<std::size_t> feed(std::string_view piece);

 private:
  std::size_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace assize::json
