#pragma once

namespace phasebox::ui {

class Workspace;

/// Adds File > Export, and the items of a plot's menu that save it.
void install_export(Workspace& workspace);

}  // namespace phasebox::ui
