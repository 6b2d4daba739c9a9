// One review for all of a run's gates, in which each output is read once.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string_view>

#include "core/verdict.hpp"
#include "labelling/review_mark.hpp"
#include "labelling/whole_cases.hpp"
#include "reports/labelling_sheet.hpp"

namespace assize {

inline constexpr std::string_view review_page_file = "review.html";

class ReviewSheet {
 public:
  ReviewSheet(const Project& project, ReviewMark mark) : project_(project), mark_(std::move(mark)) {}

  // Gives the id under which the case is asked: its own, or that of an earlier copy.
  const std::string& ask(const Case& subject, const std::string& metric);

  const ReviewMark& mark() const { return mark_; }
  std::size_t size() const { return asked_.size(); }
  LabellingSheet sheet() const;  // it must not be empty, nor outlive this

 private:
  struct Asked {
    Case subject;
    std::set<std::string> metrics;
  };

  const Project& project_;
  ReviewMark mark_;
  // By study_key. That order tells nothing of the judge, and marks the rows as a review's when they are read.
  std::map<std::string, Asked> asked_;
};

// Notes in each metric which cases people are to read, and gives the sheet that holds them.
ReviewSheet request_review(Verdict& verdict, const Project& project, const DatasetFacts& dataset,
                           const WholeCases& cases);

// Writes the page, if anything is asked, and keeps the text of every case that a review could draw.
void write_review_files(const std::filesystem::path& folder, const ReviewSheet& review,
                        const Verdict& verdict, const WholeCases& cases);

}  // namespace assize
