#include "analysis/pairing.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/candidate_naming.hpp"
#include "analysis/schedule.hpp"
#include "project/case_keys.hpp"
#include "project/conversation.hpp"
#include "project/repeats.hpp"
#include "records/row_json.hpp"
#include "support/folding.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

json::Value cell_of(const Field& field) {
  return field.structured ? json::parse(field.text) : json::Value(field.text);
}

bool same_field(FieldName name, const Field& one, const Field& other) {
  return one.text == other.text || keys_of("", {{name, one}}).text == keys_of("", {{name, other}}).text;
}

// Of two conversations, such as those that differ in their system prompts.
json::Array shared_messages(const Field& one, const Field& other) {
  if (!conversation_of(one) || !conversation_of(other)) return {};
  const json::Value mine = cell_of(one);
  const json::Value theirs = cell_of(other);
  std::set<std::string> known;
  for (const json::Value& message : theirs.as_array()) known.insert(json::dump(message));
  json::Array shared;
  std::ranges::copy_if(mine.as_array(), std::back_inserter(shared),
                       [&](const json::Value& message) { return known.contains(json::dump(message)); });
  return shared;
}

// A tag that only one has would describe that output, and not the pair.
std::vector<Tag> shared_tags(const CaseEntry& a, const CaseEntry& b) {
  std::vector<Tag> shared;
  std::ranges::copy_if(a.tags, std::back_inserter(shared), [&](const Tag& tag) {
    const auto is_same = [&](const Tag& other) {
      return other.name == tag.name && folded_case(other.text) == folded_case(tag.text);
    };
    return std::ranges::any_of(b.tags, is_same);
  });
  return shared;
}

}  // namespace

void Pairing::add(const CaseEntry& entry) {
  if (entry.text.shape() == Shape::pair) {
    throw SetupError({path_, entry.line},
                     "this case is a pair already. Judge such a file with `assize run`, and give `assize "
                     "pairs` single outputs.");
  }
  const Measures measures = by_id_ ? keyed_by(entry.id) : measures_of(entry.text);
  if (entry.withheld) {
    ++summary_.withheld;
  } else if (entry.no_output) {
    ++summary_.no_output;
  } else if (measures.input == 0 && measures.context == 0) {
    ++summary_.no_input;
  } else {
    outputs_.push_back({entries_.pack(entry), entry.group_name});
    posed_.push_back({measures.input, measures.context, static_cast<std::uint32_t>(files_.size() - 1),
                      names_.number_of(entry.model)});
  }
}

void Pairing::name_candidates() {
  const CandidateNames models = std::exchange(names_, {});
  std::vector<CandidateSource> sources(files_.size());
  for (std::size_t file = 0; file < files_.size(); ++file) {
    const auto inputs = [this, file] {
      std::vector<std::uint64_t> keys;
      for (const Posed& one : posed_) {
        if (one.source == file) keys.push_back(question_key({one.input, one.context}));
      }
      return keys;
    };
    sources[file] = {files_[file], files_[file], {}, inputs};
  }
  for (const Posed& one : posed_) {
    if (!models[one.candidate].empty()) sources[one.source].models.insert(models[one.candidate]);
  }
  const CandidateNaming naming(std::move(sources));
  for (Posed& one : posed_) one.candidate = names_.number_of(naming.name(one.source, models[one.candidate]));
}

// By question. Two files may give one question different groups, which then become one.
std::vector<std::string> Pairing::group_names(std::span<const std::uint32_t> questions) const {
  Groups groups(outputs_.size());
  std::map<std::string_view, std::size_t> firsts;
  for (std::size_t index = 0; index < outputs_.size(); ++index) {
    const std::string& name = outputs_[index].group;
    groups.join(questions[index], name.empty() ? index : firsts.try_emplace(name, index).first->second);
    groups.join(questions[index], index);
  }
  std::vector<std::string> names(outputs_.size());
  for (const auto& [name, first] : firsts) {
    if (std::string& chosen = names[groups.of(first).value()]; chosen.empty()) chosen = name;
  }
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (questions[index] == index) names[index] = names[groups.of(index).value()];
  }
  return names;
}

// Where a candidate answered a question several times, its second output is in the second round, and so on.
std::vector<std::vector<std::uint32_t>> Pairing::rounds_of(std::span<const std::uint32_t> outputs) const {
  std::vector<std::vector<std::uint32_t>> rounds;
  std::map<std::uint32_t, std::size_t> answered;
  for (const std::uint32_t output : outputs) {
    const std::size_t round = answered[posed_[output].candidate]++;
    (round < rounds.size() ? rounds[round] : rounds.emplace_back()).push_back(output);
  }
  return rounds;
}

void Pairing::add_cells(json::Object& row, std::uint32_t a, std::uint32_t b) {
  const auto first = unpack<CaseEntry>(entries_.read(outputs_[a].entry));
  const auto second = unpack<CaseEntry>(entries_.read(outputs_[b].entry));
  bool differing = false;
  for (const FieldName name : all_of<FieldName>()) {
    const Field* one = first.text.find(name);
    const Field* other = second.text.find(name);
    if (name == FieldName::output || (!one && !other)) continue;
    // One side's own context would favour that side.
    const bool shared = one && other && same_field(name, *one, *other);
    if (shared) {
      row.push_back({std::string(name_of(name)), cell_of(*one)});
    } else if (json::Array messages = one && other ? shared_messages(*one, *other) : json::Array();
               !messages.empty()) {
      row.push_back({std::string(name_of(name)), std::move(messages)});
    } else if (name == FieldName::input) {
      ++summary_.without_input;
    }
    differing |= !shared;
  }
  summary_.differing += differing ? 1 : 0;
  row.push_back({"output_a", cell_of(first.text.output())});
  row.push_back({"output_b", cell_of(second.text.output())});
  row.push_back({"model_a", names_[posed_[a].candidate]});
  row.push_back({"model_b", names_[posed_[b].candidate]});
  std::ranges::move(tags_as_json(shared_tags(first, second)), std::back_inserter(row));
}

PairingSummary Pairing::write(std::size_t reach,
                              const std::function<void(const json::Value&)>& write_row) && {
  name_candidates();
  summary_.candidates.resize(names_.size());
  const std::vector<std::uint32_t> questions = questions_of(posed_);
  const std::vector<std::string> groups = group_names(questions);
  Schedule schedule(names_.size(), reach);
  Groups pools(names_.size());

  const auto pair_up = [&](std::span<const std::uint32_t> outputs) {
    const std::size_t pairs_before = summary_.pairs;
    const std::string input = std::to_string(summary_.inputs + 1);
    const std::string& named = groups[outputs.front()];
    for (const std::vector<std::uint32_t>& round : rounds_of(outputs)) {
      std::vector<std::uint16_t> present(round.size());
      std::ranges::transform(round, present.begin(),
                             [&](std::uint32_t one) { return posed_[one].candidate; });
      summary_.alone += round.size() == 1 ? 1 : 0;
      summary_.every_pair += round.size() * (round.size() - 1) / 2;
      for (const Schedule::Meeting meeting : schedule.next(present)) {
        json::Object row{{"id", fmt::format("{}.{}", input, ++summary_.pairs - pairs_before)},
                         {"group", named.empty() ? fmt::format("input {}", input) : named}};
        add_cells(row, round[meeting.a], round[meeting.b]);
        write_row(std::move(row));
        ++summary_.candidates[present[meeting.a]].as_a;
        ++summary_.candidates[present[meeting.b]].as_b;
        pools.join(present[meeting.a], present[meeting.b]);
      }
    }
    summary_.inputs += summary_.pairs > pairs_before ? 1 : 0;
  };
  each_with_same_key(questions.size(), [&](std::uint32_t index) { return questions[index]; }, pair_up);

  for (std::size_t one = 0; one < names_.size(); ++one) {
    summary_.candidates[one].name = names_[one];
    summary_.candidates[one].pool = pools.of(one).value_or(one);
  }
  return std::move(summary_);
}

}  // namespace assize
