#include "ui/editor/recovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "base/file.hpp"
#include "base/path.hpp"

namespace phasebox::ui {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_recent_files = 10;

/// A copy is the scene itself under this comment, so that it can also be opened by hand.
constexpr std::string_view first_line = "# Unsaved changes to: ";
constexpr std::string_view second_line = "# Its fingerprint: ";
/// Then a line for each text that a panel held: this, the panel's name, a space, and the text.
constexpr std::string_view unfinished_line = "# Unfinished in: ";
/// Unicode's line separator, which stands for a line break there and does not end a comment.
constexpr std::string_view line_separator = "\u2028";

std::optional<std::string> read_if_possible(const fs::path& file) {
  try {
    return base::read_file(base::to_utf8(file));
  } catch (const base::FileError&) {
    return std::nullopt;
  }
}

bool write_if_possible(const fs::path& file, std::string_view bytes) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  try {
    base::write_file(base::to_utf8(file), bytes);
    return true;
  } catch (const base::FileError&) {
    return false;
  }
}

std::string with_all_replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

fs::path lock_file(fs::path copy) { return copy.replace_extension(".lock"); }

}  // namespace

std::optional<std::uint64_t> fingerprint_of(const fs::path& file) {
  const std::optional<std::string> bytes = read_if_possible(file);
  if (!bytes) return std::nullopt;
  // FNV-1a, since std::hash need not be the same at the next start.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : *bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

Recovery::Recovery(const fs::path& folder)
    : file_(folder / "unsaved" /
            fmt::format("{:x}.toml", std::chrono::system_clock::now().time_since_epoch().count())) {}

std::optional<Recovery> Recovery::left_behind(const fs::path& folder) {
  std::vector<fs::path> copies;
  std::error_code error;
  for (fs::directory_iterator entry(folder / "unsaved", error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() == ".toml") copies.push_back(entry->path());
  }
  std::sort(copies.rbegin(), copies.rend());
  for (const fs::path& copy : copies) {
    Recovery recovery(folder);
    recovery.file_ = copy;
    recovery.lock_ = std::make_unique<base::FileLock>(lock_file(copy));
    if (recovery.lock_->held() && recovery.read()) return recovery;
  }
  return std::nullopt;
}

bool Recovery::keep(const UnsavedWork& work) {
  if (!lock_) {
    std::error_code ignored;
    fs::create_directories(file_.parent_path(), ignored);
    lock_ = std::make_unique<base::FileLock>(lock_file(file_));
  }
  std::string path = work.path ? base::to_utf8(*work.path) : "";
  if (path.find('\n') != std::string::npos) path.clear();
  std::string head = fmt::format("{}{}\n", first_line, path);
  if (work.path) head += fmt::format("{}{}\n", second_line, work.fingerprint.value_or(0));
  for (const auto& [name, texts] : work.unfinished) {
    for (const std::string& text : texts)
      head += fmt::format("{}{} {}\n", unfinished_line, name, with_all_replaced(text, "\n", line_separator));
  }
  return write_if_possible(file_, head + work.text);
}

std::optional<UnsavedWork> Recovery::read() const {
  const std::optional<std::string> bytes = read_if_possible(file_);
  const std::size_t line_break = bytes ? bytes->find('\n') : std::string::npos;
  if (line_break == std::string::npos || !bytes->starts_with(first_line)) return std::nullopt;
  UnsavedWork work{bytes->substr(line_break + 1)};
  if (line_break > first_line.size())
    work.path = base::to_path(bytes->substr(first_line.size(), line_break - first_line.size()));
  if (work.text.starts_with(second_line)) {
    work.fingerprint = std::strtoull(work.text.c_str() + second_line.size(), nullptr, 10);
    work.text.erase(0, work.text.find('\n') + 1);
  }
  while (work.text.starts_with(unfinished_line) && work.text.find('\n') != std::string::npos) {
    const std::size_t end = work.text.find('\n');
    const std::string line = with_all_replaced(
        work.text.substr(unfinished_line.size(), end - unfinished_line.size()), line_separator, "\n");
    work.text.erase(0, end + 1);

    const std::size_t space = line.find(' ');
    work.unfinished[line.substr(0, space)].push_back(line.substr(space + 1));
  }
  return work;
}

void Recovery::discard() {
  if (!lock_) return;
  std::error_code ignored;
  fs::remove(file_, ignored);
  lock_.reset();
  fs::remove(lock_file(file_), ignored);
}

std::vector<fs::path> recent_files(const fs::path& folder) {
  const std::string list = read_if_possible(folder / "recent.txt").value_or("");
  std::vector<fs::path> files;
  for (std::size_t at = 0; at < list.size() && files.size() < most_recent_files;) {
    const std::size_t end = std::min(list.find('\n', at), list.size());
    const fs::path file = base::to_path(list.substr(at, end - at));
    std::error_code ignored;
    if (file.is_absolute() && fs::is_regular_file(file, ignored)) files.push_back(file);
    at = end + 1;
  }
  return files;
}

void note_recent_file(const fs::path& folder, const fs::path& file) {
  std::string list = base::to_utf8(file) + "\n";
  for (const fs::path& other : recent_files(folder)) {
    if (other != file) list += base::to_utf8(other) + "\n";
  }
  write_if_possible(folder / "recent.txt", list);
}

}  // namespace phasebox::ui
