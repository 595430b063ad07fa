#pragma once

#include <emscripten/val.h>

namespace phasebox::base {

/// One of the objects that the page's script lends the program; web/src/program.ts lists them.
inline emscripten::val page_object(const char* name) { return emscripten::val::module_property(name); }

}  // namespace phasebox::base
