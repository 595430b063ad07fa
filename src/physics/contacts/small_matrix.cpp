#include "physics/contacts/small_matrix.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

namespace phasebox::physics {
namespace {

constexpr int most = SmallMatrix::largest;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, most, most>;
using Column = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, most, 1>;

Eigen::Map<const Eigen::MatrixXd> as_matrix(const std::vector<double>& entries, std::size_t size) {
  return {entries.data(), static_cast<Eigen::Index>(size), static_cast<Eigen::Index>(size)};
}

Eigen::Map<Eigen::VectorXd> as_column(std::span<double> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

/// The pushes that hold the active contacts closed, the rest being 0. Redundant contacts make A singular, so
/// its diagonal is raised a little; refinement then takes that back out.
Column solve_active(const Matrix& a, const Column& b, const std::vector<int>& active) {
  constexpr double raise = 1e-13;  // A few hundred roundings of the diagonal, which is 1.
  const auto count = static_cast<Eigen::Index>(active.size());
  Matrix part(count, count);
  Column target(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    target[i] = -b[active[i]];
    for (Eigen::Index j = 0; j < count; ++j) part(i, j) = a(active[i], active[j]);
  }
  const Eigen::LDLT<Matrix> factors(part + raise * Matrix::Identity(count, count));
  Column solution = Column::Zero(count);
  for (int pass = 0; pass < 3; ++pass) solution += factors.solve(Column(target - part.lazyProduct(solution)));
  Column p = Column::Zero(b.size());
  for (Eigen::Index i = 0; i < count; ++i) p[active[i]] = solution[i];
  return p;
}

/// An active-set method: hold closed every contact that would sink in, and let go of any that would have to
/// pull. Each round lowers pᵀ(b + A p / 2), so no set comes up twice.
Column solve_by_active_set(const Matrix& a, const Column& b, const std::vector<bool>& two_sided, Column p) {
  std::vector<int> active;
  for (int round = 0; round < 4 * most; ++round) {
    const Column rates = b + a.lazyProduct(p);
    const double rounding = 1e-13 * b.cwiseAbs().maxCoeff() + 1e-14 * p.cwiseAbs().maxCoeff();
    const std::vector<int> before = active;
    for (int i = 0; i < b.size(); ++i) {
      if (p[i] == 0 && !two_sided[i] ? rates[i] < -rounding : round == 0) active.push_back(i);
    }
    while (active != before && !active.empty()) {
      // Go towards the pushes that this set wants, as far as the first that would begin to pull.
      const Column wanted = solve_active(a, b, active);
      const auto pulls = [&](int i) { return wanted[i] <= 0 && !two_sided[i]; };
      const auto limit = [&](int i) { return !pulls(i) ? 1 : p[i] == 0 ? 0 : p[i] / (p[i] - wanted[i]); };
      double fraction = 1;
      for (const int i : active) fraction = std::min(fraction, limit(i));
      const auto let_go = std::erase_if(active, [&](int i) { return pulls(i) && limit(i) == fraction; });
      const Column moved = p + fraction * (wanted - p);
      p.setZero();
      for (const int i : active) p[i] = two_sided[i] ? moved[i] : std::max(moved[i], 0.0);
      if (let_go == 0) break;
    }
    std::erase_if(active, [&](int i) { return p[i] == 0 && !two_sided[i]; });
    if (active == before) break;
  }
  return p;
}

}  // namespace

void SmallMatrix::solve(std::span<double> b) const {
  if (size_ == 1) {
    b[0] /= entries_[0];
  } else if (size_ > 1) {
    const Column solution =
        Eigen::PartialPivLU<Matrix>(as_matrix(entries_, size_)).solve(Column(as_column(b)));
    as_column(b) = solution;
  }
}

void SmallMatrix::solve_complementarity(std::span<const double> b, const std::vector<bool>& two_sided,
                                        std::span<double> p) const {
  // Scaled to a diagonal of ones, so that one idea of "small" suits all masses.
  Matrix a = as_matrix(entries_, size_);
  const Column scale = a.diagonal().cwiseSqrt().cwiseInverse();
  Column scaled_b(a.rows());
  for (Eigen::Index j = 0; j < a.cols(); ++j) {
    scaled_b[j] = scale[j] * b[j];
    a.col(j) = scale[j] * scale.cwiseProduct(a.col(j));
  }
  as_column(p) =
      scale.cwiseProduct(solve_by_active_set(a, scaled_b, two_sided, as_column(p).cwiseQuotient(scale)));
}

// A Cholesky factorisation that skips small pivots. A pivot is the squared sine of the angle between a
// vector and the span of those kept before it.
std::vector<bool> SmallMatrix::independent_rows() const {
  constexpr double least_pivot = 1e-4;  // About half a degree.
  const auto a = as_matrix(entries_, size_);
  std::vector<bool> independent(size_);
  std::vector<Eigen::Index> kept;
  Matrix lower(a.rows(), a.cols());
  for (Eigen::Index i = 0; i < a.rows(); ++i) {
    const auto row = static_cast<Eigen::Index>(kept.size());
    for (Eigen::Index j = 0; j < row; ++j)
      lower(row, j) = (a(i, kept[j]) - lower.row(row).head(j).dot(lower.row(j).head(j))) / lower(j, j);
    const double pivot = a(i, i) - lower.row(row).head(row).squaredNorm();
    if (pivot <= least_pivot) continue;
    lower(row, row) = std::sqrt(pivot);
    kept.push_back(i);
    independent[i] = true;
  }
  return independent;
}

}  // namespace phasebox::physics
