#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/path.hpp"

namespace phasebox {

/// An empty folder that lasts for one test. Its name has a space and non-Latin letters, as users' do.
class ScratchFolder {
 public:
  ScratchFolder()
      : path_(std::filesystem::temp_directory_path() /
              base::to_path("phasebox тест " + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path_);
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string file(std::string_view name) const { return base::to_utf8(path_ / base::to_path(name)); }

  /// Returns the new file's path.
  std::string write(std::string_view name, std::string_view bytes) const {
    base::write_file(file(name), bytes);
    return file(name);
  }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path_)) {
      names.push_back(base::to_utf8(entry.path().filename()));
    }
    std::ranges::sort(names);
    return names;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace phasebox
