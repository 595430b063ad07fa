#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>

#include "base/background.hpp"

namespace phasebox::ui {

/// Looks at one file a few times a second, in the background, since an idle window draws no frames.
class FileWatcher {
 public:
  /// `on_change` is called from there.
  explicit FileWatcher(std::function<void()> on_change);

  void watch(const std::optional<std::filesystem::path>& file);

  /// True once after the file has changed and then stayed the same for a moment, so that a text editor has
  /// finished writing it.
  bool take_change();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  static Stamp stamp_of(const std::filesystem::path& file);
  base::Background::Pause look();

  std::function<void()> on_change_;
  std::mutex mutex_;
  std::optional<std::filesystem::path> file_;
  Stamp seen_{};
  Stamp reported_{};
  bool changed_ = false;
  base::Background background_{[this] { return look(); }};
};

}  // namespace phasebox::ui
