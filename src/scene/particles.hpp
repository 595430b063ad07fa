#pragma once

// All of a scene's particles, the generated ones included, by index and by name.

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::scene {

struct Body {
  Vec3 position{0};
  Vec3 velocity{0};  ///< Zero if fixed.
  double mass = 1;
  double radius = 0;
  bool fixed = false;
};

std::size_t particle_count(const Scene& scene);
/// In a flow it may, by a click, even while it has none.
inline bool may_have_particles(const Scene& scene) { return scene.tracers || particle_count(scene) > 0; }
std::string particle_name(const Scene& scene, std::size_t index);
std::optional<std::uint32_t> find_particle(const Scene& scene, std::string_view name);
std::optional<Color> particle_color(const Scene& scene, std::size_t index);

/// The two halves of a name such as bob.vx.
struct Member {
  std::string_view owner;  ///< Empty if the name has no dot.
  std::string_view part;
};

Member split_member(std::string_view name);

/// A generator's particles do not fit among those before them.
struct NoRoom : std::invalid_argument {
  NoRoom(const std::string& name, std::size_t table)
      : invalid_argument(name + " does not fit"), index(table) {}

  std::size_t index;  ///< Among the tables of its kind.
};

/// Every particle at t = 0. An emitter's lie at its nozzle, at rest. Throws NoRoom.
std::vector<Body> starting_bodies(const Scene& scene);

/// Two ends that a spring or a rod joins.
struct Link {
  End from;
  End to;
  std::optional<double> length;

  /// The length that the file gives, or else the distance between the ends at the start.
  double rest_length(std::span<const Body> start) const;
};

}  // namespace phasebox::scene
