#pragma once

// Teaching with a scene: its slides, presenter mode, mystery lanes, and the gallery of built-in scenes.

#include "ui/editor/editor.hpp"
#include "ui/editor/files.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

void install_lessons(Parts& parts, Run& run, Viewer& viewer, Editor& editor, Files& files);

/// The scene's `about` and `try`, with live numbers from the frame.
void draw_about(const scene::Scene& scene, const sim::Frame& frame);

void install_gallery(Parts& parts, Run& run, Files& files);

}  // namespace phasebox::ui
