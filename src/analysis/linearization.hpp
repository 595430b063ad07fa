#pragma once

// A scene near one state, as small linear systems that do not affect each other.

#include "analysis/dense.hpp"
#include "analysis/progress.hpp"
#include "ode/system.hpp"

namespace phasebox::analysis {

/// x'' = by_x x + by_v x', or else x' = by_x x. Coordinates are scaled by the square root of their mass.
struct LinearPart {
  Dense by_x;
  Dense by_v;
  bool second_order = true;  ///< A part that mixes the two orders is written as first order, in (x, y, v).
  bool projected = false;    ///< It stands for a larger part, and has only its extreme modes right.

  /// A projection mixes the coordinates, which a method that updates them in turn would notice. So a
  /// projected first-order part also keeps J among its stiffest coordinate and those next to it.
  Dense stiffest_stretch = Dense();

  std::vector<Complex> range_edge;  ///< Of a first-order part of some size; see numerical_range.hpp.
};

/// A part with more than `most_coordinates` is projected. Throws std::runtime_error if J is not finite.
std::vector<LinearPart> linear_parts(const ode::Jacobian& jacobian, const ode::Layout& layout,
                                     std::size_t most_coordinates, const Progress& progress);

}  // namespace phasebox::analysis
