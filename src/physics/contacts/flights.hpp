#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "physics/contacts/geometry.hpp"

namespace phasebox::physics {

/// Each particle's way through a step that is being swept. At first it is the method's own. After a bounce
/// it is a parabola, with the mean acceleration that the method gave the particle over the step.
class Flights {
 public:
  /// From the last bounce, or the start of the step, to its end.
  struct Leg {
    double start = 0;  ///< A fraction of the step.
    Path path{};
    Vec3 velocity{0};  ///< At the start.
    Vec3 acceleration{0};
    Vec3 free_acceleration{0};
  };

  struct Status {
    std::uint32_t leg = 0;  ///< Counted from 1; 0 until it bounces.
    std::uint16_t hits = 0;
    bool crowded = false;    ///< The pile solver will see to it, so its slow contacts need no bounces.
    bool supported = false;  ///< It is in a cluster, whose forces are in its mean acceleration.
    bool linked = false;     ///< By a rod or a wire.
    bool parked = false;     ///< It has bounced so often that it waits for the next step.
    bool listed = false;
  };

  /// Both must last until the sweep is over. `free` holds the free accelerations of supported particles.
  void begin(const Motion& motion, ConstPoints free) {
    for (const std::uint32_t i : listed_) statuses_[i] = {};
    statuses_.resize(motion.model.size());
    listed_.clear();
    legs_.clear();
    x0_ = motion.model.positions(motion.from);
    v0_ = motion.model.velocities(motion.from);
    x1_ = motion.model.positions(motion.to);
    v1_ = motion.model.velocities(motion.to);
    free_ = free;
    h_ = motion.h;
  }

  double h() const { return h_; }
  const Status& status(std::uint32_t i) const { return statuses_[i]; }
  Status& change_status(std::uint32_t i) {
    if (!std::exchange(statuses_[i].listed, true)) listed_.push_back(i);
    return statuses_[i];
  }

  /// The particles whose status has changed.
  const std::vector<std::uint32_t>& listed() const { return listed_; }

  Leg leg(std::uint32_t i) const {
    if (statuses_[i].leg != 0) return legs_[statuses_[i].leg - 1];
    const Vec3 mean = (v1_[i] - v0_[i]) / h_;
    return {0, first_path(i), v0_[i], mean, statuses_[i].supported ? free_[i] : mean};
  }
  Path first_path(std::uint32_t i) const { return Path::hermite(x0_[i], v0_[i], x1_[i], v1_[i], h_); }

  /// What is left of a particle's path at the fraction s of the step.
  Path path(std::uint32_t i, double s) const {
    if (statuses_[i].leg == 0) return first_path(i).part(s, 1);
    const Leg& last = legs_[statuses_[i].leg - 1];
    return last.path.part(share(last, s), 1);
  }

  static Vec3 position(const Leg& leg, double s) {
    return s == 1 ? leg.path.points[3] : leg.path.at(share(leg, s));
  }
  Vec3 velocity(const Leg& leg, double s) const {
    return leg.velocity + (s - leg.start) * h_ * leg.acceleration;
  }

  /// No less than the speed of a against b, from now to the end of the step.
  double squared_speed_bound(std::uint32_t a, std::uint32_t b, double s) const {
    const auto squared = [](const Vec3& v) { return glm::dot(v, v); };
    if (statuses_[a].leg == 0 && statuses_[b].leg == 0)
      return std::max(squared(v0_[a] - v0_[b]), squared(v1_[a] - v1_[b]));
    const Leg first = leg(a);
    const Leg second = leg(b);
    return std::max(squared(velocity(first, s) - velocity(second, s)),
                    squared(velocity(first, 1) - velocity(second, 1)));
  }

  /// Starts a new leg. A parked particle stays where it is, and keeps its velocity.
  void launch(std::uint32_t i, double s, const Vec3& x, const Vec3& v, const Vec3& a, const Vec3& free) {
    Status& status = change_status(i);
    const double left = status.parked ? 0 : (1 - s) * h_;
    const Leg next{s, Path::hermite(x, v, x + left * v + left * left / 2 * a, v + left * a, left), v, a,
                   free};
    if (status.leg == 0) {
      legs_.emplace_back();
      status.leg = static_cast<std::uint32_t>(legs_.size());
    }
    legs_[status.leg - 1] = next;
    ++status.hits;
  }

 private:
  static double share(const Leg& leg, double s) {
    return leg.start < 1 ? (s - leg.start) / (1 - leg.start) : 0;
  }

  std::vector<Status> statuses_;
  std::vector<std::uint32_t> listed_;
  std::vector<Leg> legs_;
  ConstPoints x0_, v0_, x1_, v1_, free_;
  double h_ = 0;
};

}  // namespace phasebox::physics
