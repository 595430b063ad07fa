#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace phasebox::ui {

/// Looks at one file a few times a second, on a thread of its own, since an idle window draws no frames.
class FileWatcher {
 public:
  /// `on_change` is called on that thread.
  explicit FileWatcher(std::function<void()> on_change);
  FileWatcher(const FileWatcher&) = delete;
  FileWatcher& operator=(const FileWatcher&) = delete;
  ~FileWatcher();

  void watch(const std::optional<std::filesystem::path>& file);

  /// True once after the file has changed and then stayed the same for a moment, so that a text editor has
  /// finished writing it.
  bool take_change();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  static Stamp stamp_of(const std::filesystem::path& file);
  void work();

  std::function<void()> on_change_;
  std::mutex mutex_;
  std::condition_variable stop_requested_;
  std::optional<std::filesystem::path> file_;
  Stamp reported_{};
  bool changed_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace phasebox::ui
