#pragma once

// 3x3 matrices for Jacobians: GLM's while calculating, ode::Block in the result.

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/matrix.hpp>

#include "base/vec3.hpp"
#include "ode/system.hpp"

namespace phasebox::physics {

using Mat3 = glm::dmat3;

inline ode::Block to_block(const Mat3& m) {
  return {m[0][0], m[1][0], m[2][0], m[0][1], m[1][1], m[2][1], m[0][2], m[1][2], m[2][2]};
}

inline Mat3 to_matrix(const ode::Block& b) { return {b[0], b[3], b[6], b[1], b[4], b[7], b[2], b[5], b[8]}; }

/// How one particle's force, or its acceleration, changes with another's position and velocity.
struct Sensitivity {
  Mat3 by_x{0};
  Mat3 by_v{0};

  void add_to(ode::Jacobian& jacobian, std::uint32_t row, std::uint32_t column, double scale) const {
    jacobian.entries.push_back({row, column, to_block(scale * by_x), to_block(scale * by_v)});
  }
};

/// Collects the derivatives of equal and opposite forces that depend on d = xj - xi and its rate alone.
/// Each particle's sensitivity to itself is summed in one entry.
class PairJacobian {
 public:
  PairJacobian(std::span<const double> inverse_mass, ode::Jacobian& out)
      : inverse_mass_(inverse_mass), out_(out), own_entry_(inverse_mass.size()) {
    for (std::uint32_t i = 0; i < inverse_mass.size(); ++i) {
      own_entry_[i] = out.entries.size();
      if (inverse_mass[i] > 0) out.entries.push_back({i, i, {}, {}});
    }
  }

  /// `of_force` is the derivative of the force on i by d and its rate.
  void add(std::uint32_t i, std::uint32_t j, const Sensitivity& of_force) {
    add_own(i, of_force);
    add_own(j, of_force);
    if (inverse_mass_[i] == 0 || inverse_mass_[j] == 0) return;
    of_force.add_to(out_, i, j, inverse_mass_[i]);
    of_force.add_to(out_, j, i, inverse_mass_[j]);
  }

  /// The same where j is a fixed point.
  void add_own(std::uint32_t i, const Sensitivity& of_force) {
    if (inverse_mass_[i] == 0) return;
    ode::Jacobian::Entry& entry = out_.entries[own_entry_[i]];
    entry.by_x = to_block(to_matrix(entry.by_x) - inverse_mass_[i] * of_force.by_x);
    entry.by_v = to_block(to_matrix(entry.by_v) - inverse_mass_[i] * of_force.by_v);
  }

 private:
  std::span<const double> inverse_mass_;
  ode::Jacobian& out_;
  std::vector<std::size_t> own_entry_;
};

}  // namespace phasebox::physics
