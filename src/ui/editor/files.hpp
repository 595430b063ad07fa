#pragma once

#include <map>

#include "ui/editor/editor.hpp"
#include "ui/editor/file_watcher.hpp"
#include "ui/editor/recovery.hpp"
#include "ui/file_browser.hpp"

namespace phasebox::ui {

/// New, Open, Save and their questions; reloading a file that changed; bringing back work after a crash.
class Files {
 public:
  using Then = std::function<void()>;

  /// `folder` holds the recent files and the safety copies; with none, neither is kept.
  Files(Editor& editor, FileBrowser& browser, std::optional<std::filesystem::path> folder);

  void create();
  /// Starts an untitled scene from this text, paused.
  void create_from(std::string_view text, const Then& then);
  void choose_and_open();
  void open(const std::string& path_or_name);
  /// A scene that is in no file, as a link's is.
  void open(const scene::Document& document, const Then& then);
  void save(const Then& then);
  void save_as(const Then& then);

  /// The user wants to quit. closed() becomes true now, or once any question is answered.
  void close();
  bool closed() const { return closed_; }

  bool has_unsaved_work() const { return editor_.unsaved() || !drafts().empty(); }

  /// The scene's own, or else its file's name.
  std::string title() const;

  /// What `open` does with a file that is a table and no scene.
  std::function<void(const std::string& path)> open_table;

  void update();
  void draw_recent();
  void draw_question();

 private:
  using Opened = std::pair<scene::Document, std::optional<std::filesystem::path>>;

  /// A dialog of a few words and a row of buttons. Escape answers none of them.
  struct Question {
    struct Answer {
      std::string label;
      std::string tooltip;
      Then then;
    };

    std::string title;
    std::string text;
    std::vector<Answer> answers;
  };

  std::optional<Opened> read(const std::string& path_or_name);
  void take(const Opened& opened);
  void follow_file();
  std::string drafts() const;
  void keep_safety_copy();
  void after_asking(const Then& then);
  void after_saving(const Then& then);
  void write(const std::filesystem::path& path, const Then& then);
  void reload();
  void offer_recovery();
  void recover(const UnsavedWork& work);

  Editor& editor_;
  FileBrowser& browser_;
  std::optional<std::filesystem::path> folder_;
  OpenDocument& document_;
  FileWatcher watcher_;
  std::optional<std::uint64_t> on_disk_;  ///< The file's fingerprint when it was last read or written here.
  std::optional<Recovery> recovery_;
  std::optional<Recovery> left_behind_;
  /// All that a safety copy is made from, but the camera, which alone is not worth a new one.
  struct Kept {
    std::uint64_t version = 0;
    scene::Settings settings;
    std::map<std::string, std::vector<std::string>> typed;
    bool operator==(const Kept&) const = default;
  };
  Kept kept_;
  double kept_at_ = 0;
  bool closed_ = false;
  bool warned_ = false;
  std::optional<Question> question_;
  std::vector<std::filesystem::path> recent_;
};

/// Adds the File menu.
void install_files(Files& files, Editor& editor);

}  // namespace phasebox::ui
