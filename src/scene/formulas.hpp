#pragma once

// A scene's [formulas], and parsing with all of its names.

#include "expr/grammar.hpp"
#include "scene/scene.hpp"

namespace phasebox::scene {

expr::Vocabulary vocabulary_of(const Scene& scene);

/// One of the scene's expressions, with its formulas written out. Throws expr::Error.
expr::Tree parse_in(const Scene& scene, std::string_view text);

/// The same for the potential of a pair or a spring, where r is the distance whatever else has that name.
expr::Tree parse_potential(const Scene& scene, std::string_view text);

/// The value of an expression of the parameters. Throws expr::Error.
double constant_in(const expr::Vocabulary& vocabulary, std::string_view text);

/// Null if there is none.
const expr::Definition* find_formula(const Scene& scene, std::string_view name);

/// Why a formula cannot have this name, whatever else the scene has; or nothing.
std::optional<std::string> why_not_a_formula(const expr::Definition& formula, bool has_particles);

}  // namespace phasebox::scene
