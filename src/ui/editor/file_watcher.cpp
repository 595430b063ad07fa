#include "ui/editor/file_watcher.hpp"

#include <utility>

namespace phasebox::ui {

FileWatcher::FileWatcher(std::function<void()> on_change) : on_change_(std::move(on_change)) {}

FileWatcher::Stamp FileWatcher::stamp_of(const std::filesystem::path& file) {
  std::error_code missing;
  return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

void FileWatcher::watch(const std::optional<std::filesystem::path>& file) {
  const std::lock_guard lock(mutex_);
  file_ = file;
  if (file) reported_ = stamp_of(*file);
  changed_ = false;
  if (file) background_.wake();
}

bool FileWatcher::take_change() {
  const std::lock_guard lock(mutex_);
  return std::exchange(changed_, false);
}

base::Background::Pause FileWatcher::look() {
  std::unique_lock lock(mutex_);
  if (!file_) return std::nullopt;
  // A network drive may take its time, and the window must not wait for it.
  const std::filesystem::path file = *file_;
  lock.unlock();
  const Stamp now = stamp_of(file);
  lock.lock();
  if (std::exchange(seen_, now) == now && file == file_ && now != reported_) {
    reported_ = now;
    changed_ = true;
    // Waking takes SDL's lock, which the window may hold while it waits for ours.
    lock.unlock();
    on_change_();
  }
  return std::chrono::milliseconds(200);
}

}  // namespace phasebox::ui
