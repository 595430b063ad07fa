#include "base/file.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <optional>
#include <thread>
#include <utility>
#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "base/file_lock.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace phasebox::base {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

File open_file(const fs::path& path, const char* mode) {
#ifdef _WIN32
  return File(_wfopen(path.c_str(), fs::path(mode).c_str()));
#else
  return File(std::fopen(path.c_str(), mode));
#endif
}

bool reaches_disk(std::FILE* file) {
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;  // not every file system can
#endif
}

std::error_code last_error() { return {errno, std::generic_category()}; }

// On Windows a file cannot be written or replaced while Excel, OneDrive or a virus scanner has it open. The C
// library reports that as it does a read-only file, so the next two functions ask Windows itself.
constexpr std::errc in_use = std::errc::device_or_resource_busy;

std::error_code open_existing(const fs::path& path, File& file) {
  file = open_file(path, "ab");
  if (file) return {};
#ifdef _WIN32
  if (GetLastError() == ERROR_SHARING_VIOLATION) return std::make_error_code(in_use);
#endif
  return last_error();
}

std::error_code move_over(const fs::path& from, const fs::path& to) {
#ifdef _WIN32
  if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return {};
  // Both the file and its folder have proved writable by now, so a refusal is another program's doing.
  const DWORD cause = GetLastError();
  if (cause == ERROR_SHARING_VIOLATION || cause == ERROR_ACCESS_DENIED) return std::make_error_code(in_use);
  return {static_cast<int>(cause), std::system_category()};
#else
  std::error_code error;
  fs::rename(from, to, error);
  return error;
#endif
}

/// A scanner lets go of a file within a moment, so one that is in use is tried again for about a second.
template <class Attempt>
std::error_code patiently(const Attempt& attempt) {
  std::error_code error = attempt();
  for (std::chrono::milliseconds pause(15); error == in_use && pause.count() < 500; pause *= 2) {
    std::this_thread::sleep_for(pause);
    error = attempt();
  }
  return error;
}

std::string why_not_written(std::error_code error) {
  if (error == in_use) return "another program has it open; close it there, or save under another name";
  if (error == std::errc::no_space_on_device) return "the disk is full; free some space or save elsewhere";
  if (error == std::errc::permission_denied || error == std::errc::read_only_file_system) {
    return "the file or its folder is read-only; save elsewhere";
  }
  if (error == std::errc::no_such_file_or_directory) return "its folder does not exist";
  if (error == std::errc::is_a_directory) return "it is a folder; give a file's name";
  return error.message();
}

/// Saving through a link changes the file that it points to, and keeps the link.
fs::path follow_links(fs::path path) {
  std::error_code error;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, error); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

constexpr std::string_view draft_prefix = ".phasebox-";

/// A program that is killed leaves its draft behind, and lets go of the lock beside it.
void clear_abandoned_drafts(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder / ".", error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() != ".tmp" || !to_utf8(entry->path().filename()).starts_with(draft_prefix))
      continue;
    const fs::path lock = fs::path(entry->path()).replace_extension(".lock");
    if (!FileLock(lock).held()) continue;
    std::error_code ignored;
    fs::remove(entry->path(), ignored);
    fs::remove(lock, ignored);
  }
}

}  // namespace

FileError::FileError(const std::string& path, const std::string& reason)
    : std::runtime_error(printable(path) + ": " + reason),
      reason_offset_(std::strlen(what()) - reason.size()) {}

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const auto too_large = [&] {
    return FileError(path, fmt::format("the file is too large; the limit is {:g} MB",
                                       static_cast<double>(max_bytes) / (1 << 20)));
  };
  std::error_code error;
  if (fs::is_directory(to_path(path), error)) throw FileError(path, "this is a folder, not a file");
  const File file = open_file(to_path(path), "rb");
  if (!file) throw FileError(path, "cannot read it: " + last_error().message());

  std::string bytes;
  if (const auto size = fs::file_size(to_path(path), error); !error) {
    if (size > max_bytes) throw too_large();
    bytes.reserve(size);
  }
  std::string piece(1 << 16, '\0');
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
    if (bytes.size() + count > max_bytes) throw too_large();
    bytes.append(piece, 0, count);
  }
  if (std::ferror(file.get()) != 0) throw FileError(path, "cannot read it: " + last_error().message());
  return bytes;
}

struct AtomicFile::State {
  std::string name;
  fs::path target;
  fs::path draft;  ///< Empty when writing straight to a device or a pipe, which cannot be replaced.
  File file;
  fs::path lock_file;
  std::optional<FileLock> lock;  ///< Held from before the draft is made until after it has gone.

  /// Those with a draft. A signal handler can be handed nothing, so this one list is global.
  static inline std::array<std::atomic<const State*>, 16> unfinished{};

  static void relist(const State* from, const State* to) {
    for (auto& slot : unfinished) {
      if (const State* expected = from; slot.compare_exchange_strong(expected, to)) return;
    }
  }

  void unlock() {
    relist(this, nullptr);
    lock.reset();
    std::error_code ignored;
    fs::remove(std::exchange(lock_file, {}), ignored);
  }

  ~State() { unlock(); }

  [[noreturn]] void fail(std::error_code error = last_error()) const {
    throw FileError(name, "cannot write it: " + why_not_written(error));
  }
};

AtomicFile::AtomicFile(const std::string& path) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.name = path;
  if (path.empty()) throw FileError("\"\"", "cannot write it: the file's name is empty");
  std::error_code ignored;
  const fs::file_status status = fs::status(to_path(path), ignored);
  if (fs::is_directory(status)) state.fail(std::make_error_code(std::errc::is_a_directory));
  if (fs::exists(status)) {
    // Replacing a file asks only its folder's leave, so ask the file's own as well.
    if (const auto error = patiently([&] { return open_existing(to_path(path), state.file); }))
      state.fail(error);
    if (!fs::is_regular_file(status)) return;
    state.file.reset();
  }

  state.target = follow_links(to_path(path));
  clear_abandoned_drafts(state.target.parent_path());
  for (auto stamp = std::chrono::steady_clock::now().time_since_epoch().count(); !state.file; ++stamp) {
    State::relist(&state, nullptr);
    state.draft = state.target.parent_path() / fmt::format("{}{:x}.tmp", draft_prefix, stamp);
    state.lock_file = fs::path(state.draft).replace_extension(".lock");
    State::relist(nullptr, &state);
    state.lock.emplace(state.lock_file);
    state.file = open_file(state.draft, "wbx");
    if (!state.file && errno != EEXIST) state.fail();
  }
  if (fs::exists(status)) fs::permissions(state.draft, status.permissions(), ignored);
}

AtomicFile::~AtomicFile() {
  state_->file.reset();
  std::error_code ignored;
  if (!state_->draft.empty()) fs::remove(state_->draft, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), state_->file.get()) != bytes.size()) state_->fail();
}

void AtomicFile::commit() {
  State& state = *state_;
  if (std::fflush(state.file.get()) != 0) state.fail();
  if (state.draft.empty()) return;
  if (!reaches_disk(state.file.get()) || std::fclose(state.file.release()) != 0) state.fail();
  if (const auto error = patiently([&] { return move_over(state.draft, state.target); })) state.fail(error);
  state.unlock();
  state.draft.clear();
}

void AtomicFile::abandon_all() noexcept {
  for (const State* state : State::unfinished) {
    if (state == nullptr) continue;
#ifdef _WIN32
    if (state->file) _close(_fileno(state->file.get()));
    _wunlink(state->draft.c_str());
    _wunlink(state->lock_file.c_str());
#else
    unlink(state->draft.c_str());
    unlink(state->lock_file.c_str());
#endif
  }
}

void write_file(const std::string& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace phasebox::base
