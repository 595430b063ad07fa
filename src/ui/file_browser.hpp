#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace phasebox::ui {

class Workspace;

struct FileRequest {
  std::string title;            ///< "Open a scene".
  bool saving = false;          ///< Takes a new name, adds the extension, and asks before it replaces a file.
  std::string extension;        ///< ".toml": which files are listed.
  std::filesystem::path start;  ///< A folder, or a file to suggest; by default the last folder used.
  std::function<void(const std::filesystem::path&)> chosen;
};

void install_file_browser(Workspace& workspace);

/// Shows the file browser, from the next frame until a file is chosen or it is cancelled.
void browse(Workspace& workspace, FileRequest request);

}  // namespace phasebox::ui
