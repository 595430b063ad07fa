#pragma once

// The small fields that go with a typed equation: where it starts, and a row's length and ends.

#include "scene/edit/equation_lines.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {

/// Words and the field after them. They follow the last item on its line if `beside` and there is room.
FieldResult labelled_field(std::string_view label, std::string_view words, std::string& text,
                           std::string_view tip, const FieldOptions& options, bool beside);

/// Each is true if the user has finished with something in it.
bool draw_starts(scene::EquationLine& line, const scene::LeftSide& left, double time);
bool draw_row_shape(scene::EquationLine& line, const scene::LeftSide& left);

}  // namespace phasebox::ui
