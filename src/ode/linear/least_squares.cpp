#include "ode/linear/least_squares.hpp"

#include <Eigen/QR>

namespace phasebox::ode {

void solve_least_squares(std::span<const double> matrix, std::span<double> b) {
  const auto n = static_cast<Eigen::Index>(b.size());
  Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXd> factors;
  factors.setThreshold(1e-12);  // Rows that repeat each other do so only to within rounding.
  factors.compute(Eigen::Map<const Eigen::MatrixXd>(matrix.data(), n, n));
  Eigen::Map<Eigen::VectorXd> side(b.data(), n);
  side = factors.solve(side).eval();
}

}  // namespace phasebox::ode
