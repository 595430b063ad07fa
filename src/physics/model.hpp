#pragma once

#include <stdexcept>
#include <vector>

#include "ode/layout.hpp"
#include "physics/assembly.hpp"
#include "physics/constraint.hpp"
#include "physics/points.hpp"
#include "physics/springs.hpp"
#include "physics/variable_layout.hpp"
#include "scene/scene.hpp"

namespace phasebox::physics {

/// A scene's particles cannot be put on its rods and wires.
struct CannotAssemble : std::invalid_argument {
  CannotAssemble(ConstraintSource culprit, const std::string& why)
      : invalid_argument(why), source(std::move(culprit)) {}

  ConstraintSource source;
};

/// A scene made ready to run. It never changes, and all lanes share it.
class Model {
 public:
  /// elements::make_model calls this with every kind of element. Throws CannotAssemble.
  Model(scene::Scene scene, std::span<const Join> joins);

  const scene::Scene& scene() const { return scene_; }
  std::size_t size() const { return mass_.size(); }
  const ode::Layout& layout() const { return layout_; }
  const VariableLayout& variables() const { return variables_; }

  /// True if the particles are tracers: a field carries them, and they have no velocities of their own.
  bool is_flow() const { return contents_.flow.has_value(); }
  bool has_contacts() const {
    return !scene_.walls.empty() || scene_.contacts.particles || !contents_.ropes.empty();
  }

  double mass(std::size_t i) const { return mass_[i]; }
  double radius(std::size_t i) const { return radius_[i]; }
  bool fixed(std::size_t i) const { return fixed_[i]; }

  /// It follows a path. To all forces it is fixed.
  bool carried(std::size_t i) const { return i < scene_.particles.size() && scene_.particles[i].path; }

  /// The emitters' particles come last, from this one on.
  std::size_t first_emitted() const { return first_emitted_; }

  /// The first state, which is on the constraints.
  const ode::Vector& start() const { return start_; }

  /// The particles that start on rods pulled straight between fixed points.
  const std::vector<std::uint32_t>& taut() const { return taut_; }

  const std::vector<Patch>& patches() const { return patches_; }
  const Contents& contents() const { return contents_; }

  /// True if there is drag or a damper.
  bool damped() const { return scene_.world.drag != 0 || contents_.has_dampers; }

  /// The particles' positions in a state; in a slope, their velocities. Writable if `u` is.
  auto positions(auto&& u) const { return PointsOf(u.data() + first_position_, size()); }

  /// Their velocities in a state; in a slope, their accelerations. Tracers have none, so it is empty.
  auto velocities(auto&& u) const {
    return PointsOf(u.data() + layout_.second_order.size(), layout_.second_order.points);
  }

  /// One entry of velocities(u). A tracer's is zero, and setting it does nothing.
  Vec3 velocity(const ode::Vector& u, std::size_t i) const {
    return i < layout_.second_order.points ? velocities(u)[i] : Vec3(0);
  }
  void set_velocity(ode::Vector& u, std::size_t i, const Vec3& value) const {
    if (i < layout_.second_order.points) velocities(u).set(i, value);
  }

 private:
  void assemble();

  scene::Scene scene_;
  std::vector<double> mass_;
  std::vector<double> radius_;
  std::vector<bool> fixed_;
  std::size_t first_emitted_ = 0;
  ode::Layout layout_;
  VariableLayout variables_;
  std::size_t first_position_ = 0;  ///< In a state.
  ode::Vector start_;
  std::vector<Patch> patches_;
  Contents contents_;
  std::vector<std::uint32_t> taut_;
};

}  // namespace phasebox::physics
