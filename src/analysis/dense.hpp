#pragma once

#include <complex>
#include <vector>

namespace phasebox::analysis {

using Complex = std::complex<double>;

/// A small square matrix, column by column.
class Dense {
 public:
  explicit Dense(std::size_t size = 0) : size_(size), values_(size * size) {}

  std::size_t size() const { return size_; }
  double& operator()(std::size_t i, std::size_t j) { return values_[j * size_ + i]; }
  double operator()(std::size_t i, std::size_t j) const { return values_[j * size_ + i]; }
  const std::vector<double>& values() const { return values_; }

 private:
  std::size_t size_;
  std::vector<double> values_;
};

struct Eigenpair {
  Complex value;
  std::vector<Complex> vector;
};

/// These throw std::runtime_error if the iteration fails.
std::vector<Complex> eigenvalues_of(const Dense& matrix);
std::vector<Eigenpair> eigenpairs_of(const Dense& matrix);

/// That of the largest eigenvalue of a symmetric tridiagonal matrix.
std::vector<double> top_eigenvector(const std::vector<double>& diagonal, const std::vector<double>& beside);

}  // namespace phasebox::analysis
