#pragma once

// Sparse LU as a tree of dense eliminations.
//
// Each part of a nested dissection has a front: a dense matrix over its own nodes and over the later nodes
// that they touch, its border. Eliminating its own nodes leaves a matrix over the border, which is added into
// the parent's front. Nearly all the arithmetic is then products of dense matrices, and branches of the tree
// can go to different threads. Rows are never exchanged, so the caller must check the solution.
// Of a symmetric matrix only the upper half is worked out and kept.

#include "ode/linear/block_matrix.hpp"
#include "ode/linear/dense_kernels.hpp"

namespace phasebox::ode {

class Multifrontal {
 public:
  Multifrontal(const Pattern& pattern, std::size_t width);

  Pivots factor(const BlockMatrix& matrix);

  /// Replaces b by the solution.
  void solve(std::span<double> b);

 private:
  /// A block of the matrix, and its place among a front's nodes.
  struct Source {
    std::uint32_t slot;
    std::uint32_t row;
    std::uint32_t column;
  };

  /// Nodes of a border that are also neighbours in the parent's front.
  struct Run {
    std::size_t from;
    std::size_t to;
    std::size_t length;
  };

  struct Front {
    std::uint32_t begin = 0;  ///< Its own nodes, by their place in the order.
    std::uint32_t end = 0;
    std::vector<std::uint32_t> border;
    std::vector<std::size_t> children;
    std::vector<Source> sources;
    std::vector<Run> runs;  ///< In unknowns, not nodes, as are the next two.
    std::size_t pivots = 0;
    std::size_t size = 0;
    std::size_t rows = 0;       ///< Where they are kept in factors_,
    std::size_t columns = 0;    ///< and those below its pivots.
    std::size_t workspace = 0;  ///< How much it and its descendants need.
    double work = 0;            ///< Multiplications, with its descendants'.
    bool parallel = false;      ///< Its children are factored at the same time.
    Pivots found;
  };

  void plan_front(Front& front, const Pattern& pattern, std::span<const std::uint32_t> place);
  void plan_memory();
  void factor_front(Front& front, const BlockMatrix& matrix, double* workspace);
  void load_front(const Front& front, const BlockMatrix& matrix, Tile dense) const;
  void add_child(const Front& child, double* space, Tile dense) const;
  void gather(const Front& front);
  void scatter(const Front& front, std::size_t count);
  void solve_forward(const Front& front);
  void solve_backward(const Front& front);

  std::size_t width_;
  bool symmetric_ = false;
  std::vector<std::uint32_t> order_;
  std::vector<Front> fronts_;
  std::size_t rows_end_ = 0;  ///< All rows come first in factors_.
  std::size_t columns_end_ = 0;
  std::vector<double> factors_, workspace_, ordered_, local_;
};

}  // namespace phasebox::ode
