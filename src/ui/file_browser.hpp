#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace phasebox::ui {

struct FileRequest {
  std::string title;            ///< "Open a scene".
  bool saving = false;          ///< Takes a new name, adds the extension, and asks before it replaces a file.
  std::string extension;        ///< ".toml": which files are listed.
  std::filesystem::path start;  ///< A folder, or a file to suggest; by default the last folder used.
  std::function<void(const std::filesystem::path&)> chosen;
};

class FileBrowser {
 public:
  /// From the next frame, until a file is chosen or it is cancelled.
  void show(FileRequest request);
  void draw();

  /// Set on a web page, which sees no folders. This then chooses a file to open; one that is saved needs only
  /// a name, and is downloaded.
  std::function<void(const FileRequest&)> system_dialog;

 private:
  struct Entry {
    bool file;
    std::string folded;
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  void enter(const std::filesystem::path& folder);
  std::filesystem::path resolved(std::string_view typed) const;
  void accept();
  void accept_download(std::string name);
  void make_folder();
  void draw_new_folder();
  void draw_folder_row();
  void draw_entries();
  void draw_name_row();

  FileRequest request_;
  bool open_ = false;
  bool focus_ = false;
  std::filesystem::path folder_;
  std::optional<std::filesystem::path> documents_;
  std::string folder_text_;
  std::vector<Entry> entries_;
  std::string name_;
  std::optional<std::string> new_folder_;  ///< Its name, while that is being typed.
  std::string problem_;
  std::optional<std::filesystem::path> replacing_;
  std::optional<std::filesystem::path> chosen_;
};

}  // namespace phasebox::ui
