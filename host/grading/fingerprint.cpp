#include "grading/fingerprint.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "core/lookup.hpp"
#include "grading/judge_files.hpp"
#include "grading/prompt.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// A checkout on Windows changes a text file's line endings and nothing else.
Digest content_digest(const fs::path& file) {
  constexpr std::uintmax_t largest_text = std::uintmax_t{8} << 20;
  if (fs::file_size(file) > largest_text) return sha256_of_file(file);
  const std::string content = read_file(file);
  return sha256(content.find('\0') == std::string::npos ? unix_line_endings(content) : content);
}

// Editors add and drop blanks at the ends of lines and of the file, unasked.
std::string tidied(std::string_view text) {
  std::string kept;
  for (const std::string_view line : split(text.substr(0, text.find_last_not_of(" \t\n") + 1), '\n')) {
    kept.append(line.substr(0, line.find_last_not_of(" \t") + 1)).append("\n");
  }
  return text.empty() ? "" : kept;
}

FingerprintInput setting_input(const CheckedSetting& setting, const fs::path& root) {
  std::vector<std::string> items;
  Hasher hasher;
  for (const std::string& item : setting.items) {
    items.push_back(root.has_relative_path() ? replace_all(item, root.string() + "/", "") : item);
    hasher.field("item", items.back());
  }
  // People put tokens in headers, so a table is never shown.
  return {"setting " + setting.declared.name, hasher.finish().hex(),
          setting.declared.type == ASSIZE_SETTING_TABLE ? "(a table)" : join(items, " ")};
}

}  // namespace

FingerprintInput plain_input(std::string_view label, const std::string& value) {
  return {std::string(label), sha256(value).hex(), value};
}

FingerprintInputs operator+(FingerprintInputs first, const FingerprintInputs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Fingerprint fingerprint_of(const FingerprintInputs& inputs) {
  constexpr std::size_t part_digits = 16;
  Fingerprint fingerprint;
  Hasher hasher;
  for (const FingerprintInput& input : inputs) {
    hasher.field(input.label, input.digest);
    fingerprint.parts.push_back({input.label, input.digest.substr(0, part_digits)});
  }
  fingerprint.digest = hasher.finish().hex();
  return fingerprint;
}

bool JudgeIdentity::files_changed() const {
  std::error_code gone;
  return std::ranges::any_of(
      files, [&](const auto& file) { return fs::last_write_time(file.first, gone) != file.second; });
}

JudgeIdentity identify(const JudgeConfig& judge, const Adapter& adapter, const fs::path& project_root) {
  const PluginDescription& plugin = adapter.plugin;
  JudgeIdentity identity{{plain_input("adapter", judge.adapter),
                          plain_input("adapter revision", fmt::format("{} {}", plugin.name, plugin.revision)),
                          plain_input(plugin_file_label, adapter.is_own ? own_plugin : adapter.file.sha256)}};
  for (const CheckedSetting& setting : adapter.settings) {
    if (setting.declared.has(ASSIZE_CHANGES_SCORES))
      identity.inputs.push_back(setting_input(setting, project_root));
  }
  const JudgeFiles found = find_judge_files(judge, adapter.settings, project_root);
  const auto add_file = [&](std::string_view label, const fs::path& name) {
    const fs::path path = project_root / name;
    identity.files.emplace_back(path, fs::last_write_time(path));
    identity.inputs.push_back({fmt::format("{}{}", label, repaired_utf8(name.string())),
                               content_digest(path).hex(), counted(fs::file_size(path), "byte")});
  };
  for (const fs::path& name : found.near) add_file("file ", name);
  for (const fs::path& name : found.far) add_file(far_file_label, name);
  identity.code_unknown = !found.has_code && find_by(plugin.settings, "depends", &DeclaredSetting::name) &&
                          !find_by(judge.settings, "depends", &Setting::name);
  return identity;
}

FingerprintInputs prompt_inputs(const MetricConfig& metric, Shape shape) {
  const Rubric& rubric = metric.rubric;
  const bool has_criteria = !rubric.criteria.empty();
  FingerprintInputs inputs{
      plain_input("metric name", metric.name),
      {"rubric", Hasher().field(has_criteria ? "criteria" : "free text", tidied(rubric.text)).finish().hex(),
       rubric.text.empty() ? "none" : counted(count_characters(rubric.text), "character")},
      plain_input("kind of case", shape == Shape::pair ? "pair" : "single output"),
      plain_input("prompt version", std::to_string(prompt_version))};
  if (contains(rubric.needs, FieldName::criteria)) inputs.push_back(plain_input("case's criteria", "sent"));
  return inputs;
}

FingerprintInputs reading_inputs(int reader_version, std::size_t max_input_chars) {
  return {plain_input("parser version", std::to_string(reader_version)),
          plain_input("max_input_chars", std::to_string(max_input_chars))};
}

FingerprintInputs pair_inputs(double tie_margin, bool swap) {
  return {plain_input("tie_margin", json::dump(tie_margin)), plain_input("swap", json::dump(swap))};
}

}  // namespace assize
