#pragma once

// A path made of pieces, such as max(t - 1, 0), can change its velocity or even its place in no time. No
// force stands for that, so a lane must stop there and treat it as an impact.
//
// Bounds on a path over a stretch of time tell whether it is continuous there. A stretch that may not be is
// split, down to an instant.

#include <optional>

#include "physics/prescribed.hpp"
#include "physics/quantity.hpp"

namespace phasebox::physics {

struct Jolt {
  double before = 0;  ///< Two times that only rounding tells apart.
  double after = 0;
  std::optional<std::uint32_t> leaper;  ///< A particle whose place jumps, and not only its velocity.
};

class JoltFinder {
 public:
  /// All must outlive it.
  JoltFinder(const Model& model, const Mobility& mobility, Prescribed& prescribed);

  /// The first one between two times that are a step apart.
  std::optional<Jolt> first(double from, double to);

 private:
  struct Path {
    Prescribed::Carried carried;
    std::vector<Quantity> coordinates;
    double size = 0;  ///< Its distance from the origin at the start.
  };

  /// Of one path, in one step.
  struct Search {
    Path& path;
    double h;
    double rounding;  ///< A change of place that counts as none.
    int budget;       ///< Of stretches to look at.
  };

  Pose pose(const Search& search, double t) { return prescribed_.at(search.path.carried.motion, t); }
  std::optional<Jolt> look(Search& search, double from, double to);
  std::optional<Jolt> confirm(const Search& search, double from, double to);

  Prescribed& prescribed_;
  Scope scope_;
  std::vector<Path> paths_;
};

}  // namespace phasebox::physics
