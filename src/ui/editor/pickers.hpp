#pragma once

// Ways to choose a field's value with the mouse. Each stands beside the field, and returns the text to put in
// it.

#include <optional>
#include <string>

#include "scene/field.hpp"

namespace phasebox::ui {

/// A key has no ends of its own, so the slider spans a hundredfold about the value that it first meets.
std::optional<std::string> slide_number(const std::string& label, double value, scene::Range range,
                                        float width);

/// A swatch that opens a colour picker. `text` is as in "#e69f00", or empty.
std::optional<std::string> pick_color(const std::string& text);

}  // namespace phasebox::ui
