#pragma once

// An explicit method as the lines that a student would type, with every number in reach:
//
//     k2 = f(u + h/2*k1, t + h/2)      target = f(sum, time)
//     u = u + h*k2                     target = sum

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ode/integrator.hpp"
#include "scene/scene.hpp"

namespace phasebox::diagnose {

struct Recipe {
  /// weight h^power source
  struct Term {
    double weight = 0;
    int power = 1;
    std::size_t source = 0;
  };

  struct Sum {
    std::size_t base = 0;
    std::vector<Term> terms{};  ///< Also those that might have been there, with a weight of 0.
  };

  struct Line {
    std::size_t target = 0;
    std::vector<Sum> sums;         ///< The value, or the arguments of f or a.
    std::optional<double> time{};  ///< Of an evaluation, as a share of the step.
  };

  std::vector<std::string> names;  ///< Of the vectors. The state comes first: u, or x and v.
  std::vector<Line> lines;

  bool second_order() const { return names.front() == "x"; }
  std::string text(std::size_t line) const;
};

/// Of the built-in method or the scene's explicit tableau with this id, if it has one.
std::optional<Recipe> recipe_of(std::string_view id, const scene::Scene& scene);

std::unique_ptr<ode::Integrator> make_integrator(Recipe recipe);

}  // namespace phasebox::diagnose
