// The cases on which a study's labellers tie, as a page on which one more person decides them.
#pragma once

#include <optional>
#include <string>

#include "studies/study_jobs.hpp"

namespace assize {

// Gives the page's path, or none if the job's labels have no text of a tie that may be shown.
std::optional<std::string> write_ties_page(const StudyJob& job, const Study& study);

}  // namespace assize
