#pragma once

#include "support/scratch_folder.hpp"

namespace phasebox::test {

/// A scratch folder in which the file browser starts, so that a test types only a name: xdotool cannot be
/// relied on to type letters that the keyboard lacks.
class WorkingFolder : public ScratchFolder {
 public:
  WorkingFolder() { std::filesystem::current_path(path()); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

}  // namespace phasebox::test
