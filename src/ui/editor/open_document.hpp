#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scene/edit/draft.hpp"
#include "sim/command.hpp"
#include "ui/steady.hpp"

namespace phasebox::ui {

/// The scene that is open in the window, with its file and its undo history. Every change to its text goes
/// through here, and reaches the running lanes as a sim::EditScene.
class OpenDocument {
 public:
  /// May throw to refuse the command, which refuses the edit.
  using Send = std::function<void(const sim::Command&)>;
  using Edit = std::function<void(scene::Draft&)>;
  /// Why something was refused, as a sentence for the user; none if it was done.
  using Refusal = std::optional<std::string>;

  /// A built-in or new scene has no path.
  OpenDocument(scene::Document document, std::optional<std::filesystem::path> path, Send send);

  /// Starts afresh on another scene. Sends nothing: the caller loads it into the sandbox.
  void open(const scene::Document& document, std::optional<std::filesystem::path> path);

  const scene::Document& document() const { return *document_; }
  /// For reading what the file says, as opposed to what it works out to.
  const scene::Draft& source() const { return *source_; }
  const std::optional<std::filesystem::path>& path() const { return path_; }
  /// Whether the text differs from what was opened or last saved.
  bool dirty() const { return document_->text() != saved_text_; }
  /// Changes whenever the text, the path or dirty() may have.
  std::uint64_t version() const { return version_; }
  /// Changes when another scene is opened.
  std::uint64_t opening() const { return opening_; }
  /// Until the next call, references into the document and its source outlive any edit.
  void begin_frame();

  /// Makes one undo entry called `label`, such as "Add caution". If the edit throws or the result is not a
  /// valid scene, nothing changes.
  Refusal apply(const std::string& label, const Edit& edit);

  /// The same for a drag or for typing: calls with one label share an undo entry until end_gesture().
  Refusal apply_gesture(const std::string& label, const Edit& edit);
  void end_gesture() { in_gesture_ = false; }

  /// Makes an undo entry for a change that is not in the text. Undo and redo both call `side_effect`.
  void add_entry(const std::string& label, std::function<void()> side_effect);

  void forget_side_effects();

  /// Whether the result would be a valid scene; changes nothing.
  Refusal check(const Edit& edit) const;

  std::optional<std::string> undo_label() const;
  std::optional<std::string> redo_label() const;
  Refusal undo();
  Refusal redo();

  /// The file at `path` now holds `written`, which becomes the document: the present one with the live
  /// settings in it. Sends nothing, since the lanes have those settings already.
  void mark_saved(std::filesystem::path path, const scene::Document& written);
  /// No file holds the present text, as when it was recovered.
  void mark_unsaved();
  /// The edits so far are not worth a question.
  void mark_unimportant();

 private:
  /// The one stretch of text that an edit changed, which is all that undo has to keep.
  struct Revision {
    Revision(std::string name, std::string_view before, std::string_view after);
    std::string undone(std::string text) const;

    std::string label;
    std::size_t offset = 0;
    std::string removed;
    std::string inserted;
    std::function<void()> side_effect;
  };

  void take(const scene::Document& next);
  void become(const scene::Document& next);
  Refusal travel(std::vector<Revision>& from, std::vector<Revision>& to);

  Steady<scene::Document> document_;
  Steady<scene::Draft> source_;
  std::optional<std::filesystem::path> path_;
  Send send_;
  std::optional<std::string> saved_text_;
  std::uint64_t version_ = 0;
  std::uint64_t opening_ = 0;
  std::vector<Revision> undo_;
  std::vector<Revision> redo_;
  bool in_gesture_ = false;
};

}  // namespace phasebox::ui
