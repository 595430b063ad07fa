#pragma once

#include "diagnose/verdict.hpp"

namespace phasebox::ui {

/// The message, the wrong line beside the right one, the cost, and the rows where it first goes wrong.
void draw_verdict(const diagnose::Verdict& verdict);

}  // namespace phasebox::ui
