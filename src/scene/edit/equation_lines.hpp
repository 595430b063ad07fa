#pragma once

// A scene's stepped variables as one writes them on a blackboard: `S' = -b*S*I`, `q'' = -sin(q) - c*q'`.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expr/error.hpp"
#include "scene/edit/draft.hpp"
#include "scene/names.hpp"
#include "scene/scene.hpp"

namespace phasebox::scene {

struct EquationLine {
  std::string text;
  std::string value = "1";  ///< At the start, as typed. From 0 most equations would never move.
  std::string velocity = "0";
  std::optional<std::size_t> table;  ///< The [[variable]] that it came from.

  bool operator==(const EquationLine&) const = default;
};

/// The left side of a line.
struct Derivative {
  std::string name;
  int order = 1;
};

/// Nothing unless the text begins as `S' =`, `q'' =` or `dS/dt =` does.
std::optional<Derivative> derivative_in(std::string_view line);

/// One for each stepped variable. `scene` is what the draft means.
std::vector<EquationLine> equation_lines(const Draft& draft, const Scene& scene);

struct LinesCheck {
  std::vector<std::optional<expr::Error>> mistakes;  ///< One for each line. A blank line has none.
  std::vector<bool> lacks_only_names;                ///< A slider or a later line would mend its mistake.
  std::vector<std::string> new_names;                ///< Unknown names that could become parameters.

  bool passed() const;
};

/// Checks the lines together, as if they were all of the scene's equations.
LinesCheck check_lines(std::span<const EquationLine> lines, const Scene& scene);

/// Makes lines that passed the check the scene's equations. A parameter gives way to a variable of its name,
/// and what used a line's old name gets its new one.
void write_lines(Draft& draft, const Scene& scene, std::span<const EquationLine> lines);

/// What is wrong with one expression that may have primes, such as an energy.
std::optional<expr::Error> check_with_primes(std::string_view typed, const Scene& scene,
                                             Use use = Use::equation);

/// An expression as the file spells it, with `q.v` for `q'`; and the other way round.
std::string without_primes(std::string_view typed);
std::string with_primes(std::string_view expression);

}  // namespace phasebox::scene
