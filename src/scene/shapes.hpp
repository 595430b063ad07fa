#pragma once

// The plain shapes that an element's outline is made of. The window draws, picks and frames these, and so
// need not know the elements.

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scene/view.hpp"

namespace phasebox::scene {

/// A solid segment with round ends, which has no end along z.
struct Bar {
  Vec3 from{0};
  Vec3 to{0};
  double thickness = 0;
};

/// Solid on the side that the normal points away from.
struct HalfSpace {
  Vec3 point{0};
  Vec3 normal{0, 1, 0};
};

/// Solid inside, or if hollow, outside.
struct Ball {
  Vec3 center{0};
  double radius = 0;
  bool hollow = false;
};

/// A small ring, of the same size at any zoom.
struct Spot {
  Vec3 at{0};
};

/// Where a function is zero: a curve in the plane of constant z through `near`, which lies on or near it. If
/// the function reads z that is one cut of a surface; and where a second is zero too is a curve in space.
struct ZeroSet {
  std::function<double(const Vec3&)> function;
  Vec3 near{0};
  std::string formula;  ///< Sets with the same formula, at the same z, are drawn once.
  bool reads_z = false;
  std::function<double(const Vec3&)> second;
};

using Shape = std::variant<Bar, HalfSpace, Ball, Spot, ZeroSet, Scenery>;

}  // namespace phasebox::scene
