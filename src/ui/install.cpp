#include "ui/actions.hpp"
#include "ui/check/check.hpp"
#include "ui/editor/editor.hpp"
#include "ui/export/export.hpp"
#include "ui/file_browser.hpp"
#include "ui/lab/lab.hpp"
#include "ui/lessons/lessons.hpp"
#include "ui/panels/equations.hpp"
#include "ui/panels/panels.hpp"
#include "ui/plots/dialogs.hpp"
#include "ui/shell.hpp"
#include "ui/stage/depth_controls.hpp"
#include "ui/stage/landing_inset.hpp"

namespace phasebox::ui {

void install_features(Workspace& ws) {
  install_actions(ws.parts, ws.run, ws.viewer, ws.files, ws.playback, ws.settings);
  install_grab_tool(ws.parts, ws.run, ws.viewer);
  install_sliders(ws.parts, ws.run, ws.viewer, ws.notices, ws.stability);
  install_controls(ws.parts, ws.run, ws.viewer, ws.playback, ws.stability);
  install_constraint_controls(ws.parts, ws.run);
  install_step_control(ws.parts, ws.run);
  install_depth_controls(ws.parts, ws.run, ws.viewer);

  install_files(ws.files, ws.editor);
  install_check(ws.editor, ws.files, ws.browser);
  install_editor(ws.editor);
  install_equations(ws.editor, ws.files);
  install_experiments(ws.editor);
  install_lessons(ws.parts, ws.run, ws.viewer, ws.editor, ws.files);
  install_gallery(ws.parts, ws.run, ws.files);
  install_export(ws.parts, ws.run, ws.viewer, ws.notices, ws.editor, ws.browser);
  install_share(ws.editor, ws.browser, ws.settings, ws.sharing);
  install_plots(ws.parts, ws.run, ws.viewer);
  install_axes_dialog(ws.editor);
  install_plot_dialog(ws.editor);
  install_lab(ws.parts, ws.run, ws.viewer, ws.notices, ws.editor, ws.stability);
  install_landing_inset(ws.parts, ws.run, ws.viewer);
  install_expression_editor(ws.parts, ws.run, ws.viewer, ws.notices, ws.editor);
  ws.parts.panels.push_back({.name = "Files", .place = Place::dialog, .draw = [&ws] { ws.browser.draw(); }});
  install_help(ws.parts, ws.run, ws.viewer, ws.files);
}

}  // namespace phasebox::ui
