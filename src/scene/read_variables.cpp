#include "scene/read_variables.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "scene/formulas.hpp"
#include "scene/read_tables.hpp"

namespace phasebox::scene {

VariableReader::VariableReader(Table& file, Source& source, Scene& scene) : scene_(scene) {
  int first_particle_line = std::numeric_limits<int>::max();
  for (const Kind& kind : kinds_of(scene)) {
    if (kind.makes.count != nullptr && file[kind.table])
      first_particle_line = std::min(first_particle_line, file[kind.table].line());
  }
  const Kind& kind = *find_kind(scene, "variable");
  const Names constants(scene);
  NameSet names;
  file[kind.table].tables(kind.most, [&](Table& table) {
    const std::string name = names.read(table);
    Reading reading{.scene = scene,
                    .names = constants,
                    .later = &tables_.emplace_back(Unchecked{table["name"]}).expressions};
    read_keys(kind, table, name, reading, source.problems);
    scene.variables.back().before_particles = table.line() < first_particle_line;
    if (source.vocabulary.constants.contains(name))
      table["name"].report("duplicate name " + base::in_quotes(name) + ": a parameter has it too");
  });
  for (const Variable& variable : scene.variables) source.vocabulary.variables.insert(variable.name);
}

void VariableReader::check(const Names& names) const {
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    const Variable& variable = scene_.variables[i];
    if (const auto reason = why_not_a_variable(variable.name, may_have_particles(scene_));
        reason && !variable.name.empty())
      tables_[i].name.report(*reason);
    if (variable.row && names.vocabulary().has("i"))
      tables_[i].name.report("i is the index of a row, so nothing else in this scene can be called i");
    for (const auto& [value, use] : tables_[i].expressions)
      read_expression(value, names, use, variable.row && use != Use::end);
  }
}

}  // namespace phasebox::scene
