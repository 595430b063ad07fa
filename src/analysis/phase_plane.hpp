#pragma once

// The right-hand side of a scene that has one or two unknowns, as a field on a plane.

#include <array>
#include <glm/ext/matrix_double2x2.hpp>
#include <glm/ext/vector_double2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "physics/scope.hpp"

namespace phasebox::analysis {

class PhaseField {
 public:
  /// The scene must outlive it.
  explicit PhaseField(const scene::Scene& scene);

  /// The unknowns: variables and their velocities, or the x and y of a flow that stays in its plane. None if
  /// the scene has more than two, or particles with a mass.
  const std::vector<std::string>& names() const { return names_; }

  /// True if the rates do not read t.
  bool autonomous() const { return !scope_.reads_time(); }

  /// Sets the time, and the variables that are not stepped.
  void load(std::span<const double> variables, double t);

  /// A lone unknown is the first coordinate. The second then decays, by y' = -y, and so adds no equilibrium.
  glm::dvec2 rates(glm::dvec2 at);
  glm::dmat2 jacobian(glm::dvec2 at);

 private:
  void go_to(glm::dvec2 at);

  physics::Scope scope_;
  std::vector<std::string> names_;
  std::vector<double*> places_;
  std::optional<expr::Expression> rates_;
  std::optional<expr::Expression> jacobian_;
};

}  // namespace phasebox::analysis
