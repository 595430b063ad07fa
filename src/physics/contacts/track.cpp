#include "physics/contacts/track.hpp"

#include <algorithm>

namespace phasebox::physics {

void Track::follow(Prescribed& prescribed, std::uint32_t motion, double t, double h, double tolerance,
                   double rounding) {
  constexpr std::size_t most_pieces = 4096;  // Enough for some hundreds of swings in one step.
  constexpr double shortest = 1e-9;          // Of the step. What is still no cubic so close up is a jump.
  constexpr double probe = 0.382;            // Off the middle, where a whole number of swings would hide.
  const auto pose = [&](double fraction) { return prescribed.at(motion, t + fraction * h); };
  const auto piece = [&](double from, double to) {
    const Pose start = pose(from);
    const Pose end = pose(to);
    return Piece{from, to,
                 Path::hermite(start.position, start.velocity, end.position, end.velocity, (to - from) * h),
                 start, end};
  };
  h_ = h;
  rounding_ = rounding;
  pieces_.clear();
  waiting_.assign(1, piece(0, 1));
  while (!waiting_.empty()) {
    Piece next = waiting_.back();
    waiting_.pop_back();
    const double length = next.to - next.from;
    const bool strays =
        glm::distance(next.path.at(probe), pose(next.from + probe * length).position) > tolerance;
    next.jump = strays && length < shortest;
    if (!strays || next.jump || pieces_.size() >= most_pieces) {
      pieces_.push_back(next);
      continue;
    }
    waiting_.push_back(piece(next.from + length / 2, next.to));
    waiting_.push_back(piece(next.from, next.from + length / 2));
  }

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

Pose Track::at(double fraction) const {
  const auto found = std::ranges::upper_bound(pieces_, fraction, {}, &Piece::to);
  const Piece& piece = found == pieces_.end() ? pieces_.back() : *found;
  const double s = (fraction - piece.from) / (piece.to - piece.from);
  const double time = (piece.to - piece.from) * h_;
  const Pose& start = piece.start;
  const Pose& end = piece.end;
  const Vec3 mean =
      physics::mean_velocity(start.position, start.velocity, end.position, end.velocity, time, rounding_);
  return {piece.path.at(s), velocity_between(start.velocity, end.velocity, mean, s),
          start.acceleration + s * (end.acceleration - start.acceleration)};
}

}  // namespace phasebox::physics
