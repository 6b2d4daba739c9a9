#include "adapters/start_judges.hpp"

#include <fmt/core.h>

#include "adapters/discovery.hpp"
#include "adapters/environment_secrets.hpp"
#include "adapters/function_command.hpp"
#include "adapters/settings.hpp"
#include "console/console.hpp"
#include "core/lookup.hpp"
#include "lanes/worker_transport.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

fs::path locate(const std::string& adapter) {
  if (const std::optional<fs::path> file = find_plugin(adapter)) return *file;
  std::vector<std::string> folders;
  for (const fs::path& folder : plugin_folders()) folders.push_back(folder);
  throw PluginError(fmt::format("there is no {} in {}", plugin_file_name(adapter), join(folders, ", ")));
}

// Others may install theirs in Assize's folder, or give theirs the name of one of ours in another folder.
bool is_own_plugin(const std::string& adapter, const fs::path& file) {
  std::error_code absent;
  return is_among(adapter, " anthropic command fake openai ") &&
         fs::equivalent(file, installed_plugin_folder() / plugin_file_name(adapter), absent);
}

void open_plugin(WorkerTransport& transport, const JudgeConfig& judge,
                 const std::vector<CheckedSetting>& settings, Secrets& secrets) {
  const Opened declined = transport.open(values_to_open_with(settings, secrets));
  if (!declined) return;
  if (!declined->bad_setting) throw PluginError(declined->reason);
  const Setting* setting = find_by(judge.settings, declined->setting, &Setting::name);
  throw SetupError(setting ? setting->place : judge.place, declined->reason);
}

Adapter load_adapter(const Project& project, bool needs_prices, const JudgeConfig& judge, Secrets& secrets) {
  if (needs_prices && !judge.prices) {
    throw SetupError(
        judge.place,
        fmt::format("--max-cost needs the prices of the judge {}. Add them for a million tokens, as "
                    "in prices = {{ input = 0.25, output = 2 }}, with 0 for a free judge.",
                    judge.name));
  }
  const fs::path file = locate(judge.adapter);
  auto transport = std::make_unique<WorkerTransport>(file, project.root, console(), secrets);
  const std::string digest = transport->sha256();
  if (judge.plugin_sha256 && *judge.plugin_sha256 != digest) {
    throw PluginError(fmt::format("{} has the SHA-256 {}, but plugin_sha256 pins {}", file.string(), digest,
                                  *judge.plugin_sha256));
  }
  try {
    const PluginDescription plugin = transport->load();
    const std::vector<CheckedSetting> settings = check_settings(judge, plugin);
    WorkerTransport& loaded = *transport;
    return {.plugin = plugin,
            .transport = std::move(transport),
            .settings = settings,
            .file = {repaired_utf8(file.string()), plugin.version, digest},
            .is_own = is_own_plugin(judge.adapter, file),
            .open = [&loaded, &judge, &project, settings, &secrets] {
              open_plugin(loaded, judge, on_this_machine(settings, judge, project.root), secrets);
            }};
  } catch (const PluginError& error) {
    throw PluginError(fmt::format("{} is broken: {}", file.string(), error.what()));
  }
}

}  // namespace

Judges start_judges(const Project& project, std::span<const MetricConfig> metrics, Judges::Options options) {
  options.secrets = environment_secrets();
  return {project, metrics, std::bind_front(load_adapter, std::cref(project), options.max_cost.has_value()),
          options, console()};
}

}  // namespace assize
