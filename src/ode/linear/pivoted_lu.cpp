// LU factorizations with row pivoting, which cope with any matrix that is not singular.

#include <Eigen/LU>
#include <Eigen/SparseLU>

#include "ode/linear/block_matrix.hpp"

namespace phasebox::ode {
namespace {

using Eigen::Index;

class DenseLu final : public Factorization {
 public:
  bool factor(const BlockMatrix& matrix) override {
    const auto size = static_cast<Index>(matrix.size());
    axes_ = matrix.axes;
    dense_.setZero(size, size);
    matrix.for_each([&](std::size_t i, std::size_t j, double value) {
      dense_(static_cast<Index>(i), static_cast<Index>(j)) = value;
    });
    lu_.compute(dense_);
    return (lu_.matrixLU().diagonal().array().abs() > 0).all();
  }

  bool solve(std::span<double> b) override {
    Eigen::Map<Eigen::VectorXd> x(b.data(), dense_.rows());
    right_side_ = x;
    x = lu_.solve(right_side_);
    return true;
  }

  Axes unstable_axes() override {
    Axes unstable;
    eliminated_ = dense_;
    for (Index k = 0, size = dense_.rows(); k < size; ++k) {
      const double pivot = eliminated_(k, k);
      if (pivot == 0) return unstable.set();
      if (!(pivot > 0)) unstable.set(static_cast<std::size_t>(k) % axes_);
      for (Index j = k + 1; j < size; ++j) {
        eliminated_.col(j).tail(size - k - 1) -=
            eliminated_(k, j) / pivot * eliminated_.col(k).tail(size - k - 1);
      }
    }
    return unstable;
  }

 private:
  std::size_t axes_ = 3;
  Eigen::MatrixXd dense_, eliminated_;
  Eigen::VectorXd right_side_;
  Eigen::PartialPivLU<Eigen::MatrixXd> lu_;
};

class SparseLu final : public Factorization {
 public:
  bool factor(const BlockMatrix& matrix) override {
    std::vector<Eigen::Triplet<double>> triplets;
    triplets.reserve(matrix.values.size());
    matrix.for_each([&](std::size_t i, std::size_t j, double value) {
      if (value != 0) triplets.emplace_back(static_cast<int>(i), static_cast<int>(j), value);
    });
    // Some row is then empty, and Eigen would never return.
    if (triplets.size() < matrix.size()) return false;
    const auto size = static_cast<Index>(matrix.size());
    Eigen::SparseMatrix<double> sparse(size, size);
    sparse.setFromTriplets(triplets.begin(), triplets.end());
    lu_.compute(sparse);
    return lu_.info() == Eigen::Success;
  }

  bool solve(std::span<double> b) override {
    Eigen::Map<Eigen::VectorXd> x(b.data(), lu_.rows());
    const Eigen::VectorXd right_side = x;
    x = lu_.solve(right_side);
    return true;
  }

  Axes unstable_axes() override { return Axes().set(); }

 private:
  Eigen::SparseLU<Eigen::SparseMatrix<double>> lu_;
};

}  // namespace

std::unique_ptr<Factorization> make_dense_lu() { return std::make_unique<DenseLu>(); }
std::unique_ptr<Factorization> make_sparse_lu() { return std::make_unique<SparseLu>(); }

}  // namespace phasebox::ode
