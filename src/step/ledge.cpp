#include "step/ledge.hpp"

#include "step/crossing.hpp"

namespace phasebox::step {

bool climb_ledge(Present& now, const Hold& flip) {
  physics::TypedSlopes& typed = now.dynamics.typed();
  const physics::Rows& rows = *typed.switches()[flip.which].ledge;
  const auto [i, j] = rows.pairs[flip.row];
  const std::size_t count = now.model.size();
  const physics::Points x = now.model.positions(now.state.u);
  const Vec3 along = glm::normalize((j < count ? x[j] : rows.anchors[j - count]) - x[i]);
  const double near = now.dynamics.mobility().inverse_mass[i];
  const double far = j < count ? now.dynamics.mobility().inverse_mass[j] : 0;

  // The speed at which they part, as seen from an edge that may itself be moving.
  ode::Vector parting(now.state.u.size());
  now.model.positions(parting).set(i, -along);
  physics::Quantity& value = now.balance.value_of(flip);
  const double steepness = value.rate<double>(
      physics::Heading(now.state.u, parting, now.state.t, now.state.variables, 0), flip.row);
  const double speed = value.rate<double>(now.heading(), flip.row) / steepness;
  if (!(speed * steepness * flip.side > 0)) return false;

  bool climbs = false;
  const double below = now.slope().tally.potential;
  now.jump({Cause::motion, true}, [&] {
    typed.side(flip.which, flip.row) = flip.edge + flip.side / 2.0;
    now.slope_known = false;
    const double squared = speed * speed - 2 * (near + far) * (now.slope().tally.potential - below);
    climbs = squared > 0;
    if (!climbs) typed.side(flip.which, flip.row) = flip.edge - flip.side / 2.0;
    const double change = (climbs ? std::copysign(std::sqrt(squared), speed) : -speed) - speed;
    if (near > 0) now.model.velocities(now.state.u).add(i, -change * near / (near + far) * along);
    if (far > 0) now.model.velocities(now.state.u).add(j, change * far / (near + far) * along);
  });
  if (!climbs && dies_away(now, value, flip.row, {flip.edge, -flip.side}))
    now.stop(Status::stalled,
             "a particle comes to rest on the jump of a potential, which cannot hold it as a wall can");
  return climbs;
}

}  // namespace phasebox::step
