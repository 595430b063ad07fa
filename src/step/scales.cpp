#include "step/scales.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "physics/dynamics.hpp"
#include "scene/size.hpp"
#include "step/lane_state.hpp"
#include "step/tolerances.hpp"

namespace phasebox::step {
namespace {

using ode::max_norm;

/// The search for a time scale takes up to a hundred evaluations of the forces, which a larger scene is
/// spared.
constexpr std::size_t most_particles_probed = 500;

/// The lower median of the values above zero, so that of a particle and a far-away one the first counts.
double typical(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !(value > 0) || !std::isfinite(value); });
  if (values.empty()) return 0;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// The scene's equation near its start.
class Onset {
 public:
  explicit Onset(const physics::Model& model)
      : model_(model), start_(starting_state(model)), dynamics_(model, start_.inactive, start_.support) {
    dynamics_.set_variables(start_.variables);
    dynamics_.evaluate(start_.u, start_.t, slope_);
  }

  ode::Parts<ode::ConstSpan> slope() const { return split(slope_.du, model_.layout()); }

  ode::Vector after(double t) const {
    ode::Vector u;
    u = start_.u + t * slope_.du;
    for (std::size_t i = 0; i < slope().v.size(); ++i) u[i] += t * t / 2 * slope().v[i];
    return u;
  }

  /// About the first time at which the forces have changed enough to matter; none if they never do.
  std::optional<double> turning_time(double guess) {
    constexpr int most_strides = 45;  // Of a factor of 4 each, which reaches 1e27 times the guess.
    const bool too_late = has_turned(guess);
    double t = guess;
    for (int i = 0; i < most_strides; ++i) {
      const double next = too_late ? t / 4 : t * 4;
      if (has_turned(next) != too_late) {
        if (is_rounding(std::max(t, next))) break;
        return std::sqrt(t * next) * (has_turned(std::sqrt(t * next)) ? 1 : 2);
      }
      t = next;
    }
    return std::nullopt;
  }

  /// The particle whose path bends most by time t: the planet rather than its sun, and not one that just
  /// drifts.
  std::optional<std::size_t> liveliest(double t) {
    has_turned(t);
    const ode::Layout& layout = model_.layout();
    std::optional<std::size_t> found;
    double most = 0;
    for (std::size_t i = 0; i < layout.points(); ++i) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double bend = std::abs(later_.du[layout.node(i).highest(axis)]);
        if (bend <= most || !std::isfinite(bend)) continue;
        most = bend;
        found = i;
      }
    }
    return found;
  }

 private:
  /// A body on relaxed springs that falls or drifts feels no change, until it is so far out that they are
  /// stretched by rounding alone.
  bool is_rounding(double t) {
    has_turned(t);
    ode::Vector shaken = after(t);
    for (std::size_t i = 0; i < shaken.size(); ++i)
      shaken[i] *= 1 + 1e3 * tolerances::epsilon * std::sin(static_cast<double>(i * i + 1));
    physics::Slope slope;
    dynamics_.evaluate(shaken, start_.t + t, slope);
    slope.du = slope.du - slope_.du - later_.du;
    const auto highest = [&](const ode::Vector& du) {
      return max_norm(ode::ConstSpan(du).subspan(this->slope().x.size()));
    };
    return highest(slope.du) > highest(later_.du);
  }

  /// Leaves the change of the slope in later_.
  bool has_turned(double t) {
    dynamics_.evaluate(after(t), start_.t + t, later_);
    later_.du = later_.du - slope_.du;
    const auto change = split(std::as_const(later_.du), model_.layout());
    const double a = std::max(max_norm(slope().v), max_norm(slope().x) / t);
    const double rate = max_norm(slope().y);
    return (a > 0 && !(max_norm(change.v) < a / 2)) || (rate > 0 && !(max_norm(change.y) < rate / 2));
  }

  const physics::Model& model_;
  LaneState start_;
  physics::Dynamics dynamics_;
  physics::Slope slope_, later_;
};

double spring_length(const physics::Model& model) {
  if (model.patches().empty()) return 0;
  const physics::Patch& patch = model.patches().front();
  const auto x = model.positions(model.start());
  std::vector<double> lengths = patch.rest_lengths;
  for (const physics::Spring& spring : patch.loose)
    lengths.push_back(glm::distance(x[spring.from], x[spring.to]));
  for (const physics::AnchoredSpring& spring : patch.anchored)
    lengths.push_back(glm::distance(x[spring.from], spring.anchor));
  return typical(std::move(lengths));
}

/// The typical size of the particles' positions in `u`, or of their velocities. With no particles, that of
/// the largest variable.
double typical_size(const physics::Model& model, const ode::Vector& u, bool velocity) {
  if (model.size() == 0) {
    const auto [x, v, y] = split(u, model.layout());
    return velocity ? max_norm(v) : std::max(max_norm(x), max_norm(y));
  }
  std::vector<double> sizes;
  for (std::size_t i = 0; i < model.size(); i += 1 + model.size() / most_particles_probed) {
    if (!model.fixed(i))
      sizes.push_back(glm::length(velocity ? model.velocity(u, i) : model.positions(u)[i]));
  }
  return typical(std::move(sizes));
}

}  // namespace

ode::Vector forecast(const physics::Model& model, double t) { return Onset(model).after(t); }

Scales scales_of(const physics::Model& model) {
  const double dt =
      model.scene().lanes.empty() ? model.scene().simulation.dt : model.scene().lanes.front().dt;
  const std::optional<double> room = scene::room_of(model.scene());
  const double built = std::max(spring_length(model), room.value_or(0));
  // With nothing else to go by, the author's step is taken to be a hundredth of the motion.
  Scales scales{.time = 100 * dt, .offset = typical_size(model, model.start(), false)};
  double travel = 0;
  double speed = typical_size(model, model.start(), true);
  if (model.size() <= most_particles_probed) {
    Onset onset(model);
    double time = onset.turning_time(dt).value_or(HUGE_VAL);
    if (room)
      time =
          std::min({time, *room / max_norm(onset.slope().x), std::sqrt(*room / max_norm(onset.slope().v))});
    if (time > 0 && std::isfinite(time)) scales.time = time;
    ode::Vector change = onset.after(scales.time);
    change = change - model.start();
    if (const auto i = onset.liveliest(scales.time)) {
      scales.offset = glm::length(model.positions(model.start())[*i]);
      travel = glm::length(model.positions(change)[*i]);
      speed =
          std::max(glm::length(model.velocity(model.start(), *i)), glm::length(model.velocity(change, *i)));
    } else {
      travel = typical_size(model, change, false);
      speed = std::max(speed, typical_size(model, change, true));
    }
  }
  scales.moves = travel > 0;
  const double length = room ? built : std::max(built, travel);
  scales.length = length > 0 ? length : scales.offset > 0 ? scales.offset : 1;
  scales.speed = speed > 0 && std::isfinite(speed) ? speed : scales.length / scales.time;
  return scales;
}

}  // namespace phasebox::step
