#pragma once

#include <optional>
#include <string>

#include "core/run_facts.hpp"

namespace assize {

struct Field {
  std::string text;         // valid UTF-8
  bool structured = false;  // then `text` is compact JSON: a list of passages, a transcript, a trace

  static void fields(auto& self, auto& visit) { visit(self.text, self.structured); }
};

// All of a case that a judge may be shown. Labels and models are not here, so they cannot reach one.
struct CaseText {
  std::optional<Field> input;
  Field output;  // in a pair, A
  std::optional<Field> output_b;
  std::optional<Field> reference;
  std::optional<Field> context;

  static void fields(auto& self, auto& visit) {
    visit(self.input, self.output, self.output_b, self.reference, self.context);
  }
};

struct Case {
  CaseFacts facts;
  std::optional<CaseText> text;  // none when it is withheld
};

}  // namespace assize
