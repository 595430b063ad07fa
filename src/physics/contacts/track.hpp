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
    double from, to;  ///< Fractions of the step.
    Path path;
    Pose start, end;
    bool jump;  ///< The motion is not continuous here.
  };

  /// The pieces keep within `error` of the true motion. A distance under `rounding` tells no speed.
  void follow(Prescribed& prescribed, std::uint32_t motion, double t, double h, double error,
              double rounding);

  const std::vector<Piece>& pieces() const { return pieces_; }
  const Piece& piece_at(double fraction) const;
  Pose at(double fraction) const;
  const Vec3& mean_velocity() const { return mean_velocity_; }

  /// The whole track lies within range() of center(). The range is not finite if the motion is not.
  Vec3 center() const { return center_; }
  double range() const { return range_; }

 private:
  std::vector<Piece> pieces_{{.to = 1}};  ///< At first it stands still.
  double h_ = 0;
  double rounding_ = 0;
  Vec3 mean_velocity_{0};
  Vec3 center_{0};
  double range_ = 0;
};

}  // namespace phasebox::physics
