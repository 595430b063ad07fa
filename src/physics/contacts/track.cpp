#include "physics/contacts/track.hpp"

#include <algorithm>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

void Track::follow(Prescribed& prescribed, std::uint32_t motion, double t, double h, double error,
                   double rounding) {
  const auto pose = [&](double fraction) { return prescribed.at(motion, t + fraction * h); };
  const auto add = [&](const auto& self, double from, double to) -> void {
    const Pose start = pose(from);
    const Pose end = pose(to);
    const Path path =
        Path::hermite(start.position, start.velocity, end.position, end.velocity, (to - from) * h);
    const Vec3 probe = pose(from + tolerance::track_probe * (to - from)).position;
    const bool strays = glm::distance(path.at(tolerance::track_probe), probe) > error;
    const bool jump = strays && to - from < tolerance::shortest_piece;
    if (!strays || jump || pieces_.size() >= tolerance::most_pieces)
      return pieces_.push_back({from, to, path, start, end, jump});
    self(self, from, (from + to) / 2);
    self(self, (from + to) / 2, to);
  };
  h_ = h;
  rounding_ = rounding;
  pieces_.clear();
  add(add, 0, 1);

  const Pose& start = pieces_.front().start;
  const Pose& end = pieces_.back().end;
  mean_velocity_ =
      physics::mean_velocity(start.position, start.velocity, end.position, end.velocity, h, rounding);
  center_ = (start.position + end.position) / 2.0;
  range_ = 0;
  for (const Piece& part : pieces_) {
    const double furthest = glm::distance(part.path.center(), center_) + part.path.range();
    if (!(furthest <= range_) && !std::isnan(range_)) range_ = furthest;
  }
}

const Track::Piece& Track::piece_at(double fraction) const {
  return *std::ranges::upper_bound(pieces_.begin(), pieces_.end() - 1, fraction, {}, &Piece::to);
}

Pose Track::at(double fraction) const {
  if (h_ == 0) return {};
  const auto& [from, to, path, start, end, jump] = piece_at(fraction);
  const double s = (fraction - from) / (to - from);
  const double time = (to - from) * h_;
  const Vec3 mean =
      physics::mean_velocity(start.position, start.velocity, end.position, end.velocity, time, rounding_);
  return {path.at(s), velocity_between(start.velocity, end.velocity, mean, s),
          start.acceleration + s * (end.acceleration - start.acceleration)};
}

}  // namespace phasebox::physics
