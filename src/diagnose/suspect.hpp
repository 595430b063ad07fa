#pragma once

// A suspect is one way to get a program wrong. It may leave numbers open, which a fit then finds.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "diagnose/evidence.hpp"
#include "diagnose/mistake.hpp"

namespace phasebox::diagnose {

using Values = std::span<const double>;

struct Suspect {
  std::vector<double> right{};                            ///< The open numbers, as a right program has them.
  std::function<std::optional<Program>(Values)> program;  ///< Nothing if the values make no sense.
  std::function<Mistake(Values)> mistake;

  std::vector<std::vector<double>> usual{};  ///< Wrong values that are worth trying before any fit.
  double scale = 1;                          ///< Of the open numbers.

  /// Suspects of one family can be the same slip in other words, as a parameter and the term that it stands
  /// in are. Of those that fit, only the lowest in rank are reported.
  int family = 0;
  int rank = 0;
};

/// Slips in the weights, the stages and the order of a method's lines.
std::vector<Suspect> formula_suspects(const Program& right);

/// Slips in the loop round any method: its clock, its force, its order of updates, its start and its
/// printing.
std::vector<Suspect> loop_suspects(const Program& right, const Evidence& evidence);

/// False where the habit makes no sense, as an order of bodies does for one body.
bool can_have(const Program& program, Habit habit);

/// The program's step is not the one that its times show.
Suspect step_suspect(const Program& right, const Clock& clock, bool clock_keeps_pace);

/// Values with which the suspect gives every digit, as simple as they can be. The fit begins on `rows` rows.
std::optional<std::vector<double>> fit(const Suspect& suspect, const Evidence& evidence, double precision,
                                       std::size_t rows);

// The families.
constexpr int of_the_model = 1;
constexpr int of_the_clock = 2;
constexpr int of_the_step = 3;
constexpr int of_the_lines = 4;  ///< And one more for each line.

}  // namespace phasebox::diagnose
