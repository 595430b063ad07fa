#pragma once

namespace phasebox::ui {

class Editor;

/// The dialog that sets a plot's scales and ranges and the scene's units, and their items in a pane's menu.
void install_axes_dialog(Editor& editor);

/// The dialog that makes or changes one of the scene's own plots.
void install_plot_dialog(Editor& editor);

}  // namespace phasebox::ui
