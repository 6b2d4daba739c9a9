// Grades by a built-in check, which sees the whole case and asks nobody.
#include "checks/checks.hpp"
#include "graders/table.hpp"

namespace assize {
namespace {

class CheckGrader : public Grader {
 public:
  explicit CheckGrader(const CheckConfig& check) : check_(check) {}

  Task<Grade> grade(ShownCase shown, Asker& /*asker*/) const override {
    try {
      Score score = check_.test(*shown.text);
      if (check_.negate) score.value = 1 - score.value;
      if (shown.facts->withheld) score.rationale = "Its data_policy withholds what the check found.";
      co_return Grade{{std::move(score)}};
    } catch (const CannotCheck& fault) {
      co_return Grade{{Unscored{Failure::missing, fault.what()}}};
    }
  }

  FingerprintInputs fingerprint_inputs() const override {
    FingerprintInputs inputs{plain_input("check version", std::to_string(checks_version)),
                             plain_input("negate", json::dump(check_.negate))};
    for (const auto& [name, value] : check_.settings) inputs.push_back(plain_input(name, json::dump(value)));
    return inputs;
  }

 private:
  const CheckConfig& check_;
};

}  // namespace

std::unique_ptr<Grader> by_check(const GraderSetup& setup, const MakeInner& inner) {
  if (!setup.metric.check) return inner(setup);
  if (setup.shape == Shape::pair) {
    throw SetupError(setup.metric.name +
                     " is a check, which reads one output, but the cases are pairs. Give it "
                     "a project whose cases have `output`.");
  }
  return std::make_unique<CheckGrader>(*setup.metric.check);
}

}  // namespace assize
