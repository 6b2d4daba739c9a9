#include "engine/audit.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "core/tally.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string quoted_id(std::string_view id) { return '"' + shortened(id, 60) + '"'; }

}  // namespace

Audit::Audit(std::string file, Draw draw, Cases cases)
    : file_(std::move(file)), draw_(std::move(draw)), cases_(std::move(cases)) {
  if (draw_.size < least_audited_cases) {
    throw SetupError({file_}, fmt::format("the sample has {}, and an audit needs at least {}. {}",
                                          counted(draw_.size, "case"), least_audited_cases, draw_again));
  }
  if (cases_.size() != draw_.size) {
    throw SetupError({file_}, fmt::format("the file has {}, but {} were drawn. An audit is one whole draw: "
                                          "restore the rows as `assize sample` wrote them, and label each.",
                                          counted(cases_.size(), "case"), with_commas(draw_.size)));
  }
  for (const auto& [id, audited] : cases_) highest_rank_ = std::max(highest_rank_, draw_.rank(id));
}

std::optional<double> Audit::label(const std::string& id, const std::string& metric) const {
  const auto found = cases_.find(id);
  if (found == cases_.end()) return std::nullopt;
  if (found->second.labels.contains(metric)) return found->second.labels.at(metric);
  throw SetupError(found->second.place,
                   fmt::format("this case has no label for the gate {0}. Skipping the hard ones would bias "
                               "the result: fill in `label` or `label_{0}` on every row.",
                               metric));
}

Audit::Check::Check(const Audit& audit, const DatasetFacts& dataset)
    : audit_(&audit), cases_to_come_(dataset.cases), unmet_(audit.cases_) {
  if (!audit.draw_.is_from(dataset)) {
    throw SetupError({audit.file_},
                     fmt::format("the sample was drawn from other cases than those of {}, or they have "
                                 "changed since, and an audit speaks only for the outputs that it was drawn "
                                 "from. {}",
                                 dataset.name, draw_again));
  }
}

void Audit::Check::add(const CaseFacts& subject) {
  --cases_to_come_;
  const auto found = audit_->cases_.find(subject.id);
  if (found == audit_->cases_.end()) {
    left_out_ = left_out_ || (subject.has_text() && audit_->draw_.rank(subject.id) <= audit_->highest_rank_);
    return;
  }
  const AuditedCase& audited = found->second;
  if (subject.withheld) {
    throw SetupError(audited.place,
                     fmt::format("the data policy now withholds the case {}, so it cannot be in a draw. {}",
                                 quoted_id(subject.id), draw_again));
  }
  if (subject.text_key != audited.text_key) {
    throw SetupError(
        audited.place,
        fmt::format(
            "the text of the case {} is not the dataset's, so its label does not apply. Restore the text. A "
            "spreadsheet rewrites dates and numbers in a .csv, but not in a sample drawn as .xlsx.",
            quoted_id(subject.id)));
  }
  unmet_.erase(subject.id);
}

void Audit::Check::finish() const {
  if (cases_to_come_ == 0 && !unmet_.empty()) {
    const auto& [id, audited] =
        *std::ranges::min_element(unmet_, {}, [](const auto& one) { return one.second.place.line; });
    throw SetupError(audited.place,
                     fmt::format("the dataset has no case {}. Restore the ids as they were drawn; a "
                                 "spreadsheet leaves them alone when the column is imported as text.",
                                 quoted_id(id)));
  }
  if (left_out_) {
    throw SetupError({audit_->file_},
                     fmt::format("these are not the cases that the draw gives: rows were exchanged, or the "
                                 "data policy has changed since. {}",
                                 draw_again));
  }
}

}  // namespace assize
