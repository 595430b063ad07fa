#include "sim/jumps.hpp"

#include <algorithm>
#include <cmath>

#include "scene/size.hpp"

namespace phasebox::sim {

Jumps::Path Jumps::along(const Curve& step) {
  return [this, &step](double share) {
    step.at(share, probe_);
    return step.t + share * step.h;
  };
}

/// The first switch that is on another side in values_ than in first_.
std::optional<std::size_t> Jumps::flipped() const {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (switches_.flips(i, first_[i], values_[i])) return i;
  }
  return std::nullopt;
}

std::optional<Jumps::Flip> Jumps::search(const Path& path, double from, double to, int samples,
                                         double precision, double least) {
  const auto look = [&](double share, std::vector<double>& values) {
    const double t = path(share);
    switches_.read(probe_, t, values);
  };
  look(from, first_);
  double before = from;
  for (int k = 1; k <= samples; ++k) {
    const double share = k == samples ? to : from + (to - from) * k / samples;
    look(share, values_);
    const std::optional<std::size_t> which = flipped();
    if (!which) {
      before = share;
      continue;
    }
    Flip flip{before, share, *which};
    while (flip.after - flip.before > std::max(precision * (flip.after - from), least)) {
      const double middle = (flip.before + flip.after) / 2;
      if (middle == flip.before || middle == flip.after) break;
      look(middle, values_);
      const std::optional<std::size_t> earlier = flipped();
      flip = earlier ? Flip{flip.before, middle, *earlier} : Flip{middle, flip.after, flip.which};
    }
    return flip;
  }
  return std::nullopt;
}

std::optional<Jumps::Flip> Jumps::first_flip(const Curve& step, double from, double to, int samples,
                                             double precision, double least) {
  return search(along(step), from, to, samples, precision, least);
}

std::optional<double> Jumps::flip_towards(const ode::Vector& u, double t, const ode::Equation::Stage& stage) {
  const Path straight = [&](double share) {
    probe_ = stage.u - u;
    probe_ = u + share * probe_;
    return t + share * (stage.t - t);
  };
  const std::optional<Flip> flip = search(straight, 0, 1, 1, 1e-2, 1e-15);
  return flip ? std::optional(flip->after) : std::nullopt;
}

std::size_t Jumps::count_flips(const ode::Vector& u0, double t0, const ode::Vector& u1, double t1) {
  switches_.read(u0, t0, first_);
  switches_.read(u1, t1, values_);
  std::size_t count = 0;
  for (std::size_t i = 0; i < values_.size(); ++i) count += switches_.flips(i, first_[i], values_[i]) ? 1 : 0;
  return count;
}

bool Jumps::ends_near(const Curve& step, std::vector<double>& sizes) {
  switches_.read(step.u0, step.t, first_);
  switches_.read(step.u1, step.t + step.h, values_);
  sizes.resize(values_.size());
  bool near = true;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const double distance = switches_.distance(i, values_[i]);
    sizes[i] = std::max(sizes[i], distance);
    // What chatters moves little, so its size is taken to be some hundred times what one step moves it.
    if (switches_.flips(i, first_[i], values_[i]) && distance >= scene::threshold_for(100 * sizes[i]))
      near = false;
  }
  return near;
}

ode::Vector Jumps::slope_at(const Path& path, double share) {
  const double t = path(share);
  ode::Vector slope(probe_.size());
  dynamics_.derivative(probe_, t, slope);
  return slope;
}

std::optional<Jumps::Flip> Jumps::ahead(const ode::Vector& u, double t, double reach) {
  slope_.resize(u.size());
  dynamics_.derivative(u, t, slope_);
  const Path tangent = [&](double share) {
    probe_ = u + share * reach * slope_;
    return t + share * reach;
  };
  return search(tangent, 0, 1, 1, 1e-3, 1e-9);
}

std::optional<std::size_t> Jumps::sticking(const ode::Vector& u, double t, double reach) {
  const std::optional<Flip> flip = ahead(u, t, reach / 2);
  if (!flip) return std::nullopt;
  const std::size_t i = flip->which;
  const double start = first_[i];

  // Go on from a little past the switch, with the slope that is found there.
  const double past = 1.01 * flip->after * reach / 2;
  probe_ = u + past * slope_;
  dynamics_.derivative(probe_, t + past, slope_);
  switches_.read(probe_, t + past, first_);
  probe_ = probe_ + 0.4 * reach * slope_;
  switches_.read(probe_, t + past + 0.4 * reach, values_);
  const bool turns_back = first_[i] > start ? values_[i] < first_[i] : values_[i] > first_[i];
  return turns_back ? std::optional(i) : std::nullopt;
}

std::optional<Jumps::Flip> Jumps::missed_jump(const Curve& step, int samples, double felt) {
  constexpr int most_examined = 8;
  const Path path = along(step);
  std::optional<Flip> last;
  ode::Vector last_jump;
  double from = 0;
  for (int examined = 0; examined < most_examined && from < 1; ++examined) {
    const std::optional<Flip> flip = search(path, from, 1, samples, 0, 1e-9);
    if (!flip) break;
    from = std::min(1.0, flip->after + 1e-9);
    ode::Vector jump = slope_at(path, from);
    const ode::Vector slope_before = slope_at(path, flip->before);
    jump = jump - slope_before;
    // Across so short a gap, a smooth f changes by far less than a millionth.
    if (!(ode::max_norm(jump) > 1e-6 * ode::max_norm(slope_before))) continue;
    if (ode::max_norm(jump) * step.h * (1 - from) > felt && flip->before > 0) return flip;
    if (last) last_jump = last_jump + jump;
    if (last && ode::max_norm(last_jump) < ode::max_norm(jump) / 2) return last;
    last = flip;
    last_jump = jump;
  }
  return std::nullopt;
}

std::optional<double> Jumps::missed_pulse(const Curve& step, int samples, const ode::Tolerance& tolerance,
                                          bool time_only) {
  const Path held = [&](double share) {
    probe_ = step.u0;
    return step.t + share * step.h;
  };
  const Path path = time_only ? held : along(step);
  // What the step saw is a parabola through its ends and one of Dormand-Prince's stages.
  constexpr double c = 0.3;
  const ode::Vector start = slope_at(path, 0);
  const ode::Vector stage = slope_at(path, c);
  const ode::Vector end = slope_at(path, 1);
  for (int k = 0; k < samples; ++k) {
    const double s = (k + 0.5) / samples;
    const ode::Vector slope = slope_at(path, s);
    for (std::size_t i = 0; i < slope.size(); ++i) {
      const double to_stage = stage[i] - start[i];
      const double to_end = end[i] - start[i];
      const double expected =
          start[i] + to_stage * s * (1 - s) / (c * (1 - c)) + to_end * s * (s - c) / (1 - c);
      const double surprise = std::abs(slope[i] - expected);
      const double allowed = tolerance.absolute + tolerance.relative * std::abs(step.u0[i]);
      if (surprise > 2 * std::max(std::abs(to_stage), std::abs(to_end)) &&
          surprise * step.h / samples > 100 * allowed)
        return s;
    }
  }
  return std::nullopt;
}

}  // namespace phasebox::sim
