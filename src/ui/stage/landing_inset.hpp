#pragma once

#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// In the scene a threshold is far thinner than a pixel. So the latest landing on a caution or a wall is
/// drawn again in a corner: once with all of its trials, and once magnified until the threshold is a band.
void install_landing_inset(Parts& parts, Run& run, Viewer& viewer);

}  // namespace phasebox::ui
