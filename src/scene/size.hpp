#pragma once

// Default thresholds. A fixed 1e-4 would be the whole of a box of atoms, and less than rounding on the way to
// Neptune.

#include <optional>

#include "scene/scene.hpp"

namespace phasebox::scene {

/// The default threshold for a quantity of this size: 1e-4 for sizes from 0.01 to 10,000 and for 0, and
/// beyond those in proportion, by powers of ten.
double threshold_for(double size);

/// How much room a typical particle has among the walls or, with no walls, among the other particles. Moving
/// or turning the scene leaves it alone, and so does a stray particle far away. None if nothing can collide.
std::optional<double> room_of(const Scene& scene);

double default_contact_threshold(const Scene& scene);

}  // namespace phasebox::scene
