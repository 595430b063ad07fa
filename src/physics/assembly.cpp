#include "physics/assembly.hpp"

namespace phasebox::physics {

void Assembly::note(const SpringLaw& law) {
  contents_.has_springs = true;
  contents_.has_dampers = contents_.has_dampers || law.damping != 0;
}

void Assembly::add_spring(std::uint32_t a, std::uint32_t b, const SpringLaw& law) {
  note(law);
  if (!bodies_[a].fixed || !bodies_[b].fixed) springs_.join(a, b, law);
}

void Assembly::add_spring(const scene::End& from, const scene::End& to, const SpringLaw& law) {
  const auto is_still = [&](const scene::End& end) { return !end.particle || bodies_[*end.particle].fixed; };
  note(law);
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

}  // namespace phasebox::physics
