#include "physics/assembly.hpp"

#include "physics/force.hpp"

namespace phasebox::physics {

void Assembly::note(const SpringLaw& law, std::optional<std::uint32_t> a, std::optional<std::uint32_t> b) {
  contents_.has_springs = true;
  contents_.has_dampers = contents_.has_dampers || law.damping != 0;
  for (const auto& end : {a, b}) {
    if (end && law.damping * law.damping > 0.01 * law.stiffness * bodies_[*end].mass)
      contents_.has_heavy_dampers = true;
  }
}

void Assembly::add_spring(std::uint32_t a, std::uint32_t b, const SpringLaw& law) {
  note(law, a, b);
  if (!bodies_[a].fixed || !bodies_[b].fixed) springs_.join(a, b, law);
}

void Assembly::add_spring(const scene::End& from, const scene::End& to, const SpringLaw& law) {
  const auto is_still = [&](const scene::End& end) { return !end.particle || bodies_[*end.particle].fixed; };
  note(law, from.particle, to.particle);
  if (is_still(from) && is_still(to)) {
    show(DrawnLink{from, to, law.rest_length});  // It can move nothing, so the kernel is spared it.
  } else if (from.particle && to.particle) {
    springs_.join(*from.particle, *to.particle, law);
  } else if (from.particle) {
    springs_.anchor(*from.particle, to.point, law);
  } else if (to.particle) {
    springs_.anchor(*to.particle, from.point, law);
  }
}

/// The fused kernel still has the damper, and so the spring is drawn like any other.
void Assembly::add_spring(const scene::End& from, const scene::End& to, const SpringLaw& law,
                          const std::optional<std::string>& potential) {
  add_spring(from, to, {potential ? 0 : law.stiffness, law.rest_length, law.damping});
  if (!potential) return;
  if (from.particle && !bodies_[*from.particle].fixed) {
    typed_springs_[*potential].emplace_back(*from.particle, to);
  } else if (to.particle && !bodies_[*to.particle].fixed) {
    typed_springs_[*potential].emplace_back(*to.particle, from);
  }
}

std::vector<Patch> Assembly::finish() {
  if (!typed_springs_.empty())
    add_force([springs = std::move(typed_springs_)](const Model& model, TypedSlopes& typed) {
      return make_typed_springs(springs, model, typed);
    });
  return springs_.finish();
}

}  // namespace phasebox::physics
