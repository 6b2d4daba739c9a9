#include "import/import.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "import/converter.hpp"
#include "import/formats.hpp"
#include "import/labels.hpp"
#include "import/paths.hpp"
#include "import/row_reader.hpp"
#include "import/turns.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Labels often come in a file of their own, so their absence is a fault only once one is asked for.
void refuse_unmatched(const Table& table, const Parts& parts, const CaseSink& dataset) {
  for (const auto& [part, source] : parts.unmatched) {
    if (part == "criteria" && source == part) continue;  // the metric that needs them will say so
    const SetupError fault(
        {table.file()},
        fmt::format("no case has the column `{}`, which `columns` under [dataset] gives as `{}`. "
                    "Correct the name, or remove it there.",
                    source, part));
    if (!is_label_column(part)) throw SetupError(fault);
    dataset.spoil_labels(metric_of_label_column(part), fault);
  }
}

void warn_of_unread_input(const Table& table, Observer& observer) {
  std::vector<std::string> unread;
  for (const TableColumn& column : table.columns()) {
    if (!column.kept && !trim(column.name).empty()) unread.push_back(column.name);
  }
  if (unread.empty()) return;
  observer.notice(
      Observer::Level::warning,
      fmt::format("{} has no `input` column, so its cases do not say what was asked. If that is one of "
                  "{}, map it with columns = {{ input = \"NAME\" }} under [dataset].",
                  table.file(), shortened(join(unread, ", "), 200)));
}

void widen_lone_label(Parts& parts) {
  const auto is_label = [](const auto& played) { return is_label_column(played.first); };
  if (std::ranges::count_if(parts.played, is_label) != 1 || parts.unmatched.contains("label")) return;
  auto lone = parts.played.extract(std::ranges::find_if(parts.played, is_label));
  lone.key() = "label";
  parts.played.insert(std::move(lone));
}

std::string taken_for(const Table& table, const Conversion& conversion) {
  std::vector<std::string> titles;
  titles.reserve(conversion.exports.size());
  for (const Export* known : conversion.exports) titles.emplace_back(known->title);
  std::string named = join(titles, " that holds ");
  if (table.config().select.empty() || !conversion.filtered) return named;
  return named.empty() ? "the rows that `select` yields" : named + ", through `select`";
}

[[noreturn]] void refuse_no_cases(const Table& table, const Conversion& conversion) {
  throw SetupError(
      {table.file()},
      fmt::format("read as {}, the file holds no cases.{} If it is something else, change `format` or "
                  "`select` under [dataset].",
                  taken_for(table, conversion),
                  conversion.left_out > 0 ? " No span has the attributes of a model's call." : ""));
}

[[noreturn]] void refuse_no_outputs(const Table& table, const Conversion& conversion) {
  throw SetupError({table.file()},
                   fmt::format("read as {}, no case has an output: every request failed, each conversation "
                               "ends on the user's turn, or the outputs were not "
                               "recorded. If they are there, change `format` or `select` under [dataset].",
                               taken_for(table, conversion)));
}

std::string census(std::size_t cases, std::size_t without_output, std::size_t left_out) {
  std::string text = counted(cases, "case");
  if (without_output > 0) text += fmt::format(", {} with no output", with_commas(without_output));
  if (left_out > 0) text += fmt::format(", and {} with no model's call left out", counted(left_out, "trace"));
  return text;
}

FileReading reading_of(const Table& table, const Parts& parts, const Conversion& conversion) {
  FileReading reading{.taken_for = taken_for(table, conversion)};
  if (!conversion.exports.empty()) reading.format = conversion.exports.front()->name;
  std::set<std::size_t> read(parts.policies.begin(), parts.policies.end());
  for (const auto& [name, part] : parts.played) {
    const TableColumn& column = table.columns()[part.column];
    // A filter names every column that its format can have.
    if (column.filled || !conversion.filtered) reading.columns[name] = column.name;
    read.insert(part.column);
  }
  reading.absent_tags = table.config().tags;
  for (std::size_t index = 0; index < table.columns().size(); ++index) {
    const std::string& name = table.columns()[index].name;
    const auto is_this = [&](const std::string& tag) { return folded_cell(tag) == folded_cell(name); };
    if (std::erase_if(reading.absent_tags, is_this) > 0) continue;
    const auto leads_in = [&](const auto& played) { return is_path_into(played.second, name); };
    if (!read.contains(index) && !trim(name).empty() && std::ranges::none_of(reading.columns, leads_in))
      reading.unread.push_back(name);
  }
  return reading;
}

}  // namespace

FileReading read_cases(const fs::path& file, const Pieces& content, const DatasetConfig& config,
                       Observer& observer, const CaseSink& sink) {
  Table table(file.string(), config);
  Converter converter(table);
  read_by_name(content, converter);
  const Conversion conversion = std::move(converter).finish();
  if (table.rows() == 0 && conversion.filtered) refuse_no_cases(table, conversion);
  Parts parts = settle_parts(table);
  if (std::ranges::any_of(conversion.exports, &Export::lone_label_serves_all)) widen_lone_label(parts);

  if (table.rows() == 0) return {};
  RowReader reader(table, parts, conversion, sink);
  table.each_row([&](TableRow row) { reader.read(std::move(row)); });
  refuse_unmatched(table, parts, sink);
  if (reader.without_output() == reader.cases()) refuse_no_outputs(table, conversion);

  FileReading reading = reading_of(table, parts, conversion);
  reading.has_earlier_turns = reader.earlier_turns() > 0;
  if (reader.tags_turns()) std::erase(reading.absent_tags, turn_tag);
  if (!reading.taken_for.empty()) {
    observer.notice(Observer::Level::info,
                    fmt::format("Read {} as {}: {}.", table.file(), reading.taken_for,
                                census(reader.cases(), reader.without_output(), conversion.left_out)));
  }
  if (!parts.find("input")) warn_of_unread_input(table, observer);
  return reading;
}

Imported import_cases(const fs::path& file, const Pieces& content, const DatasetConfig& config,
                      Observer& observer) {
  DatasetBuilder builder(file, config.policy);
  FileReading reading = read_cases(
      file, content, config, observer,
      {std::bind_front(&DatasetBuilder::add, &builder), [](const std::string&, const SetupError&) {}});
  return {std::move(builder).finish(), std::move(reading)};
}

}  // namespace assize
