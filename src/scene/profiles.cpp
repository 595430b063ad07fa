#include "scene/profiles.hpp"

#include <algorithm>

#include "scene/particles.hpp"
#include "scene/variables.hpp"

namespace phasebox::scene {

std::vector<Profile> profiles_of(const Scene& scene) {
  constexpr std::size_t most_rows = 6;  // More cannot be told apart.
  constexpr std::size_t most_traced = 128;
  std::vector<Profile> profiles;
  std::size_t slot = 0;
  std::size_t column = 0;
  for (const Variable& variable : scene.variables) {
    if (variable.row && variable.stepped() && profiles.size() < most_rows) {
      std::vector<std::size_t> traced(std::min(variable.size(), most_traced));
      for (std::size_t k = 1; k < traced.size(); ++k)
        traced[k] = k * (variable.size() - 1) / (traced.size() - 1);
      profiles.push_back({&variable, slot, traced, column});
      column += traced.size();
    }
    slot += variable.size();
  }
  return profiles;
}

bool is_drawn_as_profiles(const Scene& scene) {
  return has_stepped_row(scene) && particle_count(scene) == 0 && scene.others.of<Marker>().empty();
}

}  // namespace phasebox::scene
