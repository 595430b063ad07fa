// A force along a vector's direction jumps only at the point where that vector vanishes: where a puck comes
// to rest, or a pursuer catches up. No sign changes there, so steps close in on it. Then all of the vector's
// parts are held, if the force is strong enough.

#include "step/present.hpp"

namespace phasebox::step {
namespace {

/// The switches of one vector.
struct Parts {
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t row;
};

class PointEvents final : public EventSource {
 public:
  PointEvents(Present& present, std::vector<Parts> all)
      : EventSource(present), typed_(now.dynamics.typed()), all_(std::move(all)) {}

  /// Near the point the direction swings round ever faster. An explicit step that lets the force carry a
  /// stage past it can tremble there for ever, with no error to show for it.
  double next_stop(double end) override {
    if (!typed_.holding()) return end;
    if (!now.method.implicit) find_pulls();
    each_loose([&](const Parts& parts) {
      const Vector near = measure(parts, now.slope().du, 1);
      const double pull = now.method.implicit ? 0 : measure(parts, pulls_.du, 0).speed;
      const bool is_there = near.length <= near.radius;
      const double closing = near.opening < 0 || is_there ? near.speed : 0;
      const double time = (is_there ? way_out * near.radius : near.length) / std::max(pull, closing);
      if (!now.reached(now.state.t + time / 2))
        end = std::min(end, now.state.t + tolerances::approach * time);
    });
    return end;
  }

  /// Those that are nearly there go along with one that has arrived, as bugs that chase each other do.
  void settle() override {
    std::vector<Hold> offered;
    bool has_arrived = false;
    each_loose([&](const Parts& parts) {
      const Vector near = measure(parts, now.slope().du, 1);
      has_arrived = has_arrived || near.length <= near.radius;
      for (std::uint32_t k = 0; k < parts.count && near.length <= way_out / 2 * near.radius; ++k)
        offered.push_back({true, parts.first + k, parts.row, 0, 1});
    });
    if (!has_arrived) return;
    std::ranges::sort(offered, {}, &Hold::key);
    std::vector<Hold>& holds = now.state.holds;
    const std::size_t before = holds.size();
    add_holds(holds, offered);
    now.balance.find_twins(holds);
    std::vector<Hold> kept;
    for (const Balance::Push& push : now.balance.at(now.state.u, now.state.t, true)) {
      const Hold& hold = *push.hold;
      if (push.margin >= 0 || find_hold(offered, hold.which, hold.row) == nullptr || !hold.is_switch) {
        kept.push_back(hold);
      } else {
        typed_.side(hold.which, hold.row) = expr::Switch::loose;
      }
    }
    holds = std::move(kept);
    if (holds.size() > before)
      now.jump({Cause::arrival}, [&] { now.balance.project(now.state.u, now.state.t); });
  }

 private:
  /// A vector that has arrived and is not held leaves with one step of this many radii.
  static constexpr double way_out = 10;

  struct Vector {
    double length = 0;
    double speed = 0;    ///< The length of its rate.
    double opening = 0;  ///< The rate of its length, times that length.
    double radius = 0;   ///< Of the point, for all that rounding lets one tell.
  };

  template <class Visit>
  void each_loose(const Visit& visit) {
    for (const Parts& parts : all_) {
      if (typed_.holding() && find_hold(now.state.holds, parts.first, parts.row) == nullptr) visit(parts);
    }
  }

  /// The share of f that goes by the directions.
  void find_pulls() {
    const auto set_sides = [&](double side) {
      each_loose([&](const Parts& parts) {
        for (std::uint32_t k = 0; k < parts.count; ++k) typed_.side(parts.first + k, parts.row) = side;
      });
    };
    set_sides(0);
    now.system.evaluate(now.state.u, now.state.t, pulls_);
    set_sides(expr::Switch::loose);
    pulls_.du = now.slope().du - pulls_.du;
  }

  Vector measure(const Parts& parts, const ode::Vector& slope, double pace) {
    const physics::Heading heading(now.state.u, slope, now.state.t, now.state.variables, pace);
    Vector vector;
    for (std::uint32_t k = 0; k < parts.count; ++k) {
      physics::Quantity& part = typed_.switches()[parts.first + k].value;
      const double value = part.value<double>(heading, parts.row);
      const double rate = part.rate<double>(heading, parts.row);
      vector.length = std::hypot(vector.length, value);
      vector.speed = std::hypot(vector.speed, rate);
      vector.opening += value * rate;
      vector.radius += now.sizes.least_bounce * now.sizes.rounding(part, parts.row, heading);
    }
    vector.radius = std::max(vector.radius, vector.speed * tolerances::instant(now.state.t, 0));
    return vector;
  }

  physics::TypedSlopes& typed_;
  std::vector<Parts> all_;
  physics::Slope pulls_;
};

}  // namespace

std::unique_ptr<EventSource> point_events(Present& now) {
  const auto& switches = now.dynamics.typed().switches();
  std::vector<Parts> all;
  for (std::uint32_t first = 0; first < switches.size(); first += switches[first].parts) {
    if (switches[first].parts == 1) continue;
    for (const std::uint32_t row : switches[first].rows) all.push_back({first, switches[first].parts, row});
  }
  return all.empty() ? nullptr : std::make_unique<PointEvents>(now, std::move(all));
}

}  // namespace phasebox::step
