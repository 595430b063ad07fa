// Emitters. Particle k of a fountain is born at k / rate and retires a lifetime later, each at the end of the
// step in which that time falls. The energy they bring and take is booked as work.

#include <algorithm>
#include <cmath>

#include "sim/lane.hpp"

namespace phasebox::sim {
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

}  // namespace

void Lane::emit() {
  const double now = state_.t + slack(state_.t);
  std::vector<Turnover> turnovers;
  auto first = static_cast<std::uint32_t>(model_->first_emitted());
  for (std::size_t e = 0; e < state_.births.size(); ++e) {
    const scene::Emitter& emitter = model_->scene().emitters[e];
    const auto births_by = [&](double t) {
      return t < 0 ? 0 : static_cast<std::uint64_t>(t * emitter.rate) + 1;
    };
    const std::uint64_t born = births_by(now);
    const std::uint64_t retired = births_by(now - emitter.lifetime);
    for (std::uint32_t slot = 0; slot < emitter.count && slot < born; ++slot) {
      const std::uint64_t birth = born - 1 - (born - 1 - slot) % emitter.count;
      if (birth < retired) {
        if (present(first + slot)) turnovers.push_back({first + slot, &emitter, std::nullopt});
      } else if (birth >= state_.births[e]) {
        turnovers.push_back({first + slot, &emitter, birth});
      }
    }
    state_.births[e] = born;
    first += emitter.count;
  }
  if (turnovers.empty()) return;

  intervene([&] {
    for (const auto& [particle, emitter, birth] : turnovers) {
      state_.inactive.dormant[particle - model_->first_emitted()] = !birth;
      if (state_.inactive.held == particle) state_.inactive.held.reset();
    }
    dynamics_.set_inactive(state_.inactive);
    const physics::Points x = model_->positions(state_.u);
    const Vec3& gravity = model_->scene().world.gravity;
    for (const auto& [particle, emitter, birth] : turnovers) {
      x.set(particle, emitter->position);
      if (!model_->layout().node(particle).second_order()) continue;
      // It has already flown for the part of the step since its birth.
      const double age = birth ? std::max(0.0, state_.t - static_cast<double>(*birth) / emitter->rate) : 0;
      const Vec3 v = birth ? launch_velocity(*emitter, *birth) : Vec3(0);
      const Vec3 flown = emitter->position + age * v + age * age / 2 * gravity;
      model_->set_velocity(state_.u, particle, v + age * gravity);
      if (contacts_) {
        contacts_->move(x, state_.t, particle, flown);
      } else {
        x.set(particle, flown);
      }
    }
    if (contacts_) contacts_->clear_overlaps(state_.u, state_.t, false);
    // The retired may have been resting, and the slope is about to be worked out again.
    std::erase_if(state_.support.clusters, [&](const physics::Cluster& cluster) {
      return std::ranges::any_of(cluster.particles, [&](std::uint32_t i) { return !present(i); });
    });
  });
}

}  // namespace phasebox::sim
