#pragma once

// [[variable]] is read in two passes. Every live expression may name a variable, so the variables come early;
// but their own equations may name particles and later variables, so those are checked last.

#include <utility>
#include <vector>

#include "scene/field.hpp"
#include "scene/names.hpp"

namespace phasebox::scene {

class VariableReader {
 public:
  VariableReader(Table& file, const Source& source, Scene& scene);

  /// Call once the particles have been read.
  void check(const Names& names) const;

 private:
  Variable read(Table& table, std::string name);
  std::optional<std::string> read_later(const Field& value, Use use);

  Scene& scene_;
  std::vector<Field> name_fields_;
  std::vector<std::pair<Field, Use>> expressions_;
};

}  // namespace phasebox::scene
