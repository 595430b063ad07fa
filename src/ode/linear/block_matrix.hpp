#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/long_array.hpp"

namespace phasebox::ode {

/// Which blocks of a square matrix may be nonzero. It is symmetric, and holds the diagonal.
struct Pattern {
  std::vector<std::uint32_t> starts{0};  ///< Row i has columns[starts[i]] up to columns[starts[i + 1]].
  std::vector<std::uint32_t> columns;    ///< Ascending within a row.

  std::uint32_t nodes() const { return static_cast<std::uint32_t>(starts.size() - 1); }
  std::span<const std::uint32_t> row(std::uint32_t i) const {
    return std::span(columns).subspan(starts[i], starts[i + 1] - starts[i]);
  }

  /// The place in `columns` of a block that is there.
  std::uint32_t slot(std::uint32_t i, std::uint32_t j) const;

  bool operator==(const Pattern&) const = default;
};

struct Place {
  std::uint32_t row;
  std::uint32_t column;

  bool operator==(const Place&) const = default;
};

/// The smallest Pattern with these places.
Pattern pattern_of(std::uint32_t nodes, std::span<const Place> places);

/// A sparse matrix of dense square blocks. Unknown k of node i has the index i * width + k.
struct BlockMatrix {
  Pattern pattern;
  std::size_t width = 3;
  std::size_t axes = 3;            ///< Unknown k lies on the axis k % axes. It is 1 if all nodes are scalars.
  base::LongArray<double> values;  ///< One block a slot, row by row.
  bool symmetric = false;          ///< If so, a large one is factored in half the time.

  std::size_t size() const { return pattern.nodes() * width; }
  double* block(std::size_t slot) { return &values[slot * width * width]; }
  const double* block(std::size_t slot) const { return &values[slot * width * width]; }

  /// Calls visit(row, column, value) for every stored number, in a fixed order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    const double* value = values.data();
    for (std::uint32_t i = 0; i < pattern.nodes(); ++i) {
      for (const std::uint32_t j : pattern.row(i)) {
        for (std::size_t r = 0; r < width; ++r) {
          for (std::size_t c = 0; c < width; ++c) visit(i * width + r, j * width + c, *value++);
        }
      }
    }
  }
};

/// Some of x, y and z.
using Axes = std::bitset<3>;

/// What elimination without row exchanges has met.
struct Pivots {
  bool zero = false;  ///< It had to stop.
  Axes negative;
  bool safe = false;  ///< It is known not to have magnified rounding.

  void add(const Pivots& more) {
    zero = zero || more.zero;
    negative |= more.negative;
  }
};

/// Solves with matrices of one pattern and width.
class Factorization {
 public:
  virtual ~Factorization() = default;

  /// False if the matrix is singular. It must stay as it is for as long as solve() is used.
  virtual bool factor(const BlockMatrix& matrix) = 0;

  /// Replaces b by the solution. False if the matrix turns out to be singular.
  virtual bool solve(std::span<double> b) = 0;

  /// The axes on which elimination without row exchanges meets a pivot that is not positive. A symmetric
  /// matrix has none just when it is positive definite.
  virtual Axes unstable_axes() = 0;
};

/// For small matrices, of which it keeps a copy.
std::unique_ptr<Factorization> make_dense_lu();

/// For large ones. Where the nodes are scalars, the pattern's envelope must be narrow.
std::unique_ptr<Factorization> make_checked_lu(const BlockMatrix& shape);

/// Slow, for the large ones that defeat make_checked_lu. It calls every axis unstable.
std::unique_ptr<Factorization> make_sparse_lu();

}  // namespace phasebox::ode
