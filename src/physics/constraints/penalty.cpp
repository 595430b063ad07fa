// A stiff spring in place of each constraint: U = k D² / 2, where D = C / |∇C| is the distance from it. For
// a rod that is exact, and for a wire it is the more exact the nearer the bead is. With H the Hessian of C,
// divided by |∇C| too, ∇D = n - D H n.

#include "physics/blocks.hpp"
#include "physics/constraints/constraints.hpp"

namespace phasebox::physics {
namespace {

class Penalty final : public Force {
 public:
  Penalty(Constraints& constraints, double stiffness) : constraints_(constraints), stiffness_(stiffness) {}

  Tally add(const Instant& now, Points forces) override {
    Tally tally;
    const std::span<const Row> rows = constraints_.rows(now.x);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const Row& row = rows[k];
      const Vec3 gradient =
          row.normal - row.gap * (constraints_.curvature(k, now.x, now.v).hessian * row.normal);
      const Vec3 force = -stiffness_ * row.gap * gradient;
      tally.potential += stiffness_ / 2 * row.gap * row.gap;
      forces.add(row.particle, force);
      if (row.is_pair()) forces.add(row.other, -force);
    }
    return tally;
  }

  /// For a wire, terms in D² are left out.
  void add_jacobian(const Instant& now, ode::Jacobian& out) override {
    PairJacobian pairs(now.mobility.inverse_mass, out);
    const std::span<const Row> rows = constraints_.rows(now.x);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const Row& row = rows[k];
      const Mat3 hessian = constraints_.curvature(k, now.x, now.v).hessian;
      const Mat3 twist = glm::outerProduct(hessian * row.normal, row.normal);
      const Sensitivity sensitivity{stiffness_ *
                                    (glm::outerProduct(row.normal, row.normal) +
                                     row.gap * (hessian - 2.0 * (twist + glm::transpose(twist))))};
      if (!row.is_pair()) pairs.add_own(row.particle, sensitivity);
      if (row.is_pair()) pairs.add(row.particle, row.other, sensitivity);
    }
  }

 private:
  Constraints& constraints_;
  double stiffness_;
};

}  // namespace

std::unique_ptr<Force> make_penalty(Constraints& constraints, double stiffness) {
  return std::make_unique<Penalty>(constraints, stiffness);
}

}  // namespace phasebox::physics
