#include "core/slices.hpp"

#include <algorithm>

#include "core/distributions.hpp"
#include "core/lookup.hpp"

namespace assize {
namespace {

// The most that people would pass of a slice in which the judge passes `passed` cases.
double upper_limit(const Confusion& errors, const Tally& tally, std::size_t passed, double weight, double z) {
  // So far out in the tail, the limit of a few cases is too low without a continuity correction.
  const auto corrected = [&](std::size_t count) {
    const Share share = Share(count, tally.cases()).weighted(weight);
    return Share(std::min(share.whole, share.part + 0.5), share.whole);
  };
  // This one holds whatever the judge's catch rate, of which a good release's audit says nothing.
  const Share by_true_passes(wilson(corrected(passed), z).upper,
                             wilson({errors.tp, errors.people_passed()}, z).lower);
  return std::min({carried(errors, corrected(passed), z).upper, by_true_passes.rate().value_or(1),
                   wilson(corrected(tally.cases() - tally.people_failed()), z).upper});
}

}  // namespace

std::optional<std::size_t> slice_index(std::span<const Slice> slices, std::string_view column,
                                       std::string_view value) {
  using Name = std::pair<std::string_view, std::string_view>;
  const auto found = std::ranges::equal_range(
      slices, Name(column, value), {}, [](const Slice& slice) { return Name(slice.column, slice.value); });
  return found.empty() ? std::nullopt : std::optional<std::size_t>(found.begin() - slices.begin());
}

void each_value(const CaseFacts& subject, std::string_view column,
                const std::function<void(const std::string&)>& visit) {
  if (!find_by(subject.tags, column, &Tag::name)) visit({});
  for (const Tag& tag : subject.tags) {
    if (tag.name == column) visit(tag.text);
  }
}

void add_to_slices(std::span<Tally> tallies, std::span<const Slice> slices, const CaseFacts& subject,
                   const Evidence& evidence, bool people_failed) {
  for (auto first = slices.begin(); first != slices.end();
       first = std::ranges::upper_bound(slices, first->column, {}, &Slice::column)) {
    each_value(subject, first->column, [&](const std::string& value) {
      tallies[slice_index(slices, first->column, value).value()].add(subject, evidence, people_failed);
    });
  }
}

std::vector<SliceCheck> check_slices(std::span<const Tally> tallies, std::span<const Slice> slices,
                                     const std::optional<Confusion>& errors, const Terms& terms) {
  const auto is_held = [&](const Slice& slice) { return contains(terms.each_slice, slice.column); };
  const auto held = static_cast<double>(std::ranges::count_if(slices, is_held));
  std::vector<SliceCheck> checks(tallies.size());
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    const Tally& tally = tallies[i];
    const double weight = slices[i].case_weight;
    const auto upper_at = [&](std::size_t passed, double z) {
      return errors ? upper_limit(*errors, tally, passed, weight, z)
                    : Share(passed, tally.cases()).rate().value_or(1);
    };
    const std::size_t not_failed = tally.cases() - tally.count(Standing::failed);
    Bounds& bounds = checks[i].bounds;
    bounds = (errors ? carried_bounds(*errors, tally, weight, terms.confidence) : exact_bounds(tally)).bounds;
    if (errors) {
      bounds.upper = std::min(bounds.upper, upper_at(not_failed, normal_quantile(terms.confidence)));
      const double rest = 1 - Share(tally.people_failed(), tally.cases()).rate().value_or(0);
      for (double* figure : {&bounds.lower, &bounds.estimate})
        *figure = std::min({*figure, rest, bounds.upper});
    }
    if (!is_held(slices[i])) continue;
    // Each gets a share of the error, or many slices would fail a good release by chance.
    const double z = normal_quantile(1 - (1 - terms.confidence) / held);
    checks[i].could_be_below = !reaches(upper_at(tally.count(Standing::passed), z), *terms.threshold);
    checks[i].below = checks[i].could_be_below && !reaches(upper_at(not_failed, z), *terms.threshold);
  }
  return checks;
}

}  // namespace assize
