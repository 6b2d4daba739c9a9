#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "core/names.hpp"
#include "core/run_facts.hpp"

namespace assize {

// Stored keys hash a case's fields in this order and by these names, so a new one goes at the end.
// `criteria` is a list of {"description", "weight"}, and is read only for a project that uses it.
enum class FieldName { input, output, output_b, reference, context, criteria };
constexpr auto names_of(FieldName) {
  return std::array{"input", "output", "output_b", "reference", "context", "criteria"};
}
constexpr unsigned bit_of(FieldName name) { return 1U << static_cast<unsigned>(name); }

struct Field {
  std::string text;         // valid UTF-8
  bool structured = false;  // then `text` is compact JSON: a list of passages, a transcript, a trace
  bool by_turns = false;    // a conversation that a model is shown turn by turn; never stored

  bool says_nothing() const;  // as [], [""], and the null of any language
};

struct NamedField {
  FieldName name = FieldName::output;
  Field field;

  static void fields(auto& self, auto& visit) { visit(self.name, self.field.text, self.field.structured); }
};

// All of a case that a judge may be shown, in the order of FieldName. Labels, tags and models are not here,
// so they cannot reach one.
class CaseText {
 public:
  CaseText() = default;
  CaseText(std::initializer_list<NamedField> fields);

  const Field* find(FieldName name) const;  // null when absent
  void set(FieldName name, Field field);
  void erase(FieldName name) {
    std::erase_if(fields_, [name](const NamedField& one) { return one.name == name; });
  }

  const Field& output() const;  // in a pair, A; empty until it is set
  Shape shape() const { return find(FieldName::output_b) ? Shape::pair : Shape::single; }

  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

  static void fields(auto& self, auto& visit) { visit(self.fields_); }

 private:
  std::vector<NamedField> fields_;
};

// A person's verdict.
struct Label {
  std::string metric;           // its folded name; empty for a label that serves every metric
  std::optional<double> value;  // on 0..1; none where the cell was left empty
};

struct Case {
  CaseFacts facts;
  std::optional<CaseText> text;   // none when it is withheld, or has no output
  std::uint64_t content_key = 0;  // equal for copies, whatever their ids; never stored, since builds differ
};

}  // namespace assize
