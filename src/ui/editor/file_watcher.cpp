#include "ui/editor/file_watcher.hpp"

#include <utility>

namespace phasebox::ui {

FileWatcher::FileWatcher(std::function<void()> on_change)
    : on_change_(std::move(on_change)), thread_([this] { work(); }) {}

FileWatcher::~FileWatcher() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_requested_.notify_one();
  thread_.join();
}

FileWatcher::Stamp FileWatcher::stamp_of(const std::filesystem::path& file) {
  std::error_code missing;
  return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

void FileWatcher::watch(const std::optional<std::filesystem::path>& file) {
  const std::lock_guard lock(mutex_);
  file_ = file;
  if (file) reported_ = stamp_of(*file);
  changed_ = false;
}

bool FileWatcher::take_change() {
  const std::lock_guard lock(mutex_);
  return std::exchange(changed_, false);
}

void FileWatcher::work() {
  Stamp previous{};
  std::unique_lock lock(mutex_);
  while (!stop_requested_.wait_for(lock, std::chrono::milliseconds(200), [&] { return stopping_; })) {
    if (!file_) continue;
    // A network drive may take its time, and the window must not wait for it.
    const std::filesystem::path file = *file_;
    lock.unlock();
    const Stamp now = stamp_of(file);
    lock.lock();
    if (file == file_ && now == previous && now != reported_) {
      reported_ = now;
      changed_ = true;
      on_change_();
    }
    previous = now;
  }
}

}  // namespace phasebox::ui
