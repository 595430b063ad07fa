#pragma once

// The dense arithmetic of a sparse factorization. Vector instructions are chosen at run time, but every entry
// sees the same operations in the same order, so the results are the same on every processor.

#include "ode/linear/block_matrix.hpp"

namespace phasebox::ode {

/// Part of a matrix that is stored row by row.
struct Tile {
  double* first;
  std::size_t stride;

  double* row(std::size_t i) const { return first + i * stride; }
  Tile from(std::size_t i, std::size_t j) const { return {row(i) + j, stride}; }
};

/// The left side of a product, which is read a number at a time and so may as well be a transpose.
struct Multipliers {
  const double* first;
  std::size_t down;
  std::size_t across;

  double operator()(std::size_t i, std::size_t j) const { return first[i * down + j * across]; }
  Multipliers from(std::size_t i, std::size_t j) const {
    return {first + i * down + j * across, down, across};
  }
};

/// Pivots are taken this many at a time.
constexpr std::size_t panel_width = 12;
constexpr std::size_t panel_stride = 16;  ///< The same in whole vectors.

/// Eliminates the first `pivots` unknowns of a square matrix, without reordering. Both sizes are multiples
/// of 3. For each panel in turn,
///
///     [ D  B ]   leaves E - CD⁻¹B in place of E, and writes [ D⁻¹  D⁻¹B ] to the same place in `divided`.
///     [ C  E ]
///
/// Of a symmetric matrix only the upper triangle is read, and only that of E is worked out. Up to
/// `triangle_margin` numbers to the left of the diagonal are written all the same. Otherwise each row of
/// `divided` also keeps what stands to the left of its panel.
Pivots eliminate(Tile matrix, Tile divided, std::size_t size, std::size_t pivots, bool symmetric);

constexpr std::size_t triangle_margin = 24;

/// A += B.
void add_tile(Tile a, Tile b, std::size_t rows, std::size_t columns);

/// y -= A x, where A has a multiple of 3 rows.
void subtract_times(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x);

/// y -= Aᵀ x, likewise.
void subtract_transposed_times(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x);

}  // namespace phasebox::ode
