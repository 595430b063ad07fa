#include "sim/curve.hpp"

#include <map>

namespace phasebox::sim {

void Curve::at(double s, ode::Vector& out) const {
  // Written as u0 plus a change, so that a coordinate that does not move picks up no rounding.
  out = u1 - u0;
  out = u0 + s * s * (3 - 2 * s) * out + h * s * (1 - s) * (1 - s) * f0.du - h * s * s * (1 - s) * f1.du;
  follow_bounces(model, bounces, u0, u1, t, h, s, out);
}

void follow_bounces(const physics::Model& model, std::span<const physics::Impact> bounces,
                    const ode::Vector& u0, const ode::Vector& u1, double t, double h, double s,
                    ode::Vector& out) {
  struct Flight {
    double from_t;
    Vec3 from;
    double to_t;
    Vec3 to;
  };
  const double now = t + s * h;
  std::map<std::uint32_t, Flight> flights;
  for (const physics::Impact& bounce : bounces) {
    if (!bounce.turn) continue;
    const std::uint32_t i = bounce.particle;
    Flight& flight = flights.try_emplace(i, Flight{t, model.positions(u0)[i], t + h, model.positions(u1)[i]})
                         .first->second;
    if (bounce.t <= now) flight = {bounce.t, *bounce.turn, flight.to_t, flight.to};
    if (now < bounce.t && bounce.t < flight.to_t)
      flight = {flight.from_t, flight.from, bounce.t, *bounce.turn};
  }
  for (const auto& [i, flight] : flights) {
    if (!(flight.to_t > flight.from_t)) continue;
    const Vec3 velocity = (flight.to - flight.from) / (flight.to_t - flight.from_t);
    model.positions(out).set(i, flight.from + (now - flight.from_t) * velocity);
    model.velocities(out).set(i, velocity);
  }
}

}  // namespace phasebox::sim
