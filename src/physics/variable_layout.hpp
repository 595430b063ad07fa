#pragma once

// A lane keeps its variables in slots, where expressions read them. A stepped variable is also an entry of
// the state u, where methods move it. This says which entry, and copies between the two.

#include <algorithm>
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
  const Place* find(std::size_t slot) const {
    return place_of_slot_[slot] < places_.size() ? &places_[place_of_slot_[slot]] : nullptr;
  }

  /// The slot of an entry of u that is a variable's.
  std::size_t slot_of(std::size_t index) const {
    const Run& run =
        *std::ranges::find_if(joined_, [&](const Run& one) { return index - one.index < one.count; });
    return run.slot + (index - run.index);
  }

  /// The node of a stepped variable, or of the element that stands for a row.
  std::uint32_t node(std::size_t variable) const { return shown_nodes_[variable]; }

  /// What each slot starts with.
  const std::vector<double>& start() const { return start_; }

  [[gnu::always_inline]] void from_state(ode::ConstSpan u, std::span<double> slots) const {
    for (const Run& run : joined_) run.copy(&u[run.index], &slots[run.slot]);
  }
  /// The same for a state that is still a sum.
  [[gnu::always_inline]] void from_sum(std::span<const ode::Term> u, std::span<double> slots) const {
    for (const Run& run : joined_) ode::combine({&slots[run.slot], run.count}, u, run.index);
  }
  /// The same for a state that is wholly second order, given as its halves.
  void from_state(ode::ConstSpan x, ode::ConstSpan v, std::span<double> slots) const {
    for (const Run& run : runs_)
      run.copy(run.is_velocity ? &v[run.index - x.size()] : &x[run.index], &slots[run.slot]);
  }
  void to_state(std::span<const double> slots, ode::Span u) const {
    for (const Run& run : runs_) run.copy(&slots[run.slot], &u[run.index]);
  }

  /// A variable's values or its velocities, which lie side by side both in the slots and in u.
  struct Run {
    std::size_t variable;
    std::size_t slot;
    std::size_t index;
    std::size_t count;
    bool is_velocity;

    [[gnu::always_inline]] void copy(const double* from, double* to) const {
      if (count > ode::short_vector) return static_cast<void>(std::copy_n(from, count, to));
      for (std::size_t i = 0; i < count; ++i) to[i] = from[i];
    }
  };
  std::span<const Run> runs() const { return runs_; }

 private:
  std::vector<Run> runs_;
  std::vector<Run> joined_;                   ///< Those that follow on from each other are one.
  std::vector<Place> places_;                 ///< In the order of their slots.
  std::vector<std::uint32_t> place_of_slot_;  ///< Past the end if it has none.
  std::vector<std::uint32_t> shown_nodes_;
  std::vector<double> start_;
};

}  // namespace phasebox::physics
