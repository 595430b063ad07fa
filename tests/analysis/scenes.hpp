#pragma once

#include <string>

#include "sim/open.hpp"

namespace phasebox::analysis {

inline const std::string oscillator =
    "[[particle]]\nposition = [1, 0]\n[[spring]]\nfrom = 'p1'\nto = [0, 0]\nstiffness = 1\nrest_length = 0\n";
inline const std::string pendulum =
    "world.gravity = [0, -2]\n[[particle]]\nposition = [1, 0.3]\nvelocity = [0.4, -0.5]\n"
    "[[spring]]\nfrom = 'p1'\nto = [0, 0]\nstiffness = 5\nrest_length = 0.8\n";

inline scene::Scene scene_of(const std::string& text) {
  return sim::checked_document(text, "test.toml").scene();
}

}  // namespace phasebox::analysis
