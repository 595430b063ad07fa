#pragma once

// Contacts for a position-based method, whose velocity is whatever motion its sweeps leave. A sweep moves
// each particle out of what it has entered, by the depth d, and takes back up to μ d of its slip. So nothing
// bounces, and no contact needs to be remembered.

#include "ode/system.hpp"
#include "physics/contacts/overlaps.hpp"

namespace phasebox::physics {

class PositionBasedContacts {
 public:
  /// All must outlive it.
  PositionBasedContacts(const Model& model, const Mobility& mobility, Geometry& geometry, Overlaps& overlaps)
      : model_(model), mobility_(mobility), geometry_(geometry), overlaps_(overlaps) {}

  /// One sweep, and more of the contacts alone while a pile is still sinking. Walls come last, and are tested
  /// along the whole move from `before`.
  void relax(const ode::Sweep& sweep, ConstPoints before, Points x);

  /// Reports what the sweeps of a finished step did.
  void report(const Motion& motion, Aftermath& out) const;

 private:
  void find_pairs(ConstPoints before, ConstPoints x);
  double relax_pair(const ode::Sweep& sweep, std::uint32_t a, std::uint32_t b, ConstPoints before, Points x);
  void relax_rope(const ode::Sweep& sweep, std::uint32_t rope, ConstPoints before, Points x);
  void note(const Contact& contact, const Vec3& impulse, const Vec3& drive);
  void measure_overlaps(ConstPoints x);
  void relax_walls(const ode::Sweep& sweep, std::uint32_t particle, ConstPoints before, Points x);

  const Model& model_;
  const Mobility& mobility_;
  Geometry& geometry_;
  Overlaps& overlaps_;
  PairGrid grid_;
  std::vector<PairGrid::Ball> balls_;
  std::span<const PairGrid::Pair> pairs_;
  std::vector<Vec3> impulses_;  ///< By particle, in this step.
  double fastest_drive_ = 0;
  std::vector<char> moved_;  ///< By particle, since the walls were last looked at.
  int passes_left_ = 0;
  Aftermath aftermath_;
};

}  // namespace phasebox::physics
