#include "sim/carry_over.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "scene/variables.hpp"

namespace phasebox::sim {
namespace {

bool same_names(const scene::Scene& a, const scene::Scene& b) {
  const auto named_alike = [](const auto& x, const auto& y) { return x.name == y.name; };
  const auto alike = [](const auto& x, const auto& y) { return x.name == y.name && x.count == y.count; };
  return std::ranges::equal(a.particles, b.particles, named_alike) &&
         std::ranges::equal(a.grids, b.grids, alike) && std::ranges::equal(a.clouds, b.clouds, alike) &&
         std::ranges::equal(a.emitters, b.emitters, alike);
}

}  // namespace

CarryOver::CarryOver(const physics::Model& from, const physics::Model& to,
                     const std::optional<scene::Scene>& before_edit)
    : from_(from), to_(to), particles_(to.size()) {
  same_emitters_ =
      std::ranges::equal(from.scene().emitters, to.scene().emitters,
                         [](const auto& a, const auto& b) { return a.count == b.count && a.rate == b.rate; });
  if (same_names(from.scene(), to.scene())) {
    for (std::uint32_t i = 0; i < to.size(); ++i) particles_[i].index = i;
  } else {
    std::unordered_map<std::string, std::uint32_t> old;
    for (std::uint32_t i = 0; i < from.size(); ++i) old[scene::particle_name(from.scene(), i)] = i;
    for (std::uint32_t i = 0; i < to.size(); ++i) {
      const auto found = old.find(scene::particle_name(to.scene(), i));
      if (found != old.end()) particles_[i].index = found->second;
    }
  }

  const std::vector<scene::Body> old_starts =
      before_edit ? scene::starting_bodies(*before_edit) : std::vector<scene::Body>();
  // As the files give them: the model's own start has been put on the constraints.
  const std::vector<scene::Body> new_starts =
      before_edit ? scene::starting_bodies(to.scene()) : std::vector<scene::Body>();
  for (std::size_t i = 0; i < to.size(); ++i) {
    Source& source = particles_[i];
    if (i >= to.first_emitted()) {
      if (!same_emitters_ || source.index < from.first_emitted()) source.index.reset();
    } else if (source.index && *source.index < old_starts.size()) {
      const scene::Body& old = old_starts[*source.index];
      source.keeps_position = old.position == new_starts[i].position;
      source.keeps_velocity = old.velocity == new_starts[i].velocity;
    }
  }

  const std::vector<scene::Slot> old_slots = scene::slots_of(before_edit ? *before_edit : from.scene());
  std::unordered_map<std::string_view, std::size_t> old_places;
  for (std::size_t i = 0; i < old_slots.size(); ++i) old_places[old_slots[i].name] = i;
  for (const scene::Slot& slot : scene::slots_of(to.scene())) {
    const auto old = old_places.find(slot.name);
    // In a row of another length, u[7] is somewhere else.
    const bool kept = old != old_places.end() &&
                      (!before_edit || old_slots[old->second].start == slot.start) &&
                      from.scene().variables.at(old_slots[old->second].variable).size() ==
                          to.scene().variables[slot.variable].size();
    variables_.push_back(kept ? std::optional(old->second) : std::nullopt);
  }
}

step::LaneState CarryOver::operator()(const step::LaneState& old) const {
  step::LaneState state = old;
  state.u = to_.start();
  state.inactive.held.reset();
  for (std::uint32_t i = 0; i < to_.size(); ++i) {
    const auto& [index, keeps_position, keeps_velocity] = particles_[i];
    if (!index) continue;
    if (old.inactive.held == index) state.inactive.held = i;
    if (keeps_position) to_.positions(state.u).set(i, from_.positions(old.u)[*index]);
    if (keeps_velocity && !to_.fixed(i) && from_.layout().node(*index).second_order()) {
      to_.set_velocity(state.u, i, from_.velocity(old.u, *index));
    }
  }
  if (!same_emitters_) {
    state.inactive.dormant.assign(to_.size() - to_.first_emitted(), true);
    state.births.clear();
    for (const scene::Emitter& emitter : to_.scene().emitters) {
      state.births.push_back(
          static_cast<std::uint64_t>(std::ceil((old.t - to_.scene().start) * emitter.rate)));
    }
  }

  state.variables.clear();
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    state.variables.push_back(variables_[i] ? old.variables[*variables_[i]] : to_.variables().start()[i]);
  }
  to_.variables().to_state(state.variables, state.u);
  state.cautions.clear();
  state.holds.clear();
  const std::vector<scene::Caution>& old_cautions = from_.scene().cautions;
  for (const scene::Caution& caution : to_.scene().cautions) {
    const auto same = static_cast<std::size_t>(
        std::ranges::find(old_cautions, caution.expression, &scene::Caution::expression) -
        old_cautions.begin());
    for (step::Hold hold : old.holds) {
      if (hold.is_switch || hold.which != same) continue;
      hold.which = static_cast<std::uint32_t>(state.cautions.size());
      state.holds.push_back(hold);
    }
    state.cautions.push_back(same < old_cautions.size() ? old.cautions[same] : step::LaneState::Side{});
  }
  if (state.u.size() != old.u.size()) state.sizes.clear();
  return state;
}

}  // namespace phasebox::sim
