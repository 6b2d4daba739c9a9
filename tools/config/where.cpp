#include "config/where.hpp"

#include "project/config.hpp"

namespace assize {
namespace {

// TOML reads meta.tier = "gold" as a table in a table.
void add_conditions(Where& where, const TomlEntry& table, const std::string& prefix) {
  if (table.keys().empty()) table.refuse(R"(names no column. Write { tier = "enterprise" }, or remove it.)");
  for (const TomlEntry& column : table.keys()) {
    const std::string name = prefix + column.name();
    if (column.value().if_object()) {
      add_conditions(where, column, name + '.');
      continue;
    }
    if (column.one_or_many().empty()) column.refuse("lists no value, so no case would match.");
    for (const TomlEntry& item : column.one_or_many()) {
      const json::Value& value = item.value();
      const bool is_figure = value.if_number() || value == true || value == false;
      where[name].insert(where_value(is_figure ? json::dump(value) : item.text()));
    }
  }
}

}  // namespace

Where read_where(const TomlEntry& table) {
  Where where;
  add_conditions(where, table, "");
  return where;
}

}  // namespace assize
