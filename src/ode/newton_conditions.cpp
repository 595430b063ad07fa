// Solving with a Jacobian that has conditions. Each brings an unknown force δλ along its n, and an equation,
//
//     n . δa + by_x . δx + by_v . δv = 0,     where   yv = bv + γ δa   and   yx = bx + γ yv.
//
// Eliminating the forces would join every particle of a chain to every other. Instead each force is taken as
// a very stiff spring on what is left of its equation, δλ = μ - s (left over), which keeps the matrix as
// sparse as that of springs, and makes a redundant rod harmless. Putting the result back as μ and solving
// again removes what give the spring has (the augmented Lagrangian method).

#include <algorithm>
#include <cmath>

#include "ode/newton_matrix.hpp"

namespace phasebox::ode {
namespace {

/// s, over the largest number of the matrix's diagonal. A chain of n links keeps about n² / s of its give in
/// each round, and the solution loses about log s digits to rounding.
constexpr double condition_stiffness = 1e7;

/// Calls visit(node, sign) for the nodes that a condition ties.
template <class Visit>
void for_each_end(const Jacobian::Condition& condition, const Visit& visit) {
  visit(condition.node, 1.0);
  if (condition.other) visit(*condition.other, -1.0);
}

}  // namespace

/// A tableau with an explicit stage has a singular γ. A slightly different one serves Newton's method as
/// well.
void NewtonMatrix::invert_gamma() {
  const std::size_t s = stages_;
  std::vector<double>& inverse = inverse_gamma_ = gamma_;
  const double least = 1e-4 * max_norm(gamma_);
  for (std::size_t k = 0; k < s; ++k) {
    const double pivot = std::exchange(inverse[k * s + k], 1);
    for (std::size_t j = 0; j < s; ++j) inverse[k * s + j] /= std::abs(pivot) < least ? least : pivot;
    for (std::size_t i = 0; i < s; ++i) {
      const double factor = i == k ? 0 : std::exchange(inverse[i * s + k], 0);
      for (std::size_t j = 0; j < s; ++j) inverse[i * s + j] -= factor * inverse[k * s + j];
    }
  }
}

/// How much stage k's yv counts in a condition of stage j.
Vec3 NewtonMatrix::condition_row(const Jacobian::Condition& condition, std::size_t j, std::size_t k) const {
  return inverse_gamma_[j * stages_ + k] * condition.n + gamma(j, k) * condition.by_x +
         (j == k ? condition.by_v : Vec3(0));
}

void NewtonMatrix::add_conditions() {
  invert_gamma();
  const std::size_t width = matrix_.width;
  spring_ = 0;
  for (const Jacobian::Condition& condition : jacobians_[0].conditions) {
    for_each_end(condition, [&](std::uint32_t node, double) {
      spring_ =
          std::max(spring_, condition_stiffness *
                                max_norm({matrix_.block(matrix_.pattern.slot(node, node)), width * width}));
    });
  }
  const auto add = [&](const Jacobian::Condition& condition, std::size_t j, double* block, double sign) {
    for (std::size_t row = 0; row < width; ++row) {
      const double push = sign * spring_ * gamma(row / 3, j) * condition.n[static_cast<int>(row % 3)];
      for (std::size_t column = 0; column < width; ++column)
        block[row * width + column] +=
            push * condition_row(condition, j, column / 3)[static_cast<int>(column % 3)];
    }
  };
  for (std::size_t j = 0; j < stages_; ++j) {
    for (const Jacobian::Condition& condition : jacobians_[j].conditions) {
      for_each_end(condition, [&](std::uint32_t row, double row_sign) {
        for_each_end(condition, [&](std::uint32_t column, double column_sign) {
          add(condition, j, matrix_.block(matrix_.pattern.slot(row, column)), row_sign * column_sign);
        });
      });
    }
  }
}

/// What is left of a condition of stage j, with unknowns_ for yv.
double NewtonMatrix::left_over(const Jacobian::Condition& condition, std::size_t j,
                               std::span<const Vector> b) const {
  double sum = 0;
  for_each_end(condition, [&](std::uint32_t index, double sign) {
    const Node node = layout_.node(index);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto part = static_cast<int>(axis);
      sum += sign * condition.by_x[part] * b[j][node.index(axis)];
      for (std::size_t k = 0; k < stages_; ++k) {
        sum +=
            sign * (condition_row(condition, j, k)[part] * unknowns_[index * matrix_.width + 3 * k + axis] -
                    inverse_gamma_[j * stages_ + k] * condition.n[part] * b[k][node.highest(axis)]);
      }
    }
  });
  return sum;
}

/// Takes the right side in unknowns_, and leaves yv there.
bool NewtonMatrix::solve_with_conditions(std::span<const Vector> b) {
  constexpr int most_rounds = 12;
  std::vector<double> right = std::exchange(unknowns_, std::vector<double>(matrix_.size()));
  // With yv = 0, the first pass adds the springs' own share of the right side; each later one adds to μ.
  for (int round = 0; round < most_rounds; ++round) {
    for (std::size_t j = 0; j < stages_; ++j) {
      for (const Jacobian::Condition& condition : jacobians_[j].conditions) {
        const double force = -spring_ * left_over(condition, j, b);
        for_each_end(condition, [&](std::uint32_t node, double sign) {
          for (std::size_t k = 0; k < matrix_.width; ++k)
            right[node * matrix_.width + k] +=
                sign * gamma(k / 3, j) * force * condition.n[static_cast<int>(k % 3)];
        });
      }
    }
    const std::vector<double> last = std::exchange(unknowns_, right);
    if (!factorization_->solve(unknowns_)) return false;
    double change = 0;
    for (std::size_t i = 0; i < last.size(); ++i) change = std::max(change, std::abs(unknowns_[i] - last[i]));
    if (change <= 1e-5 * max_norm(unknowns_)) break;
  }
  return true;
}

}  // namespace phasebox::ode
