#pragma once

// Solves rows with friction, and any number of them.
//
// Projected Gauss-Seidel puts each contact right in turn, over and over. One such sweep carries a load past
// about one more contact, so a pile n deep would need n² sweeps. Two things make up for that: the pushes
// start from those of the last step, and each sweep carries on in the direction of those before it, as in
// conjugate gradients (Silcowitz-Hansen, Niebe and Erleben, 2010).
//
// Rods would pass a load on no faster, so each sweep ends by solving all of those exactly.

#include <cmath>
#include <cstdint>
#include <glm/ext/vector_double2.hpp>
#include <memory>
#include <span>
#include <vector>

#include "physics/rows/exact.hpp"

namespace phasebox::physics {

class SweepSolver {
 public:
  /// The residual is the largest change that a sweep made to a rate.
  struct Effort {
    double tolerance = 0;       ///< Stop at this residual,
    int sweeps = 0;             ///< or else after this many sweeps,
    double serious = HUGE_VAL;  ///< unless more than a few rows still change by over this:
    int most_sweeps = 0;        ///< then go on, up to this many.
    bool exact = true;  ///< A small problem that the sweeps leave unfinished gets exact normal pushes.

    /// The contacts have given their pushes already. Those only bound the friction, and come back as 0.
    bool only_friction = false;
  };

  /// The mobility must outlive it.
  explicit SweepSolver(const Mobility& mobility);
  ~SweepSolver();

  /// `particles` are those that the rows can move. Returns the residual. However large that is, the pushes
  /// add no energy to the rates that they leave.
  double relax(std::span<Row> rows, std::span<const std::uint32_t> particles, const Effort& effort);

  /// After relax: the sum of the pushes on each of those particles, over its mass.
  const std::vector<Vec3>& changes() const { return changes_; }

 private:
  /// Rows that all lie in the plane are swept with two numbers to a vector, which is far quicker.
  template <class Vector>
  class In;

  std::unique_ptr<In<glm::dvec2>> in_plane_;
  std::unique_ptr<In<Vec3>> in_space_;
  std::vector<Vec3> changes_;
};

}  // namespace phasebox::physics
