// Options as users type them, each read strictly.
#pragma once

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <assize/json.hpp>
#include <charconv>
#include <functional>

#include "core/run_facts.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {

// CLI11 would read "-1" as a huge count and "010" as octal, and takes "nan" for a number.
inline std::size_t count_from(const std::string& flag, std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw SetupError(fmt::format("{} takes a whole number, not \"{}\"", flag, text));
  }
  return count;
}

inline double number_from(const std::string& flag, const std::string& text) {
  if (const std::optional<double> number = parse_number(text)) return *number;
  throw SetupError(fmt::format("{} takes a number such as 0.8, not \"{}\"", flag, text));
}

inline fs::path path_from(const std::string& flag, const std::string& text) {
  if (text.empty()) throw SetupError(flag + " takes a path, and this one is empty");
  return text;
}

inline std::string text_from(const std::string& flag, const std::string& text) {
  if (!json::is_utf8(text)) throw SetupError(flag + " is not UTF-8");
  return text;
}

inline Shard shard_from(const std::string& flag, const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const Shard shard =
      parts.size() == 2 ? Shard{count_from(flag, parts[0]), count_from(flag, parts[1])} : Shard{0, 0};
  if (shard.index == 0 || shard.index > shard.count) {
    throw SetupError(fmt::format("{} takes K/N with K from 1 to N, such as 2/4, not \"{}\"", flag, text));
  }
  return shard;
}

// One subcommand's options, each read by one of the functions above.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(app) {}

  CLI::Option* path(const std::string& name, auto& target, const char* help, const char* type = "FILE") {
    return option(name, help, type,
                  [&target, name](const std::string& text) { target = path_from(name, text); });
  }
  CLI::Option* paths(const std::string& name, std::vector<fs::path>& target, const std::string& help) {
    return list(name, target, path_from, help + "; a file or a folder, and may be repeated", "PATH");
  }

  CLI::Option* files(const std::string& name, std::vector<fs::path>& target, const std::string& help) {
    return list(name, target, path_from, help + "; may be repeated", "FILE");
  }

  // One or more paths, with no flag before them.
  void operands(const std::string& name, std::vector<fs::path>& target, const char* help, const char* type) {
    option(name, help, type,
           [&target, type](const std::string& text) { target.push_back(path_from(type, text)); })
        ->expected(1, -1)
        ->allow_extra_args()
        ->required();
  }

  CLI::Option* count(const std::string& name, auto& target, const char* help) {
    return option(name, help, "N",
                  [&target, name](const std::string& text) { target = count_from(name, text); });
  }
  CLI::Option* number(const std::string& name, auto& target, const char* help) {
    return option(name, help, "X",
                  [&target, name](const std::string& text) { target = number_from(name, text); });
  }
  CLI::Option* text(const std::string& name, auto& target, const std::string& help) {
    return option(name, help, "TEXT",
                  [&target, name](const std::string& given) { target = text_from(name, given); });
  }
  CLI::Option* texts(const std::string& name, std::vector<std::string>& target, const std::string& help,
                     const char* type = "TEXT") {
    return list(name, target, text_from, help + "; may be repeated", type);
  }
  CLI::Option* option(const std::string& name, const std::string& help, const char* type,
                      const std::function<void(const std::string&)>& take) {
    const auto take_each = [take](const CLI::results_t& values) {
      std::ranges::for_each(values, take);
      return true;
    };
    return app_.add_option(name, take_each, help)->type_name(type);
  }
  CLI::Option* flag(const std::string& name, bool& target, const std::string& help) {
    return app_.add_flag_callback(name, [&target] { target = true; }, help);
  }
  // It acts as soon as it is read, and so before any error in the rest of the line.
  void switch_on(const std::string& name, void (*action)(), const std::string& help) {
    app_.add_flag_callback(name, action, help)->trigger_on_parse();
  }

 private:
  template <class Item>
  CLI::Option* list(const std::string& name, std::vector<Item>& target,
                    Item (*read)(const std::string&, const std::string&), const std::string& help,
                    const char* type) {
    return option(name, help, type,
                  [&target, name, read](const std::string& text) { target.push_back(read(name, text)); })
        ->take_all();
  }

  CLI::App& app_;
};

}  // namespace assize
