#include "scene/read_variables.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "scene/kind.hpp"
#include "scene/limits.hpp"
#include "scene/particles.hpp"
#include "scene/read.hpp"

namespace phasebox::scene {

VariableReader::VariableReader(Table& file, const Source& source, Scene& scene) : scene_(scene) {
  int first_particle_line = std::numeric_limits<int>::max();
  for (const Kind& kind : kinds_of(scene)) {
    if (kind.makes.count != nullptr && file[kind.table])
      first_particle_line = std::min(first_particle_line, file[kind.table].line());
  }
  NameSet names;
  file["variable"].tables(limits::tables, [&](Table& table) {
    Variable variable = read(table, names.read(table));
    variable.before_particles = table.line() < first_particle_line;
    if (source.parameters.contains(variable.name))
      table["name"].report("duplicate name " + base::in_quotes(variable.name) + ": a parameter has it too");
    name_fields_.push_back(table["name"]);
    scene.variables.push_back(std::move(variable));
  });
}

Variable VariableReader::read(Table& table, std::string name) {
  Variable variable{.name = std::move(name),
                    .value = table["value"].number().value_or(0),
                    .velocity = table["velocity"].number().value_or(0),
                    .rate = read_later(table["rate"], Use::equation),
                    .acceleration = read_later(table["acceleration"], Use::equation),
                    .exact_value = read_later(table["exact_value"], Use::exact),
                    .exact_velocity = read_later(table["exact_velocity"], Use::exact)};
  if (table["rate"] && table["acceleration"])
    table["acceleration"].fail("cannot stand beside a rate; a variable's equation is one or the other");
  for (const char* key : {"velocity", "exact_velocity"}) {
    if (table[key] && !table["acceleration"])
      table[key].fail("belongs only to a variable with an acceleration");
  }
  if (table["exact_value"] && !table["rate"] && !table["acceleration"])
    table["exact_value"].fail("belongs only to a variable with a rate or an acceleration");
  if (table["acceleration"] && variable.exact_value.has_value() != variable.exact_velocity.has_value())
    table.report("give exact_value and exact_velocity together");
  return variable;
}

std::optional<std::string> VariableReader::read_later(const Field& value, Use use) {
  std::optional<std::string> text = value.expression();
  if (text) expressions_.emplace_back(value, use);
  return text;
}

void VariableReader::check(const Names& names) const {
  const bool has_particles = particle_count(scene_) > 0 || scene_.flow;
  for (std::size_t i = 0; i < name_fields_.size(); ++i) {
    const std::string& name = scene_.variables[i].name;
    if (const auto reason = why_not_a_variable(name, has_particles); reason && !name.empty())
      name_fields_[i].report(*reason);
  }
  for (const auto& [value, use] : expressions_) read_expression(value, names, use);
}

}  // namespace phasebox::scene
