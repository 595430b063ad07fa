#pragma once

// What outlives the window, in the user's own folder: a copy of unsaved work, and the list of recent files.
// Both are conveniences, so failing to keep them stops nothing.

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file_lock.hpp"

namespace phasebox::ui {

struct UnsavedWork {
  std::string text;
  std::optional<std::filesystem::path> path;  ///< The file that it was an edit of.
  std::optional<std::uint64_t> fingerprint;   ///< Of that file, as the window last read or wrote it.
  std::map<std::string, std::vector<std::string>> unfinished;  ///< What the panels held, by Unfinished::name.
};

/// A number that changes with the file's bytes; none if it cannot be read.
std::optional<std::uint64_t> fingerprint_of(const std::filesystem::path& file);

/// One window's copy of its unsaved work. A lock, which the system drops however the program ends, tells a
/// copy that was left behind from that of another window which is still open.
class Recovery {
 public:
  /// With a name of its own, and nothing in it yet.
  explicit Recovery(const std::filesystem::path& folder);

  /// Takes over the latest copy that was left behind, if there is one.
  static std::optional<Recovery> left_behind(const std::filesystem::path& folder);

  /// False if it could not be written.
  bool keep(const UnsavedWork& work);
  std::optional<UnsavedWork> read() const;
  void discard();

 private:
  std::filesystem::path file_;
  std::unique_ptr<base::FileLock> lock_;
};

/// The latest first.
std::vector<std::filesystem::path> recent_files(const std::filesystem::path& folder);
void note_recent_file(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace phasebox::ui
