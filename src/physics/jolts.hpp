#pragma once

// A path made of pieces, such as max(t - 1, 0), can change its velocity or even its place in no time. No
// force stands for that, so a lane must stop there and treat it as an impact.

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
  /// Where two pieces of a path meet.
  struct Seam {
    expr::Expression value;
    bool at_whole_numbers;
  };

  std::vector<double> pieces_at(double t);
  std::optional<Jolt> first_seam(double from, double to, double h);
  bool is_felt(Jolt& seam, double from, double to);

  Prescribed& prescribed_;
  Scope scope_;
  std::vector<Seam> seams_;
};

}  // namespace phasebox::physics
