#pragma once

// Where an equation of one or two unknowns stands still, and what happens near there.

#include <memory>
#include <string_view>

#include "analysis/dense.hpp"
#include "analysis/phase_plane.hpp"
#include "physics/model.hpp"

namespace phasebox::analysis {

struct Equilibrium {
  /// That of the equation linearised there. It is degenerate if an eigenvalue is 0, or there is no Jacobian.
  enum class Kind { stable_node, unstable_node, saddle, stable_spiral, unstable_spiral, centre, degenerate };

  glm::dvec2 state{0};
  Kind kind = Kind::degenerate;
  std::vector<Complex> eigenvalues;  ///< One for each unknown, the greatest real part first.
  bool isolated = true;              ///< If not, it stands for all those that form lines or fill areas.
};

std::string_view word_for(Equilibrium::Kind kind);

struct PhaseBox {
  glm::dvec2 low{-1};
  glm::dvec2 high{1};

  bool operator==(const PhaseBox&) const = default;
};

/// Those in the box, by rising first coordinate. The field has one or two unknowns.
std::vector<Equilibrium> find_equilibria(PhaseField& field, PhaseBox box);

/// Those in the scene's view or, if that does not say, around the origin and the start of the lane's run.
/// Nothing unless the scene has one or two unknowns and no t.
std::optional<std::vector<Equilibrium>> equilibria_in_view(const std::shared_ptr<const physics::Model>& model,
                                                           const scene::Lane& lane);

}  // namespace phasebox::analysis
