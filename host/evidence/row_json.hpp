// The lines of evidence.jsonl. Reading throws json::Error.
#pragma once

#include <assize/json.hpp>
#include <string>

#include "core/run_facts.hpp"

namespace assize {

// Appends one object, without a newline.
void append_row(std::string& out, const Row& row);
Row read_row(const json::Value& object);

// Appends members, without braces.
void append_evidence(std::string& out, const Evidence& evidence);
Evidence read_evidence(const json::Value& object);

}  // namespace assize
