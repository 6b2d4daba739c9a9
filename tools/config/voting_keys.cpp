#include "config/voting_keys.hpp"

#include <fmt/core.h>
#include <span>

#include "config/names.hpp"
#include "config/table_keys.hpp"
#include "core/lookup.hpp"

namespace assize {
namespace {

constexpr std::size_t most_samples = 100;

std::vector<std::string> read_members(const TomlEntry& entry, const Project& project) {
  std::vector<std::string> names;
  for (const TomlEntry& item : entry.value().if_array() ? std::span(entry.items()) : std::span(&entry, 1)) {
    const std::string& name = judge_named(project, item.text(), item.place()).name;
    if (contains(names, name))
      item.refuse(fmt::format("names `{}` twice. To ask a judge several times, set `samples`.", name));
    names.push_back(name);
  }
  if (names.empty()) entry.refuse("must name at least one judge.");
  return names;
}

bool is_set_to_temperature_zero(const JudgeConfig& judge) {
  const auto is_zero = [](const json::Value& value) { return value.if_number() && value.as_number() == 0; };
  const Setting* temperature = find_by(judge.settings, "temperature", &Setting::name);
  const Setting* extra = find_by(judge.settings, "extra_body", &Setting::name);
  return (temperature && is_zero(temperature->value)) || (extra && is_zero(extra->value["temperature"]));
}

void read_samples(const TomlEntry& entry, const Project& project, Voting& voting) {
  voting.samples = entry.count(1, most_samples);
  for (const std::string& name : voting.judges) {
    if (voting.samples == 1 ||
        !is_set_to_temperature_zero(*find_by(project.judges, name, &JudgeConfig::name)))
      continue;
    entry.refuse(
        fmt::format("would pay for the same answer {} times, since the judge `{}` has a temperature of 0. "
                    "Raise its `temperature`, or take that key out.",
                    voting.samples, name));
  }
}

void read_escalation(const TomlEntry& table, const Project& project, double pass_score, Voting& voting) {
  const TomlEntry* target = table.find("escalate_to");
  const TomlEntry* when = table.find("escalate_when");
  if (when && !target)
    when->refuse("does nothing without `escalate_to`, the judge that decides escalated cases.");
  if (!target) return;
  const std::string& name = judge_named(project, target->text(), target->place()).name;
  voting.escalates = when ? read_one_of<Escalate>(*when, all_of<Escalate>()) : Escalate::unsure;
  if (contains(voting.judges, name))
    target->refuse(fmt::format("must name another judge: `{}` has already answered.", name));
  voting.judges.push_back(name);
  if (passes(0, pass_score)) target->refuse("needs a `pass_score` above 0, since every answer passes at 0.");
}

}  // namespace

void read_judges(const TomlEntry& table, const Project& project, MetricConfig& metric) {
  const TomlEntry& judge = *table.find("judge");
  Voting voting{.judges = read_members(judge, project), .place = judge.place()};
  metric.judge = voting.judges.front();
  if (const TomlEntry* entry = table.find("samples")) read_samples(*entry, project, voting);
  const bool has_several_votes = voting.members() * voting.samples > 1;
  if (const TomlEntry* entry = table.find("combine")) {
    voting.combine = read_one_of<Combine>(*entry, all_of<Combine>());
    if (!has_several_votes) entry->refuse("has nothing to combine. List several judges, or set `samples`.");
  }
  read_escalation(table, project, metric.pass_score, voting);
  if (has_several_votes || voting.escalates) metric.voting = std::move(voting);
}

}  // namespace assize
