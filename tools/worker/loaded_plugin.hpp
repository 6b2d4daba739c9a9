// With batch_steps, the one place that speaks the C ABI. For workers only.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <vector>

#include "lanes/protocol.hpp"

namespace assize {

class LoadedPlugin {
 public:
  // Throws PluginError.
  explicit LoadedPlugin(const std::filesystem::path& file);
  LoadedPlugin(const LoadedPlugin&) = delete;
  LoadedPlugin& operator=(const LoadedPlugin&) = delete;
  ~LoadedPlugin();

  PluginDescription describe() const;
  bool is_cooperative() const { return extension(ASSIZE_COOPERATIVE_EXTENSION) != nullptr; }
  Opened open(const std::vector<SettingValue>& settings);
  Answer judge(const Request& request, const std::atomic<bool>& cancelled) const;

  // For an extension's functions, which take a call as `judge` does.
  using Function = std::function<void(void* judge, const assize_call* call)>;
  const void* extension(const char* name) const {
    return entry_.extension ? entry_.extension(name) : nullptr;
  }
  Answer call(const Request& request, const std::atomic<bool>& cancelled, const Function& function) const;

 private:
  assize_plugin entry_{};
  void* judge_ = nullptr;
};

}  // namespace assize
