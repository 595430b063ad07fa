#pragma once

// The language of a [[method]]: one assignment a line, as on the blackboard.
//
//     a0 = a(x, v, t)
//     x = x + h*v + h^2/2*a0
//
// x and v are whole vectors; h, t and the scene's parameters are numbers; a new name is whichever it is
// given. Vectors can be added, and multiplied or divided by numbers. A method that calls f(x, t) in place of
// a(x, v, t) has no v of its own: its x is the whole state.
//
// The lines of a method's `start` come before its first step, and the names that they set last from step to
// step.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "expr/vocabulary.hpp"

namespace phasebox::expr {

constexpr std::size_t max_step_lines = 200;
constexpr std::size_t max_step_evaluations = 200;

/// A mistake in one of a method's lines, which are numbered from 0 in each of its two lists.
class StepError : public Error {
 public:
  StepError(const Error& error, std::size_t at_line, bool of_start)
      : Error(error), line(at_line), in_start(of_start) {}

  std::size_t line;
  bool in_start;
};

using NamedNumbers = std::map<std::string, double, std::less<>>;

/// A step that has been checked. Vectors are numbered: x is 0, and a second-order method's v is 1.
struct StepProgram {
  struct Term {
    std::size_t vector;
    Tree weight = 1;  ///< Of `numbers`.
  };

  using Sum = std::vector<Term>;

  enum class Kind { number, sum, evaluation };

  struct Line {
    Kind kind = Kind::sum;
    std::size_t source = 0;  ///< Its place among the lines as typed.
    std::string name;        ///< What it assigns; for an evaluation inside a formula, "a" or "f".
    std::size_t vector = 0;  ///< That name's number, if it is a vector.
    std::vector<Sum> sums;   ///< The value, or an evaluation's vector arguments.
    Tree number;             ///< The value of a number, or an evaluation's time.
  };

  bool second_order = true;
  std::vector<std::string> vectors;
  NamedNumbers numbers;  ///< With their values at the start of a step.
  std::vector<Line> start;
  std::vector<Line> lines;

  // What one step hands to the next.
  std::vector<std::size_t> kept_vectors;
  std::vector<std::string> kept_numbers;
};

/// Throws StepError for the first mistake.
StepProgram parse_step(std::span<const std::string> lines, const NamedNumbers& parameters,
                       std::span<const std::string> start = {}, std::span<const Definition> formulas = {});

}  // namespace phasebox::expr
