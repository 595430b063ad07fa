#include "step/held_system.hpp"

#include <algorithm>
#include <map>

#include "ode/linear/least_squares.hpp"
#include "step/tolerances.hpp"

namespace phasebox::step {
namespace {

/// Holds that lean on each other, as a stack of blocks does, share the load out by sweeps. Those are slow
/// where a heavy block lies on a light one, so after every few, up to so many loads are solved for together.
constexpr int most_sweeps = 500;
constexpr int few_sweeps = 4;
constexpr std::size_t most_solved = 100;

/// The Jacobian is taken by differences, at one evaluation for each unknown. Beyond this many that costs more
/// than Newton's method loses with the free motion's.
constexpr std::size_t most_differenced = 300;

}  // namespace

physics::Quantity& HeldSystem::value_of(const Hold& hold) {
  return hold.is_switch ? dynamics_.typed().switches()[hold.which].value : script_.caution(hold.which).value;
}

/// To the side that they came from, times `sense`.
void HeldSystem::set_sides(std::span<const Hold> holds, double sense) {
  for (const Hold& hold : holds) {
    if (hold.is_switch) dynamics_.typed().side(hold.which, hold.row) = hold.edge + sense * hold.side / 2;
  }
}

/// Two surfaces are one if they lean alike, as two arbitrary directions show.
void HeldSystem::find_twins(std::vector<Hold>& holds) {
  std::array<ode::Vector, 2> ways;
  for (std::size_t i = 0; i < 2 * state_.u.size(); ++i) {
    ways[i % 2].resize(state_.u.size());
    ways[i % 2][i / 2] =
        (2 + std::sin(static_cast<double>(i * i + 1))) * (state_.sizes[i / 2] > 0 ? state_.sizes[i / 2] : 1);
  }
  std::map<double, std::pair<Hold*, double>> leaning;
  for (Hold& hold : holds) {
    if (!hold.is_switch) continue;
    const auto along = [&](const ode::Vector& way, double pace) {
      return value_of(hold).rate<double>(physics::Heading(state_.u, way, state_.t, state_.variables, pace),
                                         hold.row);
    };
    hold.twins = 0;
    const double slope = along(ways[0], 0);
    const double lean = along(ways[1], dt_) / slope;
    if (!std::isfinite(lean)) continue;
    const auto like = leaning.lower_bound(lean - tolerances::hop * std::abs(lean));
    if (like == leaning.end() || like->first > lean + tolerances::hop * std::abs(lean)) {
      leaning[lean] = {&hold, slope};
      continue;
    }
    const auto [first, first_slope] = like->second;
    hold.twins = first->twins = static_cast<std::uint32_t>(first - holds.data() + 1);
    hold.side = slope * first_slope > 0 ? first->side : -first->side;
  }
}

/// Sets free_, and each switch's direction: f above it less f below.
void HeldSystem::find_jumps(const ode::Vector& u, double t) {
  const std::span<const Hold> holds = state_.holds;
  const bool linked = dynamics_.constraints() != nullptr || !state_.support.empty();
  set_sides(holds, 1);
  dynamics_.evaluate(u, t, free_);
  std::vector<Hold> tried;
  for (std::size_t first = 0, last = 1; first < holds.size(); first = last++) {
    const Hold& hold = holds[first];
    if (!hold.is_switch || pushes_[first].leader != first) continue;
    // Particles that each feel only their own switch can all be tried at once.
    const bool apart = dynamics_.typed().switches()[hold.which].per_particle && !linked && hold.twins == 0;
    while (apart && last < holds.size() && holds[last].is_switch && holds[last].which == hold.which &&
           holds[last].twins == 0)
      ++last;
    tried.assign(&hold, &hold + (last - first));
    for (std::size_t k = last; hold.twins != 0 && k < holds.size(); ++k) {
      if (holds[k].twins != hold.twins) continue;
      tried.push_back(holds[k]);
      pushes_[k].leader = first;
    }
    set_sides(tried, -1);
    dynamics_.evaluate(u, t, other_);
    set_sides(tried, 1);
    for (std::size_t k = first; k < last; ++k) {
      for (std::size_t j = 0; j < (apart ? 3 : u.size()); ++j) {
        const std::size_t i = apart ? layout().node(holds[k].row).highest(j) : j;
        const double jump = holds[k].side * (free_.du[i] - other_.du[i]);
        if (jump != 0) pushes_[k].direction.emplace_back(i, jump);
      }
    }
  }
  set_sides(holds, 0);
}

/// True if the push runs so nearly along a surface that it acts only through the surface's rate, as it does
/// at the goal of a bang-bang control.
bool HeldSystem::is_grazed(std::size_t k, const ode::Vector& u, double t) {
  const Hold& hold = state_.holds[k];
  Push& push = pushes_[k];
  const bool is_part = dynamics_.typed().switches()[hold.which].parts > 1;
  physics::Quantity* const rate = hold.by_rate || is_part ? nullptr : push.surface->derivative();
  if (rate == nullptr) return false;
  const double height =
      tolerances::least_bounce *
      sizes_.rounding(*push.surface, hold.row, physics::Heading(u, {}, t, state_.variables), hold.edge);
  return push.response * push.response < height * std::abs(response_of(*rate, hold.row, push, u, t));
}

double HeldSystem::response_of(physics::Quantity& surface, std::uint32_t row, const Push& push,
                               const ode::Vector& u, double t) {
  scratch_.resize(u.size());
  for (const auto& [i, change] : push.direction) scratch_[i] = change;
  const double rate = surface.rate<double>(physics::Heading(u, scratch_, t, state_.variables, 0), row);
  for (const auto& [i, change] : push.direction) scratch_[i] = 0;
  return rate;
}

/// Lets the motion go on for a moment, as the other holds leave it, and sees how much of that the rules and
/// the `do` take back.
void HeldSystem::probe_do(std::size_t k, const ode::Vector& u, double t, double rate) {
  const Hold& hold = state_.holds[k];
  Push& push = pushes_[k];
  const double moment = tolerances::probe * dt_;
  here_.reset(u, state_.variables);
  ahead_.reset(u, state_.variables).u = u + moment * held_;
  for (const auto& [effect, time] : {std::pair(&here_, t), {&ahead_, t + moment}}) {
    script_.run_rules(*effect, time, 0);
    script_.run_caution(hold.which, *effect, time, 0);
  }
  push.direction.clear();
  // Only forces may push on what has a velocity.
  for (std::size_t i = layout().second_order.size(); i < u.size(); ++i) {
    const double change = (ahead_.u[i] - (u[i] + moment * held_[i])) - (here_.u[i] - u[i]);
    const double noise =
        tolerances::hop * std::abs(moment * held_[i]) + 4 * tolerances::epsilon * std::abs(u[i]);
    if (std::abs(change) > noise) push.direction.emplace_back(i, change);
  }
  const double response = response_of(*push.surface, state_.holds[k].row, push, u, t);
  scratch_ = u + moment * held_;
  const double pressed =
      push.surface->value<double>(physics::Heading(scratch_, {}, t + moment, state_.variables)) -
      push.surface->value<double>(physics::Heading(u, {}, t, state_.variables));
  std::ranges::fill(scratch_, 0.0);
  // The rate misses a pressure that is just passing zero, and the difference is spoilt by a jump just ahead.
  const auto takes_back = [&](double sunk) {
    return -response / sunk > 0.99 && std::isfinite(response / sunk);
  };
  push.resists = takes_back(pressed) || takes_back(moment * rate);
  // Scaled so that the load is the pressure.
  push.response = -hold.side;
  for (auto& [i, change] : push.direction) change *= push.resists ? push.response / response : 0;
}

std::span<const HeldSystem::Push> HeldSystem::balance(const ode::Vector& u, double t, bool bounded) {
  const std::span<const Hold> holds = state_.holds;
  pushes_.resize(holds.size());
  for (std::size_t k = 0; k < holds.size(); ++k) {
    pushes_[k].surface = holds[k].by_rate ? value_of(holds[k]).derivative() : &value_of(holds[k]);
    pushes_[k].direction.clear();
    pushes_[k].leader = k;
    pushes_[k].load = holds[k].is_switch && holds[k].side > 0 ? 1 : 0;
  }
  find_jumps(u, t);
  for (std::size_t k = 0; k < holds.size(); ++k) {
    Push& push = pushes_[k];
    push.resists = holds[k].is_switch &&
                   (push.response = response_of(*push.surface, state_.holds[k].row, push, u, t)) < 0 &&
                   !is_grazed(k, u, t);
  }

  held_ = free_.du;
  bool solved = false;
  for (int k = 1; k <= most_sweeps; ++k) {
    const double change = sweep(u, t, bounded);
    if (holds.size() == 1 ||
        !(change > (solved ? tolerances::hop : tolerances::roundings * tolerances::epsilon)))
      break;
    solved = k % few_sweeps == 0 && solve_together(u, t, bounded);
  }
  set_margins();
  return pushes_;
}

double HeldSystem::rate_of(std::size_t k, const ode::Vector& u, double t) {
  return pushes_[k].surface->rate<double>(physics::Heading(u, held_, t, state_.variables),
                                          state_.holds[k].row);
}

void HeldSystem::set_load(Push& push, double load) {
  const double more = load - std::exchange(push.load, load);
  for (const auto& [i, change] : push.direction) held_[i] += more * change;
}

/// Gives each hold in turn the load that stops its own surface. Returns the largest relative change.
double HeldSystem::sweep(const ode::Vector& u, double t, bool bounded) {
  double largest = 0;
  for (std::size_t k = 0; k < pushes_.size(); ++k) {
    Push& push = pushes_[k];
    const Hold& hold = state_.holds[k];
    if (push.leader != k) continue;
    const double rate = rate_of(k, u, t);
    if (!hold.is_switch && !push.resists) probe_do(k, u, t, rate);
    push.wanted = push.resists ? push.load - rate / push.response : hold.is_switch ? -1 : -std::abs(rate);
    double load = push.resists ? push.wanted : push.load;
    if (bounded && !push.resists && hold.is_switch && rate != 0) load = rate > 0 ? 1 : 0;
    if (bounded) load = std::clamp(load, 0.0, hold.most_load());
    largest = std::fmax(largest, std::abs(load - push.load) / (hold.is_switch ? 1 : std::abs(load)));
    set_load(push, load);
  }
  return largest;
}

/// Stops all the surfaces whose loads are free to move. False if it could not go the whole way.
bool HeldSystem::solve_together(const ode::Vector& u, double t, bool bounded) {
  const std::vector<Hold>& holds = state_.holds;
  std::vector<std::size_t> free;
  for (std::size_t k = 0; k < holds.size(); ++k) {
    const double load = pushes_[k].load;
    if (pushes_[k].resists && (!bounded || (load > 0 && load < holds[k].most_load()))) free.push_back(k);
  }
  if (free.empty() || free.size() > most_solved) return false;
  std::vector<double> responses, changes;
  for (const std::size_t k : free) {
    changes.push_back(-rate_of(k, u, t) / pushes_[k].response);
    for (const std::size_t j : free)
      responses.push_back(response_of(*pushes_[j].surface, holds[j].row, pushes_[k], u, t) /
                          pushes_[j].response);
  }
  ode::solve_least_squares(responses, changes);
  double share = 1;
  for (std::size_t n = 0; bounded && n < free.size(); ++n) {
    const double bound = changes[n] < 0 ? 0 : holds[free[n]].most_load();
    share = std::fmin(share, std::abs((bound - pushes_[free[n]].load) / changes[n]));
  }
  for (std::size_t n = 0; n < free.size(); ++n)
    set_load(pushes_[free[n]], pushes_[free[n]].load + share * changes[n]);
  return share == 1;
}

/// A switch's loads must lie in the ball that has their range for its diameter.
void HeldSystem::set_margins() {
  const std::vector<Hold>& holds = state_.holds;
  for (std::size_t k = 0; k < holds.size(); ++k) {
    const Push& leader = pushes_[pushes_[k].leader];
    const bool alike = holds[k].side == holds[pushes_[k].leader].side;
    pushes_[k].load = alike ? leader.load : 1 - leader.load;
    pushes_[k].wanted = leader.wanted;
  }
  for (std::size_t k = 0; k < holds.size(); ++k) {
    pushes_[k].margin = pushes_[k].wanted;
    if (!holds[k].is_switch) continue;
    const physics::TypedSlopes::Switch& own = dynamics_.typed().switches()[holds[k].which];
    pushes_[k].margin = (1.0 - own.parts) / 4;
    for (std::uint32_t part = 0; part < own.parts; ++part) {
      const Hold* const hold = find_hold(holds, holds[k].which - own.part + part, holds[k].row);
      const double load =
          hold != nullptr ? pushes_[static_cast<std::size_t>(hold - holds.data())].wanted : -1;
      pushes_[k].margin += load * (1 - load);
    }
  }
}

void HeldSystem::project(ode::Vector& u, double t) {
  balance(u, t);
  bool moved = true;
  for (int sweep = 0; std::exchange(moved, false) && sweep < (pushes_.size() == 1 ? 1 : most_sweeps);
       ++sweep) {
    for (std::size_t k = 0; k < pushes_.size(); ++k) {
      const Hold& hold = state_.holds[k];
      const Push& push = pushes_[k];
      const double value =
          push.surface->value<double>(physics::Heading(u, {}, t, state_.variables), hold.row);
      const double excess = hold.by_rate ? value : value - hold.edge;
      if (!push.resists || excess == 0) continue;
      for (const auto& [i, change] : push.direction) {
        const double shift = excess * (change / push.response);
        moved = moved || std::abs(shift) > tolerances::epsilon * std::max(std::abs(u[i]), state_.sizes[i]);
        u[i] -= shift;
      }
    }
  }
}

/// A surface that moves does work, as a belt does.
void HeldSystem::evaluate_held(const ode::Vector& u, double t, physics::Slope& out) {
  balance(u, t);
  out.du = held_;
  out.tally = free_.tally;
  held_ = held_ - free_.du;
  const physics::Model& model = dynamics_.model();
  for (std::size_t i = 0; i < model.layout().second_order.points; ++i)
    out.tally.power +=
        dynamics_.mobility().moving_mass[i] * glm::dot(model.velocity(u, i), model.velocity(held_, i));
  if (!model.scene().energy) return;
  const double moment = tolerances::probe * dt_;
  for (const double sense : {-1.0, 1.0})
    out.tally.power += sense * dynamics_.declared_energy(u_ = u + sense * moment * held_, t) / (2 * moment);
}

void HeldSystem::derivative(const ode::ConstSpan& u, double t, const ode::Span& du) {
  balance(u_ = ode::as_sum(u), t);
  std::ranges::copy(held_, du.begin());
}

void HeldSystem::acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) {
  u_.resize(2 * x.size());
  std::ranges::copy(v, std::ranges::copy(x, u_.begin()).out);
  balance(u_, t);
  std::ranges::copy(ode::ConstSpan(held_).last(a.size()), a.begin());
}

void HeldSystem::acceleration_without_springs(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) {
  acceleration(x, v, t, a);
  set_sides(state_.holds, 1);
  dynamics_.acceleration_without_springs(x, v, t, a);
  set_sides(state_.holds, 0);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += held_[a.size() + i] - free_.du[a.size() + i];
}

void HeldSystem::jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) {
  dynamics_.jacobian_for(ode::Purpose::exact, u, t, out);
  if (u.size() > most_differenced) return;
  const ode::Layout unknowns = layout();
  const std::size_t nodes = unknowns.nodes();
  out.symmetric = false;
  out.clear();
  for (std::size_t k = 0; k < nodes * nodes; ++k)
    out.entries.push_back(
        {static_cast<std::uint32_t>(k / nodes), static_cast<std::uint32_t>(k % nodes), {}, {}});
  balance(u_ = ode::as_sum(u), t);
  const ode::Vector slope = held_;
  for (std::size_t column = 0; column < nodes; ++column) {
    const ode::Node by = unknowns.node(column);
    for (std::size_t part = 0; part < by.width * (by.second_order() ? 2 : 1); ++part) {
      const std::size_t axis = part % by.width;
      const std::size_t i = part < by.width ? by.index(axis) : by.highest(axis);
      const double size = std::max(std::abs(u[i]), state_.sizes[i]);
      u_[i] += std::sqrt(tolerances::epsilon) * (size > 0 ? size : 1);
      balance(u_, t);
      for (std::size_t row = 0; row < nodes; ++row) {
        ode::Jacobian::Entry& entry = out.entries[row * nodes + column];
        for (std::size_t j = 0; j < unknowns.node(row).width; ++j) {
          const std::size_t of = unknowns.node(row).highest(j);
          (part < by.width ? entry.by_x : entry.by_v)[3 * j + axis] =
              (held_[of] - slope[of]) / (u_[i] - u[i]);
        }
      }
      u_[i] = u[i];
    }
  }
  std::erase_if(out.entries, [&](const ode::Jacobian::Entry& entry) {
    const bool is_zero = entry.by_x == ode::Block{} && entry.by_v == ode::Block{};
    return is_zero || out.weights[entry.row] == 0 || out.weights[entry.column] == 0;
  });
}

}  // namespace phasebox::step
