#pragma once

#include "ui/parts.hpp"
#include "ui/run.hpp"

namespace phasebox::ui {

/// The actions that hide a lane's method and reveal it, and the boxes that ask for their word.
void install_mysteries(Parts& parts, Run& run);

/// Reveals the mystery lanes that have no word, or this one. Returns how many of them had it.
int reveal_methods(Run& run, std::string_view word = {});

}  // namespace phasebox::ui
