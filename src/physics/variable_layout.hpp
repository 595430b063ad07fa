#pragma once

// A lane keeps its variables in slots, where expressions read them. A stepped variable is also an entry of
// the state u, where methods move it. This says which entry, and copies between the two.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ode/layout.hpp"
#include "scene/scene.hpp"

namespace phasebox::physics {

class VariableLayout {
 public:
  struct Place {
    std::size_t slot;
    std::size_t index;   ///< In u.
    std::uint32_t node;  ///< In a Jacobian.
    bool is_velocity;
  };

  VariableLayout() = default;

  /// Adds the scene's stepped variables to a layout that already has its particles.
  VariableLayout(const scene::Scene& scene, ode::Layout& layout);

  /// Of every slot that is stepped.
  std::span<const Place> places() const { return places_; }

  /// Null for a slot that is not stepped.
  const Place* find(std::size_t slot) const;

  /// The node of a stepped variable.
  std::uint32_t node(std::size_t variable) const { return find(variable)->node; }

  /// What each slot starts with.
  const std::vector<double>& start() const { return start_; }

  void from_state(ode::ConstSpan u, std::span<double> slots) const {
    for (const Place& place : places_) slots[place.slot] = u[place.index];
  }
  /// The same for a state that is wholly second order, given as its halves.
  void from_state(ode::ConstSpan x, ode::ConstSpan v, std::span<double> slots) const {
    for (const Place& place : places_)
      slots[place.slot] = place.is_velocity ? v[place.index - x.size()] : x[place.index];
  }
  void to_state(std::span<const double> slots, ode::Span u) const {
    for (const Place& place : places_) u[place.index] = slots[place.slot];
  }

 private:
  std::vector<Place> places_;  ///< In the order of their slots.
  std::vector<double> start_;
};

}  // namespace phasebox::physics
