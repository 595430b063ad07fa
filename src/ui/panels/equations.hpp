#pragma once

#include "ui/editor/files.hpp"

namespace phasebox::ui {

/// Adds File > New equation, and the panel in which equations are typed.
void install_equations(Editor& editor, Files& files);

/// Adds a lane's precision and own parameters to the Stepping section, and the ways to reverse time.
void install_experiments(Editor& editor);

}  // namespace phasebox::ui
