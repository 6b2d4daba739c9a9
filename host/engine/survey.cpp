#include "engine/survey.hpp"

#include <algorithm>
#include <tuple>

#include "core/slices.hpp"
#include "support/folding.hpp"

namespace assize {
namespace {

// Some cases, and the groups that they are in.
struct Members {
  std::size_t cases = 0;
  std::vector<std::uint32_t> groups;  // of each that does not stand alone

  void add(const CaseFacts& subject) {
    ++cases;
    if (subject.group) groups.push_back(static_cast<std::uint32_t>(*subject.group));
  }

  std::pair<std::size_t, double> groups_and_weight() {
    std::ranges::sort(groups);
    std::size_t count = cases - groups.size();
    std::size_t squared_sizes = count;
    for (auto first = groups.begin(); first != groups.end(); ++count) {
      const auto size = std::ranges::upper_bound(groups, *first) - first;
      squared_sizes += static_cast<std::size_t>(size * size);
      first += size;
    }
    return {count, Share(cases, squared_sizes).rate().value_or(1)};
  }
};

}  // namespace

void add_to_profile(Profile& profile, const CaseFacts& subject) {
  for (const std::string* model : {&subject.model, &subject.model_b}) {
    if (!model->empty()) profile.models.insert(*model);
  }
  if (!subject.has_text()) return;
  ++profile.cases;
  if (!subject.model.empty()) ++profile.named;
  for (const FieldName name : all_of<FieldName>()) {
    // A metric that reads the criteria needs them, and no other may be blocked for lack of them.
    if (name != FieldName::criteria && (subject.measures.filled & bit_of(name)) != 0)
      ++profile.fields[std::string(name_of(name))];
  }
  profile.lengths.add(output_length(subject));
}

std::vector<std::uint32_t> positions_matching(const Dataset& dataset, const Where& where) {
  std::vector<std::uint32_t> positions;
  for (std::uint32_t position = 0; position < dataset.size(); ++position) {
    if (where.empty() || matches(where, dataset.facts_of(position))) positions.push_back(position);
  }
  return positions;
}

Survey survey(const Dataset& dataset, const DatasetConfig& config, const Where& where) {
  Survey found;
  Members all;
  std::map<std::pair<std::string, std::string>, Members> slices;
  for (std::size_t position = 0; position < dataset.size(); ++position) {
    const CaseFacts subject = dataset.facts_of(position);
    if (!matches(where, subject)) continue;
    add_to_profile(found.profile, subject);
    if (subject.must_pass) found.must_pass.insert(subject.id);
    all.add(subject);
    for (const std::string& column : config.slices) {
      each_value(subject, column, [&](const std::string& value) { slices[{column, value}].add(subject); });
    }
  }
  found.cases = all.cases;
  std::tie(found.groups, found.case_weight) = all.groups_and_weight();
  for (auto& [name, members] : slices) {
    found.slices.push_back({name.first, name.second, members.cases, members.groups_and_weight().second,
                            folded_case(name.second)});
  }
  return found;
}

}  // namespace assize
