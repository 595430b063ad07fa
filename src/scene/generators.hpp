#pragma once

// Grids, clouds and emitters, which each stand for many particles.

#include <optional>
#include <string_view>
#include <vector>

#include "scene/particles.hpp"

namespace phasebox::scene {

/// One generator's run of particles.
struct Generated {
  std::string_view name;
  std::size_t first = 0;
  std::size_t count = 0;
  std::optional<Color> color;
};

/// Grids, then clouds, then emitters.
std::vector<Generated> generators(const Scene& scene);

/// The index of a particle named as in "cloth_12".
std::optional<std::uint32_t> find_generated(const Scene& scene, std::string_view name);

bool is_fixed(const Scene& scene, std::size_t index);

/// The index of the first cloud that finds no room among the particles before it.
std::optional<std::size_t> unplaceable_cloud(const Scene& scene);

}  // namespace phasebox::scene
