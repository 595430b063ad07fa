#include "analysis/numerical_range.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

namespace phasebox::analysis {
namespace {

using ComplexVector = std::vector<Complex>;

/// From the right to the left, through the upper half plane.
constexpr int directions = 19;

Complex direction(int i) { return std::polar(1.0, std::numbers::pi * i / (directions - 1)); }

double noise(std::mt19937& random) { return static_cast<double>(random()) / std::mt19937::max() - 0.5; }

Complex inner(const ComplexVector& left, const ComplexVector& right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), Complex(), std::plus(),
                               [](Complex a, Complex b) { return std::conj(a) * b; });
}

/// The range's furthest point in a direction d belongs to the top eigenvector of the Hermitian part of J / d.
/// Lanczos's method finds that, to about a thousandth of the range's size.
Complex furthest_point(std::size_t size, std::span<const MatrixEntry> entries, Complex d) {
  std::mt19937 random(1);
  ComplexVector next(size);
  for (Complex& value : next) value = noise(random);
  std::vector<ComplexVector> basis;
  std::vector<double> diagonal;
  std::vector<double> beside;
  for (double length = std::sqrt(inner(next, next).real()), largest = 0;;) {
    for (Complex& value : next) value /= length;
    const ComplexVector& latest = basis.emplace_back(std::exchange(next, ComplexVector(size)));
    for (const auto& [row, column, value] : entries) {
      next[row] += value / 2 * std::conj(d) * latest[column];
      next[column] += value / 2 * d * latest[row];
    }
    diagonal.push_back(inner(latest, next).real());
    for (std::size_t i = 0; i < size; ++i)
      next[i] -= diagonal.back() * latest[i] + (beside.empty() ? 0 : length * basis[basis.size() - 2][i]);
    length = std::sqrt(inner(next, next).real());
    largest = std::max({largest, length, std::abs(diagonal.back())});
    if (basis.size() == std::min<std::size_t>(size, 40) || !(length > 1e-8 * largest)) break;
    beside.push_back(length);
  }
  const std::vector<double> weights = top_eigenvector(diagonal, beside);
  ComplexVector x(size);
  for (std::size_t k = 0; k < basis.size(); ++k) {
    for (std::size_t i = 0; i < size; ++i) x[i] += weights[k] * basis[k][i];
  }
  Complex point = 0;
  for (const auto& [row, column, value] : entries) point += std::conj(x[row]) * value * x[column];
  return point / inner(x, x);
}

double reach(std::span<const Complex> points, Complex d) {
  double furthest = -HUGE_VAL;
  for (const Complex point : points) furthest = std::max(furthest, (std::conj(d) * point).real());
  return furthest;
}

}  // namespace

std::vector<Complex> range_edge(std::size_t size, std::span<const MatrixEntry> entries) {
  double largest = 0;
  for (const MatrixEntry& entry : entries) largest = std::max(largest, std::abs(entry.value));
  const double height = furthest_point(size, entries, {0, 1}).imag();
  if (!(height > 1e-12 * largest)) return {};  // J is symmetric.
  const double right = std::max(furthest_point(size, entries, 1).real(), 0.0);
  const double left = -furthest_point(size, entries, -1).real();
  if (!(right < 0.1 * left) || !(height > 1e-3 * left)) return {};
  std::vector<Complex> edge;
  for (int i = 1; i < directions; ++i) edge.push_back(furthest_point(size, entries, direction(i)) - right);
  edge.back().imag(0);
  return edge;
}

double overhang(std::span<const Complex> points, std::span<const Complex> others) {
  double size = 0;
  double beyond = 0;
  for (int i = 0; i < directions; ++i) {
    size = std::max(size, reach(points, direction(i)));
    beyond = std::max(beyond, reach(points, direction(i)) - reach(others, direction(i)));
  }
  return beyond > 0 ? beyond / size : 0;
}

bool are_sensitive(std::span<const Complex> eigenvalues, Dense matrix) {
  std::mt19937 random(1);
  const double size =
      std::abs(std::ranges::max(matrix.values(), {}, [](double value) { return std::abs(value); }));
  for (std::size_t j = 0; j < matrix.size(); ++j) {
    for (std::size_t i = 0; i < matrix.size(); ++i) matrix(i, j) += 1e-6 * size * noise(random);
  }
  return overhang(eigenvalues_of(matrix), eigenvalues) > 0.02;
}

}  // namespace phasebox::analysis
