#include "step/held_system.hpp"

#include <algorithm>

#include "step/tolerances.hpp"

namespace phasebox::step {
namespace {

/// Holds that lean on each other, as a stack of blocks does, share the load out by sweeps.
constexpr int most_sweeps = 500;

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

/// Sets free_, and each switch's direction: f above it less f below.
void HeldSystem::find_jumps(const ode::Vector& u, double t) {
  const std::span<const Hold> holds = state_.holds;
  const bool linked = dynamics_.constraints() != nullptr || !state_.support.empty();
  set_sides(holds, 1);
  dynamics_.evaluate(u, t, free_);
  for (std::size_t first = 0, last = 1; first < holds.size(); first = last++) {
    if (!holds[first].is_switch) continue;
    // Particles that each feel only their own switch can all be tried at once.
    const bool apart = dynamics_.typed().switches()[holds[first].which].per_particle && !linked;
    while (apart && last < holds.size() && holds[last].is_switch && holds[last].which == holds[first].which)
      ++last;
    set_sides(holds.subspan(first, last - first), -1);
    dynamics_.evaluate(u, t, other_);
    set_sides(holds.subspan(first, last - first), 1);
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

double HeldSystem::response_to(const Hold& hold, const Push& push, const ode::Vector& u, double t) {
  scratch_.resize(u.size());
  for (const auto& [i, change] : push.direction) scratch_[i] = change;
  const double rate =
      push.surface->rate<double>(physics::Heading(u, scratch_, t, state_.variables, 0), hold.row);
  for (const auto& [i, change] : push.direction) scratch_[i] = 0;
  return rate;
}

/// Lets the motion go on freely for a moment, and sees how much of that the rules and the `do` take back.
void HeldSystem::probe_do(const Hold& hold, const ode::Vector& u, double t, Push& push) {
  const double moment = tolerances::probe * dt_;
  here_.reset(u, state_.variables);
  ahead_.reset(u, state_.variables).u = u + moment * free_.du;
  for (const auto& [effect, time] : {std::pair(&here_, t), {&ahead_, t + moment}}) {
    script_.run_rules(*effect, time, 0);
    script_.run_caution(hold.which, *effect, time, 0);
  }
  // Only forces may push on what has a velocity.
  for (std::size_t i = layout().second_order.size(); i < u.size(); ++i) {
    const double change = (ahead_.u[i] - (u[i] + moment * free_.du[i])) - (here_.u[i] - u[i]);
    if (change != 0) push.direction.emplace_back(i, change);
  }
  const double response = response_to(hold, push, u, t);
  scratch_ = u + moment * free_.du;
  const double pressed =
      push.surface->value<double>(physics::Heading(scratch_, {}, t + moment, state_.variables)) -
      push.surface->value<double>(physics::Heading(u, {}, t, state_.variables));
  std::ranges::fill(scratch_, 0.0);
  push.resists = -response / pressed > 0.99 && std::isfinite(response / pressed);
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
    pushes_[k].load = holds[k].is_switch && holds[k].side > 0 ? 1 : 0;
  }
  find_jumps(u, t);
  for (std::size_t k = 0; k < holds.size(); ++k) {
    Push& push = pushes_[k];
    if (!holds[k].is_switch) probe_do(holds[k], u, t, push);
    if (holds[k].is_switch) push.resists = (push.response = response_to(holds[k], push, u, t)) < 0;
  }

  held_ = free_.du;
  const physics::Heading heading(u, held_, t, state_.variables);
  for (int sweep = 0; sweep < (holds.size() == 1 ? 1 : most_sweeps); ++sweep) {
    bool changed = false;
    for (std::size_t k = 0; k < holds.size(); ++k) {
      Push& push = pushes_[k];
      const double rate = push.surface->rate<double>(heading, holds[k].row);
      if (!push.resists && !(bounded && holds[k].is_switch)) {
        push.load = holds[k].is_switch ? -1 : -std::abs(rate);
        continue;
      }
      double load = push.resists ? push.load - rate / push.response
                    : rate == 0  ? push.load
                    : rate > 0   ? 1
                                 : 0;
      if (bounded) load = std::clamp(load, 0.0, holds[k].is_switch ? 1 : HUGE_VAL);
      const double more = load - std::exchange(push.load, load);
      for (const auto& [i, change] : push.direction) held_[i] += more * change;
      changed = changed || std::abs(more) > tolerances::roundings * tolerances::epsilon *
                                                (holds[k].is_switch ? 1 : std::abs(load));
    }
    if (!changed) break;
  }
  return pushes_;
}

bool HeldSystem::project(ode::Vector& u, double t) {
  balance(u, t);
  bool moved = false;
  for (std::size_t k = 0; k < pushes_.size(); ++k) {
    const Hold& hold = state_.holds[k];
    const Push& push = pushes_[k];
    const double value = push.surface->value<double>(physics::Heading(u, {}, t, state_.variables), hold.row);
    const double excess = hold.by_rate ? value : value - hold.edge;
    if (!push.resists || excess == 0) continue;
    for (const auto& [i, change] : push.direction) u[i] -= excess * (change / push.response);
    moved = true;
  }
  return moved;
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
