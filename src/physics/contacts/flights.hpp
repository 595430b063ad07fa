#pragma once

#include <algorithm>
#include <array>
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
    std::uint32_t leg = 0;    ///< Counted from 1; 0 until it bounces.
    std::uint16_t hits = 0;   ///< How many legs it has begun,
    std::uint16_t blows = 0;  ///< and how many of those with a blow.
    bool crowded = false;     ///< The pile solver will see to it, so its slow contacts need no bounces.
    bool supported = false;   ///< It is in a cluster, whose forces are in its mean acceleration.
    bool linked = false;      ///< Likewise those of rods and wires.
    bool parked = false;      ///< It has bounced so often that it waits for the next step.
    bool listed = false;
  };

  /// `free` holds the accelerations that supported particles would have without their contacts, and `applied`
  /// those of linked ones without their rods too. Both must last until the sweep is over.
  void begin(const Motion& motion, ConstPoints free, ConstPoints applied) {
    const ConstPoints x0 = motion.model.positions(motion.from);
    const ConstPoints v0 = motion.model.velocities(motion.from);
    const ConstPoints x1 = motion.model.positions(motion.to);
    const ConstPoints v1 = motion.model.velocities(motion.to);
    records_.resize(x0.size());
    for (std::size_t i = 0; i < records_.size(); ++i) records_[i] = {{}, x0[i], v0[i], x1[i], v1[i]};
    listed_.clear();
    legs_.clear();
    free_ = free;
    applied_ = applied;
    h_ = motion.h;
  }

  double h() const { return h_; }
  const Status& status(std::uint32_t i) const { return records_[i].status; }
  Status& change_status(std::uint32_t i) {
    if (!std::exchange(records_[i].status.listed, true)) listed_.push_back(i);
    return records_[i].status;
  }

  const Vec3& start_of(std::uint32_t i) const { return records_[i].x0; }

  /// The first and last bytes of what is kept of a particle, for fetching it early.
  std::array<const void*, 2> memory(std::uint32_t i) const { return {&records_[i], &records_[i].v1.z}; }

  /// The particles whose status has changed.
  const std::vector<std::uint32_t>& listed() const { return listed_; }

  Leg leg(std::uint32_t i) const {
    if (status(i).leg != 0) return legs_[status(i).leg - 1];
    const Vec3 mean = (records_[i].v1 - records_[i].v0) * (1 / h_);
    return {0, first_path(i), records_[i].v0, mean, status(i).supported ? free_[i] : mean};
  }

  /// The acceleration from the forces that hold energy, which those of rods do not.
  Vec3 pull(std::uint32_t i, const Leg& leg) const {
    return status(i).linked ? applied_[i] : leg.free_acceleration;
  }

  Path first_path(std::uint32_t i) const {
    const Record& ends = records_[i];
    return Path::hermite(ends.x0, ends.v0, ends.x1, ends.v1, h_);
  }

  /// What is left of a particle's path at the fraction s of the step.
  Path path(std::uint32_t i, double s) const {
    if (status(i).leg == 0) return first_path(i).part(s, 1);
    const Leg& last = legs_[status(i).leg - 1];
    return last.path.part(share(last, s), 1);
  }

  static Vec3 position(const Leg& leg, double s) {
    return s == 1 ? leg.path.points[3] : leg.path.at(share(leg, s));
  }
  Vec3 velocity(const Leg& leg, double s) const {
    return leg.velocity + (s - leg.start) * h_ * leg.acceleration;
  }

  /// Of a particle that has not bounced, over the whole step.
  Vec3 mean_velocity(std::uint32_t i, double rounding) const {
    const Record& ends = records_[i];
    return physics::mean_velocity(ends.x0, ends.v0, ends.x1, ends.v1, h_, rounding);
  }

  /// No less than the speed of a against b, from now to the end of the step.
  double squared_speed_bound(std::uint32_t a, std::uint32_t b, double s) const {
    const auto squared = [](const Vec3& v) { return glm::dot(v, v); };
    if (status(a).leg == 0 && status(b).leg == 0)
      return std::max(squared(records_[a].v0 - records_[b].v0), squared(records_[a].v1 - records_[b].v1));
    const Leg first = leg(a);
    const Leg second = leg(b);
    return std::max(squared(velocity(first, s) - velocity(second, s)),
                    squared(velocity(first, 1) - velocity(second, 1)));
  }

  /// Starts a new leg. A parked particle stays where it is, and keeps its velocity.
  ///
  /// `turning` is the part of `a` that takes it round on its rods. To keep that up along a parabola would add
  /// energy. So, as in RATTLE, the velocity gets half of it, and is put back on the rods at the leg's end.
  void launch(std::uint32_t i, double s, const Vec3& x, const Vec3& v, const Vec3& a, const Vec3& turning) {
    const Vec3 free = leg(i).free_acceleration;
    Status& now = change_status(i);
    const double left = now.parked ? 0 : (1 - s) * h_;
    const Leg next{s, Path::hermite(x, v, x + left * v + left * left / 2 * a, v + left * a, left), v,
                   a - turning / 2.0, free};
    if (now.leg == 0) {
      legs_.push_back(next);
      now.leg = static_cast<std::uint32_t>(legs_.size());
    } else {
      legs_[now.leg - 1] = next;
    }
    ++now.hits;
  }

  /// Makes the last leg of a particle that has bounced end at this velocity.
  void end_at(std::uint32_t i, const Vec3& v) {
    Leg& last = legs_[status(i).leg - 1];
    if (last.start < 1) last.acceleration = (v - last.velocity) / ((1 - last.start) * h_);
  }

 private:
  /// A state is stored by component, which scatters one particle over twelve cache lines. In a gas that has
  /// mixed, the particles that meet are far apart in memory too, so each is gathered into two lines.
  struct Record {
    Status status;
    Vec3 x0, v0, x1, v1;
  };

  static double share(const Leg& leg, double s) {
    return leg.start < 1 ? (s - leg.start) / (1 - leg.start) : 0;
  }

  std::vector<Record> records_;
  std::vector<std::uint32_t> listed_;
  std::vector<Leg> legs_;
  ConstPoints free_, applied_;
  double h_ = 0;
};

}  // namespace phasebox::physics
