#pragma once

#include <optional>

#include "ui/lab/step_picture.hpp"

namespace phasebox::ui {

/// Lists a step's formula: the pages passed with their values, the current one worked out in a box, and the
/// rest greyed. Returns the page that was clicked.
std::optional<std::size_t> draw_step_sheet(const StepPicture& picture, bool scroll_to_current);

}  // namespace phasebox::ui
