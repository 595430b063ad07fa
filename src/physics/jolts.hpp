#pragma once

// A path made of pieces, such as max(t - 1, 0), can change its velocity or even its place in no time. No
// force stands for that, so a lane must stop there and treat it as an impact.
//
// A smooth stretch of a path agrees with Simpson's rule, and does so ever better as it is halved. One that
// holds a jolt never does. A short pulse could hide from that test, so the path's switches are watched too.

#include <optional>

#include "physics/prescribed.hpp"

namespace phasebox::physics {

struct Jolt {
  double before = 0;  ///< Two times that only rounding tells apart.
  double after = 0;
  std::optional<std::uint32_t> leaper;  ///< A particle whose place jumps, and not only its velocity.
};

class JoltFinder {
 public:
  /// Both must outlive it.
  JoltFinder(const scene::Scene& scene, Prescribed& prescribed);

  /// The first one between two times that are a step apart.
  std::optional<Jolt> first(double from, double to);

 private:
  /// Where two pieces of a path may meet.
  struct Seam {
    expr::Expression value;
    bool at_whole_numbers;
  };

  struct Course {
    Prescribed::Carried carried;
    std::vector<Seam> seams;
    double size = 0;  ///< Its distance from the origin at t = 0.
  };

  /// Of one course, in one step.
  struct Search {
    const Course& course;
    double h;
    double rounding;  ///< A change of place that counts as none.
    int budget;       ///< Of stretches to look at.
  };

  Pose pose(const Search& search, double t) { return prescribed_.at(search.course.carried.motion, t); }
  bool has_seam(const Course& course, double from, double to);
  bool is_rough(const Search& search, double from, double to);
  std::optional<Jolt> look(Search& search, double from, double to);
  std::optional<Jolt> confirm(const Search& search, double from, double to);

  Prescribed& prescribed_;
  Scope scope_;
  std::vector<Course> courses_;
};

}  // namespace phasebox::physics
