#pragma once

// A row's profile is its values against its places.

#include <vector>

#include "scene/scene.hpp"

namespace phasebox::scene {

struct Profile {
  const Variable* variable;  ///< In the scene that it came from.
  std::size_t first_slot;

  /// A trace keeps only some of a long row's elements, evenly spread: these, from this column on.
  std::vector<std::size_t> traced;
  std::size_t first_column;

  const std::vector<double>& places() const { return variable->row->places; }
};

/// Of the first few rows that have an equation.
std::vector<Profile> profiles_of(const Scene& scene);

/// True if they are what the stage shows, since the scene has them, and no particles or markers.
bool is_drawn_as_profiles(const Scene& scene);

}  // namespace phasebox::scene
