#pragma once

namespace phasebox::app {

/// A page cannot read the system's font files, so the browser draws the characters that the last font lacks.
void add_browser_glyphs();

}  // namespace phasebox::app
