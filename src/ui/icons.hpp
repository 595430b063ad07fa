#pragma once

#include <string_view>

#include "ui/widgets.hpp"

namespace phasebox::ui {

/// The small picture for a tool or a transport button of this name; failing that, the name's first letter.
void draw_icon(std::string_view name, glm::vec2 center, Color color);

/// A square button that shows the icon of its label.
bool icon_button(std::string_view label, std::string_view tip, ButtonOptions options = {});

}  // namespace phasebox::ui
