#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ode/integrator.hpp"

namespace phasebox::integrators {

/// Everything the menus, the cards, `--help` and the tests know about a method.
struct Method {
  std::string id;
  std::string name;
  std::string formula;  ///< One equation a line, in plain Unicode.
  std::string expect;   ///< What a student will see, in a few sentences.
  int order = 0;
  int evaluations = 0;     ///< Of f in a usual step.
  int estimate_order = 0;  ///< The power of h in an adaptive method's error estimate; 0 for a fixed step.
  bool implicit = false;
  bool symplectic = false;
  bool needs_acceleration = false;
  std::function<std::unique_ptr<ode::Integrator>(const ode::Options&)> make;

  bool adaptive() const { return estimate_order > 0; }
};

/// The built-in methods, in the order of the menus.
std::span<const Method> builtin_methods();

/// The built-in method with this id in any letter case, or null.
const Method* find_builtin(std::string_view id);

}  // namespace phasebox::integrators
