#include "scene/read_formulas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scene/formulas.hpp"
#include "scene/limits.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {

FormulaReader::FormulaReader(Table& file, Source& source, Scene& scene) : scene_(scene) {
  for (const Field& entry : file["formulas"].entries(limits::tables)) {
    try {
      expr::Definition formula = expr::parse_left_side(entry.key());
      formula.text = entry.expression().value_or("0");
      if (!source.vocabulary.formulas.emplace(formula.name, formula).second) {
        entry.report("duplicate name " + base::in_quotes(formula.name) + ": another formula has it too");
        continue;
      }
      scene.formulas.push_back(std::move(formula));
      entries_.push_back(entry);
    } catch (const expr::Error& error) {
      entry.report(error.what());
    }
  }
}

void FormulaReader::check(const Names& names) const {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const expr::Definition& formula = scene_.formulas[i];
    const bool of_parameter = std::ranges::count(scene_.parameters, formula.name, &Parameter::name) > 0;
    if (of_parameter || std::ranges::count(scene_.variables, formula.name, &Variable::name) > 0) {
      entries_[i].report(fmt::format("duplicate name {}: a {} has it too", base::in_quotes(formula.name),
                                     of_parameter ? "parameter" : "variable"));
    } else if (const auto reason = why_not_a_formula(formula, may_have_particles(scene_))) {
      entries_[i].report(*reason);
    } else if (const auto error = names.check_formula(formula)) {
      entries_[i].fail(fmt::format("= {}: {}", base::in_quotes(formula.text), error->what()));
    }
  }
}

}  // namespace phasebox::scene
