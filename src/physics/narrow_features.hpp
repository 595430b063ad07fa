#pragma once

// The distances at which a potential U(r) jumps, or has a feature that is far narrower than r itself, such as
// a thin barrier. They are found once, by bounds on its formula, and then serve for any number of pairs. A
// step in which no pair passes two of them cannot have leapt what lies between.

#include <vector>

#include "base/vec3.hpp"
#include "expr/instruction.hpp"

namespace phasebox::physics {

class NarrowFeatures {
 public:
  /// The tree reads r alone.
  explicit NarrowFeatures(const expr::Tree& potential);

  /// In rising order.
  const std::vector<double>& distances() const { return distances_; }

  /// Force::leap, for a pair that is this far apart and moves so much further apart.
  double leap(const Vec3& apart, const Vec3& move) const;

 private:
  expr::Interval bound(expr::Id part, double from, double to);
  void survey(expr::Id part, double from, double to, double negligible);

  expr::Listing listing_;
  std::vector<expr::Interval> values_;
  std::vector<double> distances_;
  int pieces_left_ = 0;
};

}  // namespace phasebox::physics
