#pragma once

// The numerics lab: looking inside a method, measuring it, and writing one's own.

#include "ui/workspace.hpp"

namespace phasebox::ui {

void install_lab(Workspace& ws);

// Its parts.
void install_step_inspector(Workspace& ws);
void install_code_reader(Workspace& ws);
void install_method_editor(Workspace& ws);
void install_stability_plot(Workspace& ws);
void install_convergence_plots(Workspace& ws);

}  // namespace phasebox::ui
