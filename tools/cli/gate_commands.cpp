// `approve` and `retire`: a person's decisions about a gate, put on its record.
#include <fmt/core.h>
#include <algorithm>

#include "cli/commands.hpp"
#include "config/names.hpp"
#include "console/terminal.hpp"
#include "core/lookup.hpp"
#include "gates/approval.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string required_text(std::string_view text, std::string_view option, std::string_view purpose) {
  if (trim(text).empty())
    throw SetupError(fmt::format("{} is empty. The record must say {}.", option, purpose));
  return repaired_utf8(trim(text));
}

Signature signature_of(const GateOptions& options) {
  return {required_text(options.approver, "--approver", "who decided"),
          required_text(options.rationale, "--rationale", "why"), utc_now()};
}

Terms checked(Terms terms, const DatasetConfig& dataset) {
  if (const std::optional<std::string> fault = terms.fault()) throw SetupError(*fault + ".");
  std::vector<std::string>& models = terms.allowed_models;
  for (std::string& model : models) model = required_text(model, "--allow-model", "which model");
  std::ranges::sort(models);
  models.erase(std::unique(models.begin(), models.end()), models.end());
  for (std::string& column : terms.each_slice) {
    const std::string* known = find_by(dataset.slices, folded_name(column), folded_name);
    if (!known)
      throw SetupError(
          fmt::format("--each-slice names `{0}`, which is not in `slices` under [dataset]. Add it there, as "
                      "in slices = [\"{0}\"].",
                      column));
    column = *known;
  }
  return terms;
}

}  // namespace

Exit approve_command(const CommonOptions& common, const ApproveOptions& options) {
  const Project project = load_project(common.config);
  const Approval approval{signature_of(options), checked(options.terms, project.dataset)};
  const ApprovalReport report = approve(project, options.metric, approval, common.data);
  print(common.json ? json::dump_pretty(approval_document(report))
                    : approval_summary(report, Terminal::standard_output()));
  return Exit::success;
}

Exit retire_command(const CommonOptions& common, const GateOptions& options) {
  const Signature signature = signature_of(options);
  const Project project = load_project(common.config);
  const ApprovalReport report = retire(project, options.metric, signature);
  print(common.json ? json::dump_pretty(retirement_document(report))
                    : retirement_summary(report, Terminal::standard_output()));
  return Exit::success;
}

}  // namespace assize
