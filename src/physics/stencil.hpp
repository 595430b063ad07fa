#pragma once

// A formula of the index i and of neighbours such as u[i-1], evaluated along a stretch of a row. A
// neighbour's values are the row itself, shifted, so nothing is gathered. The few elements that reach past an
// end are no part of the stretch: each has a formula of its own, with the end written out.

#include <functional>
#include <optional>

#include "expr/indices.hpp"
#include "expr/program.hpp"
#include "physics/scope.hpp"

namespace phasebox::physics {

class Stencil {
 public:
  /// For each i below `count`. The formula is the scope's, which must outlive the stencil.
  Stencil(Scope& scope, const expr::Tree& formula, std::size_t count);

  std::size_t count() const { return count_; }
  std::span<const Source> sources() const { return sources_; }  ///< Of each of its names.

  /// Writes out[i] for each i.
  void evaluate(double* out) const;
  void evaluate(expr::Stretch part, double* out) const;  ///< From out[0] on.
  double at(std::size_t i) const;
  double sum() const;

  /// Is given each thing that the formula reads, and for each i the partial derivative by that. One that is
  /// not finite is given as 0, since it would hold Newton's method where it is.
  using Visit = std::function<void(const Source& by, std::span<const double> slopes)>;
  void differentiate(const Visit& visit);

 private:
  expr::Program compile(std::span<const expr::Tree> formulas) const;
  void run(const expr::Program& program, expr::Stretch part, std::span<double* const> results) const;

  Scope& scope_;
  expr::Tree formula_;
  std::size_t count_;
  std::vector<Source> sources_;
  std::vector<std::string> column_names_;
  std::vector<Source> columns_;
  std::vector<double> indices_;  ///< 0, 1, 2, ..., if it reads i.
  std::optional<expr::Program> program_;
  std::optional<expr::Program> partials_;  ///< By each of its names, compiled when first needed.
  std::vector<double> slopes_;
};

/// A formula for every element of a row: a stencil, and the elements outside it.
struct RowFormula {
  struct Edge {
    std::size_t i;
    expr::Tree tree;
  };

  /// The tree is as it was parsed.
  RowFormula(const expr::Tree& tree, std::size_t count, const expr::Vocabulary& vocabulary);

  expr::Stretch interior;
  expr::Tree inside;  ///< For the stencil, whose i is 0 at the start of the interior.
  std::vector<Edge> edges;
};

}  // namespace phasebox::physics
