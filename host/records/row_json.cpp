#include "records/row_json.hpp"

#include <fmt/compile.h>
#include <map>

#include "records/formats.hpp"

namespace assize {
namespace {

// Rows are written by the million, so they go straight to text.
void key(std::string& out, std::string_view name) { out.append(", \"").append(name).append("\": "); }

void member(std::string& out, std::string_view name, std::string_view text) {
  key(out, name);
  json::append_quoted(out, text);
}

void member(std::string& out, std::string_view name, double number) {
  key(out, name);
  json::append_number(out, number);
}

void member_unless_empty(std::string& out, std::string_view name, std::string_view text) {
  if (!text.empty()) member(out, name, text);
}

template <class Item, class Text>
void list_member(std::string& out, std::string_view name, const std::vector<Item>& items, Text text_of) {
  key(out, name);
  out += '[';
  for (const Item& item : items) {
    if (&item != items.data()) out += ", ";
    json::append_quoted(out, text_of(item));
  }
  out += ']';
}

void append_score(std::string& out, const Score& score) {
  member(out, "value", score.value);
  if (score.pair) {
    member(out, "winner", name_of(score.pair->winner));
    member(out, "value_a", score.pair->value_a);
    member(out, "value_b", score.pair->value_b);
    list_member(out, "order_winners", score.pair->order_winners, name_of<Winner>);
  }
  if (!score.criteria.empty()) {
    json::Object values;
    for (const CriterionScore& criterion : score.criteria)
      values.push_back({criterion.name, criterion.value});
    key(out, "criteria");
    json::append(out, std::move(values));
  }
  if (!score.parts.empty()) {
    key(out, "parts");
    json::append(out, to_json(score.parts));
  }
  member(out, "rationale", score.rationale);
  member_unless_empty(out, "served_model", score.served_model);
  member_unless_empty(out, "adaptation", score.adaptation);
}

double read_fraction(const json::Value& value) {
  const double number = value.as_number();
  if (number < 0 || number > 1) refuse_value(value, "on 0..1");
  return number;
}

template <class T = std::string>
T or_default(const json::Value& value) {
  return value.is_null() ? T() : from_json<T>(value);
}

Score read_score(const json::Value& object) {
  Score score{.value = read_fraction(object.at("value")),
              .rationale = object.at("rationale").as_string(),
              .served_model = or_default(object["served_model"]),
              .parts = or_default<std::vector<ScorePart>>(object["parts"]),
              .adaptation = or_default(object["adaptation"])};
  if (const json::Value* criteria = object.find("criteria")) {
    for (const auto& [name, value] : criteria->as_object())
      score.criteria.push_back({name, read_fraction(value)});
  }
  if (const json::Value* winner = object.find("winner")) {
    score.pair = {from_json<Winner>(*winner), read_fraction(object.at("value_a")),
                  read_fraction(object.at("value_b"))};
    score.pair->order_winners = from_json<std::vector<Winner>>(object.at("order_winners"));
  }
  return score;
}

void append_evidence(std::string& out, const Evidence& evidence) {
  member(out, "status", evidence.status());
  if (const Unscored* unscored = evidence.unscored()) {
    member(out, "reason", unscored->reason);
    if (!unscored->replies.empty()) {
      list_member(out, "replies", unscored->replies, [](std::string_view reply) { return reply; });
    }
  } else {
    append_score(out, *evidence.score());
  }
  list_member(out, "warnings", evidence.warnings.list(), name_of<Warning>);
  member(out, "judge", evidence.judge);
  member_unless_empty(out, "escalated_to", evidence.escalated_to);
  for (const Evidence& vote : evidence.votes) {
    const std::size_t start = out.append(&vote == evidence.votes.data() ? R"(, "votes": [)" : ", ").size();
    append_evidence(out, vote);
    out.replace(start, 2, "{").append(&vote == &evidence.votes.back() ? "}]" : "}");  // over its first comma
  }
}

Evidence read_evidence(const json::Value& object) {
  Evidence evidence{.judge = object.at("judge").as_string(),
                    .escalated_to = or_default(object["escalated_to"])};
  if (const json::Value* votes = object.find("votes"))
    std::ranges::transform(votes->as_array(), std::back_inserter(evidence.votes), read_evidence);
  if (object.at("status").as_string() == "ok") {
    evidence.outcome = read_score(object);
  } else {
    evidence.outcome = Unscored{from_json<Failure>(object.at("status")), object.at("reason").as_string(),
                                or_default<std::vector<std::string>>(object["replies"])};
  }
  for (const json::Value& code : object.at("warnings").as_array())
    evidence.warnings.add(from_json<Warning>(code));
  return evidence;
}

}  // namespace

json::Object tags_as_json(const std::vector<Tag>& tags) {
  std::map<std::string, json::Array> by_name;
  for (const auto& [name, text] : tags) by_name[name].emplace_back(text);
  json::Object object;
  object.reserve(by_name.size());
  for (const auto& [name, texts] : by_name)
    object.push_back({name, texts.size() == 1 ? texts[0] : json::Value(texts)});
  return object;
}

void append_row(std::string& out, const Row& row) {
  const CaseFacts& subject = row.subject;
  out += R"({"id": )";
  json::append_quoted(out, subject.id);
  member(out, "metric", row.metric);
  append_evidence(out, row.evidence);
  member_unless_empty(out, "model", subject.model);
  member_unless_empty(out, "model_b", subject.model_b);
  if (subject.withheld) out += R"(, "withheld": true)";
  if (subject.no_output) out += R"(, "no_output": true)";
  if (subject.must_pass) out += R"(, "must_pass": true)";
  if (!subject.tags.empty()) {
    key(out, "tags");
    json::append(out, tags_as_json(subject.tags));
  }
  const auto add = [&](auto format, std::uint64_t number) {
    fmt::format_to(std::back_inserter(out), format, number);
  };
  const Measures& measures = subject.measures;
  if (measures.input != 0) add(FMT_COMPILE(R"(, "input_digest": "{:016x}")"), measures.input);
  if (measures.context != 0) add(FMT_COMPILE(R"(, "context_digest": "{:016x}")"), measures.context);
  if (measures.length > 0) add(FMT_COMPILE(R"(, "length": {})"), measures.length);
  if (measures.length_b > 0) add(FMT_COMPILE(R"(, "length_b": {})"), measures.length_b);
  if (subject.group) add(FMT_COMPILE(R"(, "group": {})"), *subject.group);
  add(FMT_COMPILE(R"(, "position": {})"), subject.position);
  add(FMT_COMPILE(R"(, "input_key": "{:016x}")"), subject.input_key);
  add(FMT_COMPILE(R"(, "text_key": "{:016x}"}})"), subject.text_key);
}

Row read_row(const json::Value& object) {
  const auto digest = [](const json::Value& hex) {
    return hex.is_null() ? 0 : read_whole(hex.as_string(), 16);
  };
  CaseFacts subject{
      .id = object.at("id").as_string(),
      .position = object.at("position").as_count(),
      .input_key = read_whole(object.at("input_key").as_string(), 16),
      .text_key = read_whole(object.at("text_key").as_string(), 16),
      .model = or_default(object["model"]),
      .model_b = or_default(object["model_b"]),
      .withheld = object["withheld"] == true,
      .group = from_json<std::optional<std::size_t>>(object["group"]),
      .no_output = object["no_output"] == true,
      .must_pass = object["must_pass"] == true,
      .measures = {digest(object["input_digest"]), digest(object["context_digest"]),
                   or_default<std::size_t>(object["length"]), or_default<std::size_t>(object["length_b"])}};
  if (const json::Value* tags = object.find("tags")) {
    for (const auto& [name, value] : tags->as_object()) {
      for (const json::Value& text : value.if_array() ? value.as_array() : json::Array{value})
        subject.tags.push_back({name, text.as_string()});
    }
  }
  return {std::move(subject), object.at("metric").as_string(), read_evidence(object)};
}

}  // namespace assize
