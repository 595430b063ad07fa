#pragma once

// [formulas] is read in two passes. Any number may name a formula, so they come first; but they may name
// particles and variables, so they are checked once those are known.

#include <vector>

#include "scene/field.hpp"
#include "scene/names.hpp"

namespace phasebox::scene {

class FormulaReader {
 public:
  FormulaReader(Table& file, Source& source, Scene& scene);

  void check(const Names& names) const;

 private:
  const Scene& scene_;
  std::vector<Field> entries_;  ///< One for each of the scene's formulas.
};

}  // namespace phasebox::scene
