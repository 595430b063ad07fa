#pragma once

// What a script may ask of the page, as `phasebox.probe()`. The tests find their way by it.

#include <emscripten/val.h>

#include "app/interface.hpp"

namespace phasebox::app {

/// Where the named controls were drawn, and how the run stands.
emscripten::val report_on(const Interface& interface);

/// Pauses, and computes the run afresh up to `t`.
void run_to(ui::Run& run, double t);

}  // namespace phasebox::app
