#pragma once

#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// The choices of a 3-D view: the cloth's colours, perspective and shadows.
void install_depth_controls(Parts& parts, Run& run, Viewer& viewer);

}  // namespace phasebox::ui
