#pragma once

#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// In the scene a threshold is far thinner than a pixel. So the latest landing on a caution or a wall is told
/// again under the sliders, where it covers nothing: a row for each trial, with how far too far it went.
void install_landing_inset(Parts& parts, Run& run, Viewer& viewer);

}  // namespace phasebox::ui
