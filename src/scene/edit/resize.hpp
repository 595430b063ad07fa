#pragma once

#include "scene/edit/names.hpp"

namespace phasebox::scene {

/// After a generator has been resized, whatever names one of its particles follows it to its new number.
/// Throws std::invalid_argument, saying what uses it, if such a particle has gone. `scene` is as before the
/// edit.
void follow_members(Draft& draft, const Scene& scene, Thing generator);

/// The number there, or the value of the expression there; nothing if it has none.
std::optional<double> number_at(const Draft& draft, const Scene& scene, const Path& path);

}  // namespace phasebox::scene
