#include "labelling/review_mark.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <charconv>

#include "core/lookup.hpp"
#include "grading/fingerprint.hpp"
#include "import/draw_token.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::string_view question_prefix = "_q";

}  // namespace

ReviewMark ReviewMark::of(const Project& project, const DatasetFacts& dataset, std::uint64_t seed) {
  ReviewMark mark{{fmt::format("{:016x}", seed), 0, dataset.digest.substr(0, draw_dataset_digits)}};
  for (const MetricConfig& metric : project.metrics) {
    if (!metric.check) mark.questions += question_of(metric);
  }
  return mark;
}

ReviewMark ReviewMark::read(std::string_view cell, const Place& place) {
  std::string_view rest = trim(cell);
  if (is_review_mark(rest)) rest.remove_prefix(review_mark.size());
  const std::size_t end = std::min(rest.find(question_prefix), rest.size());
  return {read_draw_token(rest.substr(0, end), place), std::string(rest.substr(end))};
}

std::uint64_t ReviewMark::seed() const {
  std::uint64_t number = 0;
  std::from_chars(draw.seed.data(), draw.seed.data() + draw.seed.size(), number, 16);
  return number;
}

std::string ReviewMark::cell(std::size_t size) const {
  return fmt::format("{}{}{}", review_mark, token_of({draw.seed, size, draw.dataset}), questions);
}

std::string question_of(const MetricConfig& metric) {
  constexpr std::size_t digits = 8;
  const FingerprintInputs prompt = prompt_inputs(metric, Shape::single);
  Hasher question;
  question.field(metric.name, find_by(prompt, std::string("rubric"), &FingerprintInput::label)->digest);
  question.field(name_of(metric.grader), fmt::format("{} {}", name_of(metric.of), name_of(metric.against)));
  // Only on a scale does a person need to know where passing begins.
  if (!metric.rubric.criteria.empty()) question.field("pass_score", json::dump(metric.pass_score));
  return std::string(question_prefix) + question.finish().hex().substr(0, digits);
}

}  // namespace assize
