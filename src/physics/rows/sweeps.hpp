#pragma once

// Solves rows with friction, and any number of them.
//
// Projected Gauss-Seidel puts each contact right in turn, over and over. One such sweep carries a load past
// about one more contact, so a pile n deep would need n² sweeps. Two things make up for that: the pushes
// start from those of the last step, and each sweep carries on in the direction of those before it, as in
// conjugate gradients (Silcowitz-Hansen, Niebe and Erleben, 2010).
//
// Rods would pass a load on no faster, so each sweep ends by solving all of those exactly.

#include <cstdint>
#include <span>
#include <vector>

#include "physics/rows/exact.hpp"

namespace phasebox::physics {

class SweepSolver {
 public:
  /// The residual is the largest change that a sweep made to a rate.
  struct Effort {
    double tolerance = 0;  ///< Stop at this residual,
    int sweeps = 0;        ///< or else after this many sweeps,
    double serious = 0;    ///< unless over one row in a thousand still changes by more than this:
    int most_sweeps = 0;   ///< then go on, up to this many.
    bool exact = true;     ///< A small problem that the sweeps leave unfinished gets exact normal pushes.

    /// The contacts have given their pushes already. Those only bound the friction, and come back as 0.
    bool only_friction = false;
  };

  /// The mobility must outlive it.
  explicit SweepSolver(const Mobility& mobility)
      : mobility_(mobility), link_matrix_(mobility), exact_(mobility) {}

  /// Returns the residual. However large that is, the pushes add no energy to the rates that they leave.
  double relax(std::span<Row> rows, const Effort& effort);

  /// After relax: calls visit(particle, change) with the sum of each particle's pushes, over its mass.
  template <class Visit>
  void for_each_change(const Visit& visit) const {
    for (std::size_t i = 1; i < bodies_.size(); ++i) visit(particles_[i], bodies_[i].change);
  }

 private:
  /// Body 0 stands for all that does not move.
  struct Body {
    Vec3 change{0};
    double inverse_mass = 0;
  };

  /// A row as the sweeps need it, in one cache line.
  struct Normal {
    std::uint32_t first, second;
    Vec3 direction;
    double mass, rate, push;
  };

  struct Friction {
    std::uint32_t normal;
    double coefficient;
    double given_bound;
    Vec3 slip, push;
  };

  /// For one unknown: what the last sweep did to it, and the way that all sweeps so far have been going.
  template <class Value>
  struct Trend {
    Value step{0};
    Value direction{0};
  };

  struct Sweep {
    double residual = 0;
    double squared_step = 0;
    std::size_t serious_rows = 0;
  };

  void load(std::span<const Row> rows, bool only_friction);
  void order_by_colour(std::span<const Row> rows);
  std::uint32_t body_of(std::uint32_t particle);
  void give(const Normal& at, const Vec3& push);
  Sweep sweep(double serious);
  void move(std::size_t place, double step, double serious, Sweep& sweep);
  double rate_of(const Normal& row) const;
  void carry_on(double beta);
  void scale_back();
  void solve_normals_exactly(std::span<Row> rows);
  void store(std::span<Row> rows) const;

  const Mobility& mobility_;

  std::vector<std::uint32_t> body_by_particle_;
  std::vector<std::uint32_t> particles_;  ///< By body.
  std::vector<Body> bodies_;
  std::vector<std::uint32_t> colours_;  ///< By body, as bits.
  std::vector<std::uint32_t> places_;   ///< By row: where it is among the normals.
  std::vector<Normal> normals_;
  std::vector<Friction> frictions_;
  std::vector<Trend<double>> normal_trends_;
  std::vector<Trend<Vec3>> friction_trends_;
  std::vector<Trend<Vec3>> body_trends_;

  std::vector<Row> links_;  ///< The two-sided rows, which come last among the normals.
  RowMatrix link_matrix_;
  std::vector<double> link_steps_;
  ExactSolver exact_;
};

}  // namespace phasebox::physics
