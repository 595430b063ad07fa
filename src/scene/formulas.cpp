#include "scene/formulas.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scene/names.hpp"

namespace phasebox::scene {

expr::Vocabulary vocabulary_of(const Scene& scene) {
  expr::Vocabulary vocabulary;
  for (const Parameter& parameter : scene.parameters) vocabulary.constants[parameter.name] = parameter.value;
  for (const expr::Definition& formula : scene.formulas) vocabulary.formulas[formula.name] = formula;
  for (const Variable& variable : scene.variables) {
    if (variable.row) {
      vocabulary.rows[variable.name] = variable.row->shape;
    } else {
      vocabulary.variables.insert(variable.name);
    }
  }
  return vocabulary;
}

expr::Tree parse_in(const Scene& scene, std::string_view text) {
  return expr::parse(text, vocabulary_of(scene), expr::in_assignments);
}

expr::Tree parse_potential(const Scene& scene, std::string_view text) {
  expr::Vocabulary vocabulary = vocabulary_of(scene);
  vocabulary.formulas.erase("r");
  return expr::parse(text, vocabulary, expr::in_assignments);
}

double constant_in(const expr::Vocabulary& vocabulary, std::string_view text) {
  return expr::Expression(expr::parse(text, vocabulary), [&](std::string_view name) {
    const auto found = vocabulary.constants.find(name);
    return found == vocabulary.constants.end() ? nullptr : &found->second;
  })();
}

const expr::Definition* find_formula(const Scene& scene, std::string_view name) {
  const auto found = std::ranges::find(scene.formulas, name, &expr::Definition::name);
  return found == scene.formulas.end() ? nullptr : &*found;
}

std::optional<std::string> why_not_a_formula(const expr::Definition& formula, bool has_particles) {
  const bool is_call = std::ranges::count(expr::in_assignments, formula.name, &expr::Call::name) > 0;
  if (is_call && !formula.arguments.empty())
    return "the function " + base::in_quotes(formula.name) + " is built in; choose another name";
  return why_not_a_variable(formula.name, has_particles);
}

}  // namespace phasebox::scene
