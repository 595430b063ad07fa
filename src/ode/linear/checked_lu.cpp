// The fast factorizations exchange no rows. That is safe for a positive definite matrix, but compressed cloth
// is indefinite, and there a small pivot can spoil it. So every solution is put back into the equations, and
// refined by solving for what is left over. If that does not mend it, the slow pivoting factorization takes
// over.

#include <algorithm>
#include <cmath>

#include "ode/linear/envelope.hpp"
#include "ode/linear/multifrontal.hpp"
#include "ode/vector.hpp"

namespace phasebox::ode {
namespace {

constexpr int most_refinements = 6;
constexpr double accuracy = 1e-14;

/// Blocks are a multiple of `axes` wide.
template <class Fast, std::size_t axes>
class CheckedLu final : public Factorization {
 public:
  CheckedLu(const Pattern& pattern, std::size_t width) : fast_(pattern, width) {}

  bool factor(const BlockMatrix& matrix) override {
    matrix_ = &matrix;
    careful_.reset();
    pivots_ = fast_.factor(matrix);
    return !pivots_.zero || fall_back();
  }

  bool solve(std::span<double> x) override {
    if (careful_) return careful_->solve(x);
    if (pivots_.safe) {
      fast_.solve(x);
      return true;
    }
    b_.assign(x.begin(), x.end());
    fast_.solve(x);
    if (!std::isfinite(max_norm(b_))) return true;
    for (int refinement = 0; refinement < most_refinements; ++refinement) {
      if (find_residual(x)) return true;
      fast_.solve(residual_);
      for (std::size_t i = 0; i < x.size(); ++i) x[i] += residual_[i];
    }
    std::ranges::copy(b_, x.begin());
    return fall_back() && careful_->solve(x);
  }

  Axes unstable_axes() override { return pivots_.zero ? Axes().set() : pivots_.negative; }

 private:
  bool fall_back() {
    if (!std::isfinite(max_norm(matrix_->values))) return false;
    careful_ = make_sparse_lu();
    return careful_->factor(*matrix_);
  }

  /// True if x solves equations that differ from the true ones by little more than rounding, row by row.
  bool find_residual(std::span<const double> x) {
    const Pattern& pattern = matrix_->pattern;
    const std::size_t width = matrix_->width;
    const double size = max_norm(x);
    bool good = std::isfinite(size);
    residual_.resize(x.size());
    for (std::uint32_t node = 0; node < pattern.nodes(); ++node) {
      for (std::size_t r = 0; r < width; ++r) {
        double sum = 0;
        double magnitude = 0;
        for (std::uint32_t slot = pattern.starts[node]; slot < pattern.starts[node + 1]; ++slot) {
          const double* const a = matrix_->block(slot) + r * width;
          const double* const y = &x[pattern.columns[slot] * width];
          for (std::size_t c = 0; c < width; c += axes) {
            sum += axes == 1 ? a[c] * y[c] : a[c] * y[c] + a[c + 1] * y[c + 1] + a[c + 2] * y[c + 2];
            magnitude +=
                axes == 1 ? std::abs(a[c]) : std::abs(a[c]) + std::abs(a[c + 1]) + std::abs(a[c + 2]);
          }
        }
        const std::size_t i = node * width + r;
        residual_[i] = b_[i] - sum;
        good = good && std::abs(residual_[i]) <= accuracy * (magnitude * size + std::abs(b_[i])) + 1e-300;
      }
    }
    return good;
  }

  Fast fast_;
  Pivots pivots_;
  std::unique_ptr<Factorization> careful_;
  const BlockMatrix* matrix_ = nullptr;
  std::vector<double> b_, residual_;
};

}  // namespace

std::unique_ptr<Factorization> make_checked_lu(const BlockMatrix& shape) {
  if (shape.axes == 1) return std::make_unique<CheckedLu<Envelope, 1>>(shape.pattern, shape.width);
  return std::make_unique<CheckedLu<Multifrontal, 3>>(shape.pattern, shape.width);
}

}  // namespace phasebox::ode
