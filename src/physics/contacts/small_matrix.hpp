#pragma once

// Exact linear algebra for a handful of contacts.

#include <cstddef>
#include <span>
#include <vector>

namespace phasebox::physics {

class SmallMatrix {
 public:
  /// The cost grows as the cube of the size, and at this one a solve takes about 0.1 ms.
  static constexpr std::size_t largest = 64;

  /// Leaves the entries undefined.
  void resize(std::size_t size) {
    size_ = size;
    entries_.resize(size * size);
  }
  double& operator()(std::size_t row, std::size_t column) { return entries_[column * size_ + row]; }

  /// Replaces b with the solution p of A p = b.
  void solve(std::span<double> b) const;

  /// The linear complementarity problem of a symmetric, positive semi-definite A:
  ///   p >= 0,   b + A p >= 0,   and in each row one of the two is 0.
  /// A two-sided row has b + A p = 0, whatever the sign of p. On entry `p` is a guess.
  void solve_complementarity(std::span<const double> b, const std::vector<bool>& two_sided,
                             std::span<double> p) const;

  /// For the dot products of some vectors: whether each vector points out of the span of those before it.
  std::vector<bool> independent_rows() const;

 private:
  std::size_t size_ = 0;
  std::vector<double> entries_;
};

}  // namespace phasebox::physics
