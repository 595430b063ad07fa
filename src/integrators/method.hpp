#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ode/integrator.hpp"

namespace phasebox::integrators {

struct Multistep;

/// What an evaluation of f is for, as the step inspector says it.
struct StageNote {
  std::string symbol;
  std::string text;
};

/// What a typed method does before its first step, and again whenever it cannot go on from the step before.
struct Start {
  /// The names in its ode::Memory: these vectors, and then one more that holds the numbers.
  std::vector<std::string> kept_vectors;
  std::vector<std::string> kept_numbers;
  std::string formula;
  std::vector<StageNote> stages;
};

/// Everything the menus, the cards, `--help` and the tests know about a method.
struct Method {
  std::string id;
  std::string name;
  std::string formula;  ///< One equation a line, in plain Unicode.
  std::string working;  ///< The whole step for the inspector to work out, if `formula` only sums it up.
  std::string expect;   ///< What a student will see, in a few sentences.
  std::vector<StageNote> stages;  ///< In the order of a step. The last one may repeat.
  int order = 0;
  int evaluations = 0;     ///< Of f in a usual step.
  int estimate_order = 0;  ///< The power of h in an adaptive method's error estimate; 0 for a fixed step.
  bool implicit = false;
  bool symplectic = false;
  bool needs_acceleration = false;
  bool keeps_constraints = false;  ///< By itself, whatever the lane's way of holding them.
  bool position_based = false;     ///< Its sweeps see to springs and contacts too.
  bool leaves_its_step = false;    ///< Some of its stages lie before t or after t + h.
  int coupled_stages = 1;          ///< How many stages Newton's method solves for at once.
  std::string starter;  ///< The method that takes a two-step method's first step; empty for any other.
  std::function<std::unique_ptr<ode::Integrator>(const ode::Options&)> make;

  /// For a method that needs accelerations but can also run a wholly first-order scene: how it is told there.
  Method (*first_order_form)() = nullptr;

  std::optional<Start> start;
  std::shared_ptr<const Multistep> multistep;  ///< If it was given by its coefficients.

  bool adaptive() const { return estimate_order > 0; }
  bool two_step() const { return !starter.empty(); }
  bool remembers() const { return two_step() || start || multistep; }
};

/// The usual Method::make.
template <class Kind>
std::unique_ptr<ode::Integrator> make(const ode::Options& options) {
  if constexpr (std::is_constructible_v<Kind, ode::Options>) {
    return std::make_unique<Kind>(options);
  } else {
    return std::make_unique<Kind>();
  }
}

/// The built-in methods, in the order of the menus.
std::span<const Method> builtin_methods();

/// True if two ids differ in letter case at most.
bool same_id(std::string_view left, std::string_view right);

/// The built-in method with this id in any letter case, or null.
const Method* find_builtin(std::string_view id);

struct SourceFile {
  std::string path;
  std::string_view text;
};

/// The file that a built-in method was compiled from; empty for any other method.
SourceFile source_of(const Method& method);

}  // namespace phasebox::integrators
