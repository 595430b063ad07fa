#pragma once

// Sparse LU for a matrix that is nearly a band, as the method of lines gives. With three diagonals it is the
// Thomas algorithm.
//
// The envelope is each row from its first nonzero to the diagonal, and each column likewise. Elimination
// fills in nothing outside it. Numbering the nodes by their distance from one end (Cuthill and McKee) makes
// it narrow: coupled rows interleave, and a ring folds in two. Rows are never exchanged, so the caller must
// check the solution.

#include "ode/linear/block_matrix.hpp"

namespace phasebox::ode {

class Envelope {
 public:
  /// The mean length of a row of the envelope, in nodes, beyond which nested dissection is faster.
  static constexpr std::size_t widest = 32;

  /// For matrices of scalars: all unknowns lie on one axis.
  Envelope(const Pattern& pattern, std::size_t width);

  static bool is_narrow(const Pattern& pattern, std::size_t width = 1);

  Pivots factor(const BlockMatrix& matrix);

  /// Replaces b by the solution.
  void solve(std::span<double> b);

 private:
  std::size_t length(std::size_t i) const { return starts_[i + 1] - starts_[i]; }
  void eliminate(std::span<const double> values);

  std::vector<std::uint32_t> order_;   ///< Of the unknowns. All below count them in this order.
  std::vector<std::uint32_t> starts_;  ///< Of row i in L, and of column i in U. Both end by the diagonal.
  base::LongArray<std::uint32_t>
      sources_;                      ///< Which of the matrix's values each of factors_ starts as, if any.
  base::LongArray<double> factors_;  ///< L, then U, then the pivots' inverses. Both have diagonals of 1.
  base::LongArray<double>
      factored_;  ///< The matrix's values, or only the first few while they keep changing.
  std::vector<double> ordered_;
  Pivots pivots_;
};

}  // namespace phasebox::ode
