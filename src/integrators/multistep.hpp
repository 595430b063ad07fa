#pragma once

// A linear multistep method, by its coefficients, oldest first:
//
//     Σⱼ αⱼ uₙ₊ⱼ = h Σⱼ βⱼ fₙ₊ⱼ,   j = 0 … k
//
// All that can be said of it follows from the polynomials ρ(z) = Σ αⱼ zʲ and σ(z) = Σ βⱼ zʲ. By Dahlquist's
// theorem it converges if its order is at least 1 and it meets the root condition.

#include <complex>
#include <optional>
#include <string>
#include <vector>

#include "integrators/method.hpp"

namespace phasebox::integrators {

struct Multistep {
  std::vector<double> alpha;  ///< Two or more, and the last is not 0.
  std::vector<double> beta;   ///< As many.

  /// What takes the first k - 1 steps. With none they follow the true solution.
  std::optional<Method> starter;

  std::size_t steps() const { return alpha.size() - 1; }

  /// The highest degree of polynomial that it integrates exactly, judged to 7 digits; 0 if it is
  /// inconsistent.
  int order() const;

  /// The roots of ρ(z) - hλ σ(z), the largest first. A step multiplies the parts of a solution of u' = λu by
  /// them. One is infinite where an implicit step has no solution.
  std::vector<std::complex<double>> roots(std::complex<double> h_lambda = 0) const;

  /// A root of ρ that lies outside the unit circle, or is repeated on it; none if the root condition holds.
  std::optional<std::complex<double>> offending_root() const;

  /// Its order, its roots and whether it converges, in a few sentences.
  std::string findings() const;

  /// False for a backward differentiation formula, which needs only the newest slope.
  bool uses_old_slopes() const;
};

/// Nothing for a one-step method of fixed step for u' = f(u, t).
std::optional<std::string_view> why_no_starter(const Method& method);

/// Throws std::invalid_argument if the starter cannot be one.
Method multistep_method(const std::string& name, Multistep multistep);

/// How the step inspector tells one of the first k - 1 steps.
Method starting_step(const Multistep& multistep);

/// What the method keeps in ode::Memory::vectors, the newest first: "u₋₁", "k₋₁", "u₋₂", "k₋₂" and so on.
std::string kept_name(std::size_t index);

}  // namespace phasebox::integrators
