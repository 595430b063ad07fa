#include "sim/cautions.hpp"

#include <algorithm>
#include <cmath>

namespace phasebox::sim {
namespace {

/// 0 for zero, and for NaN.
int side_of(double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

}  // namespace

Cautions::Cautions(physics::Dynamics& dynamics, Script& script)
    : cautions_(dynamics.model().scene().cautions),
      dynamics_(dynamics),
      script_(script),
      at_start_(cautions_.size()),
      values_(cautions_.size()) {
  for (const scene::Caution& caution : cautions_) {
    if (caution.samples > 0 && std::ranges::count(sample_counts_, caution.samples) == 0) {
      sample_counts_.push_back(caution.samples);
    }
  }
  looks_inside_ = !sample_counts_.empty();
}

void Cautions::begin(const Moment& start, std::span<const int> returning, double dt) {
  dt_ = dt;
  script_.read_cautions(start.u, start.variables, start.t, values_);
  for (std::size_t i = 0; i < cautions_.size(); ++i) {
    const int home = side_of(values_[i]) == returning[i] ? 0 : returning[i];
    at_start_[i] = {.start = values_[i], .home = home, .side = home != 0 ? home : side_of(values_[i])};
  }
}

bool Cautions::counts(std::size_t i, int from_side) const {
  const scene::Direction way = from_side < 0 ? scene::Direction::rising : scene::Direction::falling;
  return cautions_[i].direction == scene::Direction::both || cautions_[i].direction == way;
}

/// Takes the next value along the step. Leaving zero is never a crossing; ending on it is.
void Cautions::observe(std::size_t i, double value, bool at_end) {
  Track& track = tracks_[i];
  const int side = side_of(value);
  if (track.home != 0) {
    const bool still_returning = side != track.home && track.home * (value - track.start) >= 0;
    if (still_returning) return;
    track.home = 0;
  }
  if (track.side != 0 && (side == -track.side || (at_end && value == 0))) {
    ++track.sign_changes;
    if (counts(i, track.side)) track.crossed_from = track.side;
  }
  if (side != 0) track.side = side;
  if (track.crossed_from != 0) track.furthest = std::max(track.furthest, std::abs(value));
}

void Cautions::inspect_motion(const Moment& end, const std::optional<Curve>& curve) {
  tracks_ = at_start_;
  crossings_.clear();
  for (const int samples : sample_counts_) {
    // An adaptive step can be far longer than dt, and is looked at no less closely for that.
    constexpr double most_gaps = 10'000;
    const double each = samples + 1.0;
    const double gaps = std::max(each, std::min(each * std::round(curve->h / dt_), most_gaps));
    for (int k = 1; k < gaps; ++k) {
      const double s = k / gaps;
      curve->at(s, probe_);
      script_.read_cautions(probe_, end.variables, curve->t + s * curve->h, values_);
      for (std::size_t i = 0; i < cautions_.size(); ++i) {
        if (cautions_[i].samples == samples) observe(i, values_[i], false);
      }
    }
  }
  script_.read_cautions(end.u, end.variables, end.t, values_);
  for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
    observe(i, values_[i], true);
    const Track& track = tracks_[i];
    if (track.crossed_from == 0) continue;
    const bool close_enough = track.sign_changes == 1 && track.furthest < cautions_[i].threshold;
    crossings_.push_back({i, values_[i], track.crossed_from, close_enough});
  }
  for (Crossing& crossing : crossings_) {
    crossing.was_heading_back = heading_to(crossing.caution, crossing.from_side, end);
  }
}

void Cautions::inspect_after_rules(const Moment& end) {
  script_.read_cautions(end.u, end.variables, end.t, values_);
  for (std::uint32_t i = 0; i < cautions_.size(); ++i) {
    const bool seen = tracks_[i].crossed_from != 0;
    tracks_[i] = at_start_[i];
    observe(i, values_[i], true);
    if (tracks_[i].crossed_from == 0) continue;
    const bool close_enough = std::abs(values_[i]) < cautions_[i].threshold;
    if (seen) {
      std::ranges::find(crossings_, i, &Crossing::caution)->close_enough &= close_enough;
    } else {
      crossings_.push_back({i, values_[i], tracks_[i].crossed_from, close_enough});
    }
  }
}

/// Looks a moment ahead, along the slope and through the rules.
bool Cautions::heading_to(std::size_t i, int side, const Moment& moment) {
  const double instant = 1e-4 * dt_;
  script_.read_cautions(moment.u, moment.variables, moment.t, values_);
  const double now = values_[i];
  slope_.resize(moment.u.size());
  // By the midpoint method, which also sees where something that has been stopped will fall.
  dynamics_.derivative(moment.u, moment.t, slope_);
  probe_ = moment.u + instant / 2 * slope_;
  dynamics_.derivative(probe_, moment.t + instant / 2, slope_);
  probe_ = moment.u + instant * slope_;
  std::vector<double> variables = moment.variables;
  script_.run_rules({probe_, variables, moment.t + instant}, instant);
  script_.read_cautions(probe_, variables, moment.t + instant, values_);
  return side_of(values_[i] - now) == side;
}

void Cautions::finish(const Moment& end, std::span<int> returning) {
  for (std::size_t i = 0; i < cautions_.size(); ++i) returning[i] = tracks_[i].home;
  for (const Crossing& crossing : crossings_) {
    const bool turned = !crossing.was_heading_back && heading_to(crossing.caution, crossing.from_side, end);
    returning[crossing.caution] = turned ? crossing.from_side : 0;
  }
}

}  // namespace phasebox::sim
