#pragma once

// What the editor's tools do to a scene's text. `scene` is always what the draft's text means so far.

#include <span>
#include <vector>

#include "scene/edit/names.hpp"

namespace phasebox::scene {

Thing add(Draft& draft, const Scene& scene, const Kind& kind, const Blueprint& blueprint);

/// A kind's example, near `place` if it has one, to be filled in afterwards. A link joins the two `ends` if
/// they are given, or else hangs the last particle.
Thing add_example(Draft& draft, const Scene& scene, const Kind& kind, const Vec3& place,
                  std::span<const End> ends = {});

/// Returns its name.
std::string add_parameter(Draft& draft, const Scene& scene);

/// The changes that move a point of the file. An expression stays one: "L" becomes "L + 0.5".
void shift_point(const Draft& draft, const Path& point, const Vec3& by, std::vector<Change>& changes);

struct Move {
  Thing thing;
  Vec3 by{0};
};

/// Of a link, only the fixed ends move.
void move(Draft& draft, std::span<const Move> moves);

/// Copies the things, and the links among them, `offset` away. The copies refer to each other, and feel the
/// forces that the originals do. Returns them.
std::vector<Thing> duplicate(Draft& draft, const Scene& scene, std::span<const Thing> things,
                             const Vec3& offset);

/// Erases the things and whatever cannot do without them. The rest keep their names, default ones included.
void erase(Draft& draft, const Scene& scene, std::span<const Thing> things);

}  // namespace phasebox::scene
