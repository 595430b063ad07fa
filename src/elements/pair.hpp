#pragma once

#include "scene/scene.hpp"

namespace phasebox::elements {

/// How near the pair potentials let a particle with this kinetic energy come to another, up to `most`. Only
/// hard cores count, such as Lennard-Jones's: for a soft potential it is 0.
double hard_core(const scene::Scene& scene, std::size_t particle, double kinetic_energy, double most);

}  // namespace phasebox::elements
