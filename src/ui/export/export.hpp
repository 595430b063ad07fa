#pragma once

#include "ui/editor/editor.hpp"
#include "ui/file_browser.hpp"
#include "ui/notices.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// Adds File > Export, and the items of a plot's menu that save it.
void install_export(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Editor& editor,
                    FileBrowser& browser);

}  // namespace phasebox::ui
