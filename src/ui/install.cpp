#include "ui/actions.hpp"
#include "ui/editor/editor.hpp"
#include "ui/export/export.hpp"
#include "ui/file_browser.hpp"
#include "ui/lab/lab.hpp"
#include "ui/lessons/lessons.hpp"
#include "ui/panels/panels.hpp"
#include "ui/shell.hpp"

namespace phasebox::ui {

void install_features(Workspace& ws) {
  install_actions(ws);
  install_grab_tool(ws);
  install_lessons(install_editor(ws));
  install_export(ws);
  install_plots(ws);
  install_lab(ws);
  install_expression_editor(ws);
  install_file_browser(ws);
  install_help(ws);
}

}  // namespace phasebox::ui
