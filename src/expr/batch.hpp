#pragma once

// The inner loop of a Program.

#include "expr/instruction.hpp"

namespace phasebox::expr {

/// The most doubles that one vector instruction takes.
constexpr std::size_t widest_vector = 8;

/// Where one value is kept for each row of a batch: that of row i is values[i & mask]. A value that all rows
/// share has the mask 0, and is written out widest_vector times.
struct Column {
  double* values;
  std::size_t mask;
};

void run_batch(std::span<const Instruction> instructions, const Column* columns, std::size_t rows);

}  // namespace phasebox::expr
