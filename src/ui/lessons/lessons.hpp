#pragma once

// Teaching with a scene: its slides, presenter mode, mystery lanes, and the gallery of built-in scenes.

#include "ui/editor/editor.hpp"
#include "ui/editor/files.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

void install_lessons(Parts& parts, Run& run, Viewer& viewer, Editor& editor);

void install_gallery(Parts& parts, Run& run, Files& files);

}  // namespace phasebox::ui
