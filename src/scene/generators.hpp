#pragma once

// Grids, clouds and emitters, which each stand for many particles.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/particles.hpp"

namespace phasebox::scene {

struct Kind;

/// One generator's run of particles.
struct Generated {
  const Kind* kind = nullptr;
  std::size_t index = 0;  ///< Among the tables of its kind.
  std::string name;
  std::size_t first = 0;
  std::size_t count = 0;
};

/// In the order of their particles.
std::vector<Generated> generators(const Scene& scene);

/// The one that makes a particle, which is given by its index among all.
Generated generator_of(const Scene& scene, std::size_t particle);

/// The index of a particle named as in "cloth_12".
std::optional<std::uint32_t> find_generated(const Scene& scene, std::string_view name);

bool is_fixed(const Scene& scene, std::size_t index);

}  // namespace phasebox::scene
