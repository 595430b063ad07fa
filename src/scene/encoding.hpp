#pragma once

#include <string>

#include "scene/problems.hpp"

namespace phasebox::scene {

/// A file's bytes as UTF-8 with "\n" between lines, whether they were that, Windows-1252, or UTF-16 with its
/// byte order mark. Throws Error if they are not text.
std::string decode_text(std::string_view bytes, Problems& problems);

}  // namespace phasebox::scene
