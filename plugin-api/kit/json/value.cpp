#include <assize/json.hpp>

#include <algorithm>
#include <cmath>

namespace assize::json {
namespace {

template <class T>
const T& expect(const T* found, const char* wanted, const Value& value) {
  if (found) return *found;
  const char* actual = value.is_null()     ? "null"
                       : value.if_bool()   ? "true or false"
                       : value.if_number() ? "a number"
                       : value.if_string() ? "text"
                       : value.if_array()  ? "a list"
                                           : "an object";
  throw Error(Error::Kind::wrong_type, std::string("expected ") + wanted + ", found " + actual);
}

std::vector<const Member*> sorted(const Object& members) {
  std::vector<const Member*> order;
  order.reserve(members.size());
  for (const Member& member : members) order.push_back(&member);
  std::ranges::sort(order, {}, &Member::key);
  return order;
}

}  // namespace

Value::Value() = default;
Value::Value(std::nullptr_t) {}
Value::Value(bool flag) : data_(flag) {}
Value::Value(Number number) : data_(std::move(number)) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(Array items) : data_(std::move(items)) {}
Value::Value(Object members) : data_(std::move(members)) {}
Value::Value(double number) {
  if (std::isfinite(number)) append_number(data_.emplace<Number>(Number{number, {}}).written, number);
}

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

bool Value::as_bool() const { return expect(if_bool(), "true or false", *this); }
double Value::as_number() const { return expect(if_number(), "a number", *this).value; }
const std::string& Value::as_string() const { return expect(if_string(), "text", *this); }
const Array& Value::as_array() const { return expect(if_array(), "a list", *this); }
const Object& Value::as_object() const { return expect(if_object(), "an object", *this); }

std::size_t Value::as_count() const {
  constexpr double largest_exact = 0x1p53;
  const double number = as_number();
  if (number < 0 || number > largest_exact || number != std::floor(number)) {
    throw Error(Error::Kind::wrong_type, "expected a count, found " + if_number()->written);
  }
  return static_cast<std::size_t>(number);
}

const Value* Value::find(std::string_view key) const {
  if (const Object* members = if_object()) {
    for (const Member& member : *members) {
      if (member.key == key) return &member.value;
    }
  }
  return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value absent;
  const Value* found = find(key);
  return found ? *found : absent;
}

const Value& Value::at(std::string_view key) const {
  if (const Value* found = find(key)) return *found;
  throw Error(Error::Kind::wrong_type, "the key \"" + std::string(key) + "\" is missing");
}

void Value::set(std::string_view key, Value value) {
  auto& members = std::get<Object>(data_);
  const auto found = std::ranges::find(members, key, &Member::key);
  if (found == members.end()) {
    members.push_back({std::string(key), std::move(value)});
  } else {
    found->value = std::move(value);
  }
}

bool Value::operator==(const Value& other) const {
  if (data_.index() != other.data_.index()) return false;
  if (if_bool()) return as_bool() == other.as_bool();
  if (if_number()) return as_number() == other.as_number();
  if (if_string()) return as_string() == other.as_string();
  if (if_array()) return as_array() == other.as_array();
  return is_null() || std::ranges::equal(sorted(as_object()), sorted(other.as_object()),
                                         [](const Member* a, const Member* b) {
                                           return a->key == b->key && a->value == b->value;
                                         });
}

}  // namespace assize::json
