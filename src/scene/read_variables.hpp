#pragma once

// [[variable]] is read in two passes. Every live expression may name a variable, so the variables come early;
// but their own equations may name particles and later variables, so those are checked last.

#include <vector>

#include "scene/kind.hpp"

namespace phasebox::scene {

class VariableReader {
 public:
  VariableReader(Table& file, Source& source, Scene& scene);

  /// Call once the particles have been read.
  void check(const Names& names) const;

 private:
  struct Unchecked {
    Field name;
    std::vector<LiveField> expressions;
  };

  Scene& scene_;
  std::vector<Unchecked> tables_;
};

}  // namespace phasebox::scene
