#include "physics/model.hpp"

#include "physics/constraints/constraints.hpp"

namespace phasebox::physics {

Model::Model(scene::Scene scene, std::span<const Join> joins) : scene_(std::move(scene)) {
  const std::vector<scene::Body> bodies = scene::starting_bodies(scene_);
  for (const scene::Body& body : bodies) {
    mass_.push_back(body.mass);
    radius_.push_back(body.radius);
    fixed_.push_back(body.fixed);
  }
  Assembly assembly(bodies, contents_);
  for (const Join join : joins) join(scene_, assembly);
  patches_ = assembly.finish();

  (is_flow() ? layout_.first_order : layout_.second_order).points = size();
  variables_ = VariableLayout(scene_, layout_);
  if (size() > 0) first_position_ = layout_.node(0).first;
  start_.resize(layout_.size());
  variables_.to_state(variables_.start(), start_);
  for (std::size_t i = 0; i < size(); ++i) {
    positions(start_).set(i, bodies[i].position);
    set_velocity(start_, i, bodies[i].velocity);
  }

  first_emitted_ = size();
  for (const scene::Emitter& emitter : scene_.emitters) first_emitted_ -= emitter.count;
  if (!contents_.constraints.empty()) assemble();
}

void Model::assemble() {
  Inactive inactive{.dormant = std::vector<bool>(size() - first_emitted_, true)};
  Mobility mobility(*this, inactive);
  Constraints constraints(*this, mobility);
  if (const auto breach = constraints.assemble(positions(start_)))
    throw CannotAssemble(breach->source, breach->why);
  inactive.taut = taut_ = find_taut(*this, positions(start_));
  for (const std::uint32_t i : taut_) set_velocity(start_, i, Vec3(0));
  mobility = Mobility(*this, inactive);
  constraints.project_velocities(positions(start_), velocities(start_));
}

}  // namespace phasebox::physics
