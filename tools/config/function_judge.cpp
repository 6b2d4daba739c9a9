#include "config/function_judge.hpp"

#include <re2/re2.h>

namespace assize {

bool names_function(const TomlEntry& table) {
  const TomlEntry* adapter = table.find("adapter");
  return table.find("function") && (!adapter || adapter->text() == "command");
}

void read_function(const TomlEntry& table, JudgeConfig& judge) {
  const TomlEntry& function = *table.find("function");
  std::string file, name;
  if (!RE2::FullMatch(function.text(), R"((.+\.py)(?::([\pL\pN_]+))?)", &file, &name))
    function.refuse(R"(must be a Python file, or one and a function in it, such as "judges.py:faithful".)");
  for (const char* key : {"command", "persistent"}) {
    if (const TomlEntry* entry = table.find(key))
      entry->refuse("cannot stand beside `function`. Remove one.");
  }
  judge.adapter = "command";
  judge.function_file = file;
  judge.concurrency = 1;  // each copy would load its own model
  // These words are in the fingerprint, so they can never change. The colon keeps the name from being a
  // file's.
  judge.settings = {
      {"command", json::Array{"python3", "-m", "assize._serve", file, ":" + name}, function.place()},
      {"persistent", true, function.place()}};
}

}  // namespace assize
