// The cases' text as a run folder and a page keep it: a line of JSON for each case.
#pragma once

#include <assize/json.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/case.hpp"
#include "records/run_folder.hpp"
#include "support/spool.hpp"

namespace assize {

// It needs no seal: a line counts only if it has the evidence's `text_key`.
inline constexpr std::string_view case_texts_file = "case-texts.jsonl.gz";

// Gives a case's line, or nothing if its text is not at hand.
using TextSource = std::function<std::string(std::size_t position, std::uint64_t text_key)>;

std::string text_line(const Case& subject);  // empty for a case without text
bool is_shortened(std::string_view text_line);

// A member for every field, which is empty where the case has none.
json::Value texts_document(const CaseText& text);
CaseText text_in(std::string_view text_line);

// A line of excerpts.jsonl, with its line break.
std::string excerpt_line(std::size_t position, const CaseText& text);

// The texts that run folders hold. For a folder with no whole texts, these are its excerpts.
class StoredTexts {
 public:
  // The folders are parts of one run. `wanted` has a flag for each of its cases.
  StoredTexts(std::span<const RunFolder> folders, const std::vector<bool>& wanted);

  std::string line_of(std::size_t position, std::uint64_t text_key) const;  // as a TextSource

 private:
  void read_excerpts(const RunFolder& folder, const std::vector<bool>& wanted);
  bool read_whole_texts(const fs::path& file, const std::vector<bool>& wanted);

  Spool lines_;
  std::vector<Spool::Offset> offsets_;  // by position; of an empty record where there is no text
};

}  // namespace assize
