#include "analysis/dense.hpp"

#include <Eigen/Eigenvalues>
#include <stdexcept>

namespace phasebox::analysis {
namespace {

Eigen::EigenSolver<Eigen::MatrixXd> decompose(const Dense& matrix, bool vectors) {
  const auto size = static_cast<Eigen::Index>(matrix.size());
  const Eigen::MatrixXd copy = Eigen::Map<const Eigen::MatrixXd>(matrix.values().data(), size, size);
  Eigen::EigenSolver<Eigen::MatrixXd> solver;
  solver.setMaxIterations(400 * size + 4000);  // Repeated and defective eigenvalues converge slowly.
  solver.compute(copy, vectors);
  if (solver.info() != Eigen::Success) throw std::runtime_error("the eigenvalues could not be found");
  return solver;
}

}  // namespace

std::vector<Complex> eigenvalues_of(const Dense& matrix) {
  const auto solver = decompose(matrix, false);
  return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

std::vector<Eigenpair> eigenpairs_of(const Dense& matrix) {
  const auto solver = decompose(matrix, true);
  const Eigen::MatrixXcd vectors = solver.eigenvectors();
  std::vector<Eigenpair> pairs;
  pairs.reserve(matrix.size());
  for (Eigen::Index i = 0; i < vectors.cols(); ++i) {
    pairs.push_back({solver.eigenvalues()[i], {vectors.col(i).begin(), vectors.col(i).end()}});
  }
  return pairs;
}

std::vector<double> top_eigenvector(const std::vector<double>& diagonal, const std::vector<double>& beside) {
  using Numbers = Eigen::Map<const Eigen::VectorXd>;
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(Numbers(diagonal.data(), std::ssize(diagonal)),
                                Numbers(beside.data(), std::ssize(beside)));
  const Eigen::VectorXd top = solver.eigenvectors().rightCols(1);
  return {top.begin(), top.end()};
}

}  // namespace phasebox::analysis
