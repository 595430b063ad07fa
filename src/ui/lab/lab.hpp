#pragma once

// The numerics lab: looking inside a method, measuring it, and writing one's own.

#include "ui/editor/editor.hpp"
#include "ui/lab/stability_report.hpp"
#include "ui/notices.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

void install_lab(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Editor& editor,
                 StabilityReport& stability);

// Its parts.
void install_step_inspector(Parts& parts, Run& run, Viewer& viewer);
void install_code_reader(Parts& parts, Run& run);
void install_method_editor(Parts& parts, Run& run, Viewer& viewer, Editor& editor);
void install_stability_plot(Parts& parts, Run& run, Viewer& viewer, StabilityReport& stability);
void install_convergence_plots(Parts& parts, Run& run, Viewer& viewer, Notices& notices);

}  // namespace phasebox::ui
