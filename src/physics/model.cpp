#include "physics/model.hpp"

#include <algorithm>

namespace phasebox::physics {

Model::Model(scene::Scene scene) : scene_(std::move(scene)), walls_(scene_.walls) {
  const std::vector<scene::Body> bodies = scene::starting_bodies(scene_);
  for (const scene::Body& body : bodies) {
    mass_.push_back(body.mass);
    radius_.push_back(body.radius);
    fixed_.push_back(body.fixed);
  }
  patches_ = arrange_springs(scene_, bodies);

  (is_flow() ? layout_.first_order : layout_.second_order).points = size();
  if (size() > 0) first_position_ = layout_.node(0).first;
  start_.resize(layout_.size());
  for (std::size_t i = 0; i < size(); ++i) {
    positions(start_).set(i, bodies[i].position);
    set_velocity(start_, i, bodies[i].velocity);
  }

  first_emitted_ = size();
  for (const scene::Emitter& emitter : scene_.emitters) first_emitted_ -= emitter.count;

  const auto has_damper = [](const auto& springy) { return springy.damping != 0; };
  damped_ = scene_.world.drag != 0 || std::ranges::any_of(scene_.springs, has_damper) ||
            std::ranges::any_of(scene_.grids, has_damper);
}

}  // namespace phasebox::physics
