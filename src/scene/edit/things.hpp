#pragma once

// What the editor's tools do to a scene's text. `scene` is always what the draft's text means so far.

#include <span>
#include <vector>

#include "scene/edit/names.hpp"

namespace phasebox::scene {

Thing add_particle(Draft& draft, const Scene& scene, const Vec3& position);
Thing add_spring(Draft& draft, const Scene& scene, const SpringEnd& from, const SpringEnd& to);
Thing add_wall(Draft& draft, const Scene& scene, const Vec3& from, const Vec3& to);

/// A cloth, or with one row a chain. Its name is chosen here.
Thing add_grid(Draft& draft, const Scene& scene, const Grid& grid);

/// A thing of any kind with harmless values, near `place` if it has one, to be filled in afterwards.
Thing add_blank(Draft& draft, const Scene& scene, Kind kind, const Vec3& place);

/// Returns its name.
std::string add_parameter(Draft& draft, const Scene& scene);

/// The changes that move a point of the file. An expression stays one: "L" becomes "L + 0.5".
void shift_point(const Draft& draft, const Path& point, const Vec3& by, std::vector<Change>& changes);

struct Move {
  Thing thing;
  Vec3 by{0};
};

/// Of a spring, only the fixed ends move.
void move(Draft& draft, std::span<const Move> moves);

/// Copies the things, and the springs among them, `offset` away. The copies refer to each other, and feel the
/// forces that the originals do. Returns them.
std::vector<Thing> duplicate(Draft& draft, const Scene& scene, std::span<const Thing> things,
                             const Vec3& offset);

/// Erases the things and whatever cannot do without them. The rest keep their names, default ones included.
void erase(Draft& draft, const Scene& scene, std::span<const Thing> things);

/// The shortest decimal within rounding error, so that 0.1 + 0.2 is written 0.3.
double without_noise(double value);

}  // namespace phasebox::scene
