#pragma once

#include "ui/editor/editor.hpp"

namespace phasebox::ui {

/// Walks through the open scene's slides. Before the first comes the scene as it is, as a title page.
class SlideShow {
 public:
  explicit SlideShow(Editor& editor) : editor_(editor) {}

  /// Runs the slide from t = 0; none is the title page.
  void show(std::optional<std::size_t> index);

  /// What a clicker's buttons do. An answer is a stop of its own.
  void forward();
  void back();
  bool can_go_forward() const;

  const std::vector<scene::Slide>& slides() const { return editor_.document.document().scene().slides; }
  const scene::Slide* current() const;
  bool answer_hidden() const;

  /// Whether any lane is a mystery.
  bool has_mystery() const;
  void reveal_methods();

 private:
  Editor& editor_;
  bool answered_ = false;
};

/// The panel that edits the slide being shown, and the actions that add one.
void install_slide_editor(Editor& editor, SlideShow& show);

}  // namespace phasebox::ui
