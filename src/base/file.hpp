#pragma once

// Files by their UTF-8 paths, on every platform.

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace phasebox::base {

/// what() is `path: reason`.
class FileError : public std::runtime_error {
 public:
  FileError(const std::string& path, const std::string& reason);
  const char* reason() const { return what() + reason_offset_; }

 private:
  std::size_t reason_offset_;
};

/// The file's bytes. Throws FileError, also if there are more than `max_bytes`.
std::string read_file(const std::string& path, std::size_t max_bytes = std::size_t{64} << 20);

/// A file that appears whole or not at all. It is written beside its place and moved there by commit(), so a
/// full disk, an exception or a crash leaves what was there before. Every member throws FileError.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

  /// Deletes the drafts of all that are being written. For a signal handler that is about to end the program.
  static void abandon_all() noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes a whole AtomicFile.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace phasebox::base
