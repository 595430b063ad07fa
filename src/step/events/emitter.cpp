// Emitters. Particle k of a fountain is born at k / rate and retires a lifetime later, each at the end of the
// step in which that time falls. The energy they bring and take is booked as work.

#include <algorithm>
#include <cmath>

#include "step/present.hpp"

namespace phasebox::step {
namespace {

/// An even spread over [-1, 1] that depends on the birth alone: multiples of the golden ratio.
double scatter(std::uint64_t seed, std::uint64_t birth) {
  const std::uint64_t turn = (birth + seed * 7919) * 0x9E3779B97F4A7C15U;
  return static_cast<double>(turn >> 11U) * 0x1p-52 - 1;
}

Vec3 launch_velocity(const scene::Emitter& emitter, std::uint64_t birth) {
  const double angle = emitter.spread * scatter(emitter.seed, birth);
  const Vec3& v = emitter.velocity;
  return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle), v.z};
}

struct Turnover {
  std::uint32_t particle;
  const scene::Emitter* emitter;
  std::optional<std::uint64_t> birth;  ///< None if it retires.
};

class EmitterEvents final : public EventSource {
 public:
  using EventSource::EventSource;

  void begin() override { emit(); }
  void respond(const Trial& /*trial*/) override { emit(); }

 private:
  bool present(std::uint32_t i) const { return now.dynamics.mobility().present(i); }
  double elapsed() const { return now.state.t - now.model.scene().start; }

  std::vector<Turnover> due() {
    const double time = elapsed() + now.slack(now.state.t);
    std::vector<Turnover> turnovers;
    auto first = static_cast<std::uint32_t>(now.model.first_emitted());
    for (std::size_t e = 0; e < now.state.births.size(); ++e) {
      const scene::Emitter& emitter = now.model.scene().emitters[e];
      const auto births_by = [&](double t) {
        return t < 0 ? 0 : static_cast<std::uint64_t>(t * emitter.rate) + 1;
      };
      const std::uint64_t born = births_by(time);
      const std::uint64_t retired = births_by(time - emitter.lifetime);
      for (std::uint32_t slot = 0; slot < emitter.count && slot < born; ++slot) {
        const std::uint64_t birth = born - 1 - (born - 1 - slot) % emitter.count;
        if (birth < retired) {
          if (present(first + slot)) turnovers.push_back({first + slot, &emitter, std::nullopt});
        } else if (birth >= now.state.births[e]) {
          turnovers.push_back({first + slot, &emitter, birth});
        }
      }
      now.state.births[e] = born;
      first += emitter.count;
    }
    return turnovers;
  }

  void launch(const Turnover& turnover) {
    const auto& [particle, emitter, birth] = turnover;
    const physics::Points x = now.model.positions(now.state.u);
    const Vec3& gravity = now.model.scene().world.gravity;
    x.set(particle, emitter->position);
    if (!now.model.layout().node(particle).second_order()) return;
    // It has already flown for the part of the step since its birth.
    const double age = birth ? std::max(0.0, elapsed() - static_cast<double>(*birth) / emitter->rate) : 0;
    const Vec3 v = birth ? launch_velocity(*emitter, *birth) : Vec3(0);
    const Vec3 flown = emitter->position + age * v + age * age / 2 * gravity;
    now.model.set_velocity(now.state.u, particle, v + age * gravity);
    if (now.contacts) {
      now.contacts->move(x, now.state.t, particle, flown);
    } else {
      x.set(particle, flown);
    }
  }

  void emit() {
    const std::vector<Turnover> turnovers = due();
    if (turnovers.empty()) return;
    LaneState& state = now.state;
    now.jump({.overlaps = Jump::Overlaps::with_walls}, [&] {
      for (const auto& [particle, emitter, birth] : turnovers) {
        state.inactive.dormant[particle - now.model.first_emitted()] = !birth;
        if (state.inactive.held == particle) state.inactive.held.reset();
      }
      now.dynamics.set_inactive(state.inactive);
      for (const Turnover& turnover : turnovers) launch(turnover);
      // The retired may have been resting, and the slope is about to be worked out again.
      std::erase_if(state.support.clusters, [&](const physics::Cluster& cluster) {
        return std::ranges::any_of(cluster.particles, [&](std::uint32_t i) { return !present(i); });
      });
    });
  }
};

}  // namespace

std::unique_ptr<EventSource> emitter_events(Present& now) {
  return now.model.scene().emitters.empty() ? nullptr : std::make_unique<EmitterEvents>(now);
}

}  // namespace phasebox::step
