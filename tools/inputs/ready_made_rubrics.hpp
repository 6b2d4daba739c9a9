// The rubrics that are built in, and which of them suit a file of cases.
#pragma once

#include <string>
#include <vector>

#include "import/import.hpp"

namespace assize {

std::vector<std::string> ready_made_rubrics();

// The rubric's file. Throws SetupError for a name that is not built in.
std::string ready_made_text(const std::string& name);

struct RubricChoice {
  std::vector<std::string> chosen;    // never empty
  std::vector<std::string> left_out;  // a sentence for each rubric whose needs only some cases meet
};

RubricChoice choose_rubrics(const Imported& file);

// Throws SetupError if the file's cases lack what the rubric needs.
void require_suited(const Imported& file, const std::string& name);

}  // namespace assize
