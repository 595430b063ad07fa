#pragma once

// The scenes that are timed, and the same scenes as plain lists for the peers.

#include <string>
#include <vector>

#include "scene/particles.hpp"

namespace phasebox::bench {

struct Cloth {
  int side = 316;
  std::string method = "rk4";
  double dt = 5e-4;
  double stiffness = 100;
  double damping = 0.01;
};

std::string cloth_text(const Cloth& cloth);

/// Elastic discs that cover a fifth of their box, in the swept mode. The default method is Box2D's own.
std::string gas_text(int discs, const std::string& method = "symplectic-euler");

std::string one_mass_text();

scene::Scene parse(const std::string& text);

/// The same scene with its particles and springs listed one by one; the springs in order, or shuffled.
scene::Scene spelled_out(const scene::Scene& scene, bool shuffled);

/// The same scene, starting where its first lane is after so many steps. It must be spelled out.
scene::Scene later(scene::Scene scene, int steps);

}  // namespace phasebox::bench
