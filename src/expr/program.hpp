#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "expr/expression.hpp"

namespace phasebox::expr {

/// Several formulas, compiled to run down the rows of a table, such as the particles of a scene. Each
/// operation is done for a batch of rows before the next begins, with vector instructions, so that choosing
/// it costs next to nothing. A row's results are those of an Expression, bit for bit, on any processor. Any
/// threads may run it at once.
class Program {
 public:
  /// `columns` are the names whose values differ from row to row; `resolve` finds the others. Throws Error.
  Program(std::span<const Tree> formulas, std::span<const std::string_view> columns, const Resolver& resolve);

  /// Reads `rows` values from each column, and writes as many for each formula. A column that no formula
  /// names may be null. No result may overlap a column.
  void run(std::size_t rows, std::span<const double* const> columns, std::span<double* const> results) const;

  /// About what one row costs, in additions.
  std::size_t cost() const;

 private:
  struct Code;
  std::shared_ptr<const Code> code_;
};

}  // namespace phasebox::expr
