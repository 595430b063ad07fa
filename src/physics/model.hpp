#pragma once

#include <vector>

#include "physics/contacts/walls.hpp"
#include "physics/points.hpp"
#include "physics/springs.hpp"
#include "scene/scene.hpp"

namespace phasebox::physics {

/// A scene made ready to run. It never changes, and all lanes share it.
class Model {
 public:
  explicit Model(scene::Scene scene);

  const scene::Scene& scene() const { return scene_; }
  std::size_t size() const { return mass_.size(); }
  bool is_flow() const { return scene_.flow.has_value(); }
  bool has_contacts() const { return !scene_.walls.empty() || scene_.contacts.particles; }

  double mass(std::size_t i) const { return mass_[i]; }
  double radius(std::size_t i) const { return radius_[i]; }
  bool fixed(std::size_t i) const { return fixed_[i]; }

  /// The emitters' particles come last, from this one on.
  std::size_t first_emitted() const { return first_emitted_; }

  const ode::Vector& start() const { return start_; }
  const std::vector<Patch>& patches() const { return patches_; }
  const Walls& walls() const { return walls_; }

  /// True if there is drag or a damper.
  bool damped() const { return damped_; }

  /// The positions in a state of this model, whether it is a flow or not.
  Points positions(ode::Vector& u) const { return Points(ode::Span(u).first(3 * size())); }
  ConstPoints positions(const ode::Vector& u) const {
    return ConstPoints(ode::ConstSpan(u).first(3 * size()));
  }

 private:
  scene::Scene scene_;
  std::vector<double> mass_;
  std::vector<double> radius_;
  std::vector<bool> fixed_;
  std::size_t first_emitted_ = 0;
  ode::Vector start_;
  std::vector<Patch> patches_;
  Walls walls_;
  bool damped_ = false;
};

}  // namespace phasebox::physics
