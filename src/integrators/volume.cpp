#include "integrators/volume.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

namespace phasebox::integrators {
namespace {

using ode::Vector;

/// By central differences, with each unknown moved by this share of its size.
template <class Map>
Eigen::MatrixXd jacobian_of(const Map& map, const Vector& u, const Vector& sizes, double share) {
  Eigen::MatrixXd jacobian(u.size(), u.size());
  for (std::size_t j = 0; j < u.size(); ++j) {
    const auto image = [&](double sign) {
      Vector moved = u;
      moved[j] += sign * share * sizes[j];
      return map(moved);
    };
    const Vector above = image(1);
    const Vector below = image(-1);
    for (std::size_t i = 0; i < u.size(); ++i) {
      jacobian(static_cast<Eigen::Index>(i), static_cast<Eigen::Index>(j)) =
          (above[i] - below[i]) / (2 * share * sizes[i]);
    }
  }
  return jacobian;
}

}  // namespace

bool spoils_volumes(ode::Integrator& integrator, ode::System& system, const Vector& u, double t, double h) {
  ode::Equation f(system);
  const auto slope = [&](const Vector& at) {
    Vector du(at.size());
    system.derivative(at, t, du);
    return du;
  };
  const auto step = [&](const Vector& from) {
    Vector next(from.size());
    ode::Memory memory;
    if (integrator.step(f, from, t, h, next, memory).failure) std::ranges::fill(next, NAN);
    return next;
  };
  Vector sizes = slope(u);
  for (std::size_t i = 0; i < u.size(); ++i) {
    sizes[i] = std::max(std::abs(u[i]), 10 * h * std::abs(sizes[i]));
    if (sizes[i] == 0) sizes[i] = ode::max_norm(u) > 0 ? ode::max_norm(u) : 1;
  }

  // Liouville: the true volume changes at the rate of the Jacobian's trace.
  const Eigen::VectorXd rates = jacobian_of(slope, u, sizes, 1e-5).diagonal();
  if (!(std::abs(rates.sum()) <= 1e-6 * rates.cwiseAbs().sum() + 1e-9 / h)) return false;

  // What rounding or a jump in a force adds depends on the size of the differences. A true change does not.
  const double change = jacobian_of(step, u, sizes, 1e-5).determinant() - 1;
  const double again = jacobian_of(step, u, sizes, 3e-5).determinant() - 1;
  return std::abs(change) > 1e-7 && std::abs(change - again) < 0.01 * std::abs(change);
}

}  // namespace phasebox::integrators
