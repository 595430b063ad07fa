#pragma once

// Teaching with a scene: its slides, presenter mode, mystery lanes, and the gallery of built-in scenes.

namespace phasebox::ui {

class Editor;
class Workspace;

void install_lessons(Editor& editor);

void install_gallery(Workspace& workspace);

}  // namespace phasebox::ui
