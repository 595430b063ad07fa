#pragma once

#include "ui/editor/properties.hpp"

namespace phasebox::ui {

/// Lists the drawings of a slide or of the scene, adds to them, and edits the one that is chosen.
class DrawingEditor {
 public:
  DrawingEditor(Editor& editor, Form& form) : editor_(editor), form_(form) {}

  /// `list` is where they stand in the file.
  void draw(const scene::Path& list);

 private:
  void add(const scene::Path& list, scene::Drawing::Shape shape);

  Editor& editor_;
  Form& form_;
  scene::Path list_;
  std::optional<std::size_t> chosen_;
};

}  // namespace phasebox::ui
