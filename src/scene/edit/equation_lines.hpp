#pragma once

// A scene's stepped variables and formulas as one writes them on a blackboard:
//
//     q'' = -sin(q) - c q' + drive        drive = F sin(w t)        u[i]' = u[i - 1] - u[i]

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expr/error.hpp"
#include "scene/edit/draft.hpp"
#include "scene/edit/respell.hpp"
#include "scene/names.hpp"
#include "scene/scene.hpp"

namespace phasebox::scene {

/// All is as typed.
struct EquationLine {
  std::string text;
  std::string value = "1";  ///< At the start. From 0 most equations would never move.
  std::string velocity = "0";
  std::string was;  ///< The name of the variable or the formula that it came from.

  // Of a row.
  std::string count = "50";
  std::array<std::string, 2> ends{"0", "0"};
  bool periodic = false;

  bool operator==(const EquationLine&) const = default;
};

struct LeftSide {
  expr::Definition formula;  ///< Its name; and its text, which is the right side.
  int order = 0;             ///< Of the derivative; 0 for a formula.
  bool is_row = false;
};

/// Nothing unless the line begins as `S' =`, `q'' =`, `dS/dt =`, `u[i]' =`, `r =` or `f(u, w) =` does.
std::optional<LeftSide> left_side_of(std::string_view line);

inline constexpr double new_slider_value = 1;

/// The number that a new line such as `k = 3` gives to a slider.
std::optional<double> slider_value(const EquationLine& line, const LeftSide& left);

/// One for each stepped variable, and then for each formula. `scene` is what the draft means.
std::vector<EquationLine> equation_lines(const Draft& draft, const Scene& scene);

struct LinesCheck {
  std::vector<std::optional<expr::Error>> mistakes;  ///< One for each line. A blank line has none.
  std::vector<bool> waits;                           ///< Another line could mend its mistake.
  ParameterValues new_sliders;                       ///< For the names that are new.

  bool passed() const;
};

/// Checks the lines together, as if they were all of the scene's equations and formulas.
LinesCheck check_lines(std::span<const EquationLine> lines, const Scene& scene);

/// Moves each line such as `y(0) = 2` or `q'(0) = 1` into its equation's starting values, and leaves it
/// blank.
void take_starting_values(std::span<EquationLine> lines, double start);

/// Where a line has a new name, puts it for the old one in all the lines. Throws as renamed_expression does.
void follow_new_names(std::span<EquationLine> lines);

/// Makes lines that passed the check the scene's own, with a slider for each new name. A new line such as `k
/// = 3` sets a slider. A slider gives way to a line of its name, and what used a line's old name gets its new
/// one.
void write_lines(Draft& draft, const Scene& scene, std::span<const EquationLine> lines);

}  // namespace phasebox::scene
