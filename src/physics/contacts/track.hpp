#pragma once

#include <vector>

#include "physics/contacts/path.hpp"
#include "physics/prescribed.hpp"

namespace phasebox::physics {

/// A wall's motion through one step, as cubic pieces. Smooth motion needs one. A wall that shakes or turns
/// round within the step gets as many as it takes.
class Track {
 public:
  struct Piece {
    double from = 0;  ///< Fractions of the step.
    double to = 1;
    Path path{};
    Pose start{};
    Pose end{};
    bool jump = false;  ///< The motion is not continuous here.
  };

  /// The pieces keep within `tolerance` of the true motion. A distance under `rounding` tells no speed.
  void follow(Prescribed& prescribed, std::uint32_t motion, double t, double h, double tolerance,
              double rounding);

  const std::vector<Piece>& pieces() const { return pieces_; }
  Pose at(double fraction) const;
  const Vec3& mean_velocity() const { return mean_velocity_; }

  /// The whole track lies within range() of center(). The range is not finite if the motion is not.
  Vec3 center() const { return center_; }
  double range() const { return range_; }

 private:
  std::vector<Piece> pieces_;
  std::vector<Piece> waiting_;
  double h_ = 0;
  double rounding_ = 0;
  Vec3 mean_velocity_{0};
  Vec3 center_{0};
  double range_ = 0;
};

}  // namespace phasebox::physics
