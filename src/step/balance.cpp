#include "step/balance.hpp"

#include <algorithm>
#include <map>

#include "ode/linear/least_squares.hpp"

namespace phasebox::step {
namespace {

/// Holds that lean on each other, as a stack of blocks does, share the load out by sweeps. Those are slow
/// where a heavy block lies on a light one, so after every few, up to so many loads are solved for together.
constexpr int most_sweeps = 500;
constexpr int few_sweeps = 4;
constexpr std::size_t most_solved = 100;

}  // namespace

/// Visits the parts of a switch's vector, or else the switch alone. False if some are not held.
template <class Visit>
bool Balance::each_part(const Push& push, const Visit& visit) {
  const physics::TypedSlopes::Switch& own = dynamics_.typed().switches()[push.hold->which];
  for (std::uint32_t k = 0; k < own.parts; ++k) {
    const Hold* const part = find_hold(state_.holds, push.hold->which - own.part + k, push.hold->row);
    if (part == nullptr) return false;
    visit((&push)[part - push.hold]);
  }
  return true;
}

std::span<const Balance::Push> Balance::at(const ode::Vector& u, double t, bool bounded) {
  u_ = &u;
  t_ = t;
  pushes_.resize(state_.holds.size());
  for (const Hold* hold = state_.holds.data(); Push& push : pushes_) {
    push.surface = hold->by_rate ? value_of(*hold).derivative() : &value_of(*hold);
    push.direction.clear();
    push.negligible = 0;
    push.leader = &push;
    push.load = hold->is_switch && hold->side > 0 ? 1 : 0;
    push.hold = hold++;
  }
  find_jumps();
  for (Push& push : pushes_) {
    push.response = response_of(*push.surface, push.hold->row, push);
    push.resists = push.response < 0 && !is_grazed(push);
  }
  held = free.du;
  for (Push& push : pushes_) {
    if (!is_part(push)) continue;
    each_part(push, [&](const Push& part) {
      push.negligible = std::max(push.negligible, -tolerances::hop * part.leader->response);
    });
    push.resists = -push.response > push.negligible;
  }
  // Where the loads are not all determined, as where a rod takes up a part, the least push counts.
  const auto start_from_no_push = [&] {
    for (Push& push : pushes_) {
      if ((push.resists && push.hold->is_switch) || is_part(push)) set_load(push, 0.5);
    }
  };
  start_from_no_push();
  bool solved = is_linked() && pushes_.size() > 1 && solve_together(bounded);
  for (int k = 1; k <= most_sweeps; ++k) {
    const double settled = solved ? tolerances::hop : tolerances::roundings * tolerances::epsilon;
    if (!(sweep(bounded) > settled) || pushes_.size() == 1) break;
    if (k == few_sweeps && pushes_.size() <= most_solved) start_from_no_push();
    solved = k % few_sweeps == 0 && solve_together(bounded);
  }
  set_margins();
  return pushes_;
}

physics::Quantity& Balance::value_of(const Hold& hold) {
  return hold.is_switch ? dynamics_.typed().switches()[hold.which].value : script_.caution(hold.which).value;
}

double Balance::moment_for(const ode::Vector& du, double t) const {
  constexpr double share = 1e-5;
  double moment = std::max(tolerances::probe * dt_, share * (t - dynamics_.model().scene().start));
  for (std::size_t i = 0; i < du.size(); ++i) {
    if (state_.sizes[i] > 0) moment = std::fmin(moment, share * state_.sizes[i] / std::abs(du[i]));
  }
  return (t + std::max(moment, tolerances::due_within(tolerances::instant(t, 0), dt_))) - t;
}

void Balance::set_sides(std::span<const Hold> holds, double sense) {
  for (const Hold& hold : holds) {
    if (hold.is_switch)
      dynamics_.typed().side(hold.which, hold.row) = hold.edge + sense * hold.side * expr::Switch::tried;
  }
}

void Balance::set_load(Push& push, double load) {
  const double more = load - std::exchange(push.load, load);
  for (const auto& [i, change] : push.direction) {
    held[i] += more * change;
    // What is left of a rate that has been cancelled would carry a stage out of the equation's domain.
    if (std::abs(held[i]) < 4 * tolerances::epsilon * std::abs(more * change)) held[i] = 0;
  }
}

double Balance::response_of(physics::Quantity& surface, std::uint32_t row, const Push& to) {
  if (to.direction.empty()) return 0;
  zeros_.resize(u_->size());
  for (const auto& [i, change] : to.direction) zeros_[i] = change;
  const double rate = surface.rate<double>(along(zeros_, 0), row);
  for (const auto& [i, change] : to.direction) zeros_[i] = 0;
  return rate;
}

/// Sets `free`, and each switch's direction: f above it less f below.
void Balance::find_jumps() {
  const std::span<const Hold> holds = state_.holds;
  set_sides(holds, 1);
  dynamics_.evaluate(*u_, t_, free);
  for (std::size_t first = 0, last = 1; first < holds.size(); first = last++) {
    const Hold& hold = holds[first];
    if (!hold.is_switch || pushes_[first].leader != &pushes_[first]) continue;
    // Particles that each feel only their own switch can all be tried at once.
    const auto is_apart = [&](const Hold& other) {
      return other.is_switch && other.which == hold.which && other.twins == 0 && !is_linked() &&
             dynamics_.typed().switches()[hold.which].per_particle;
    };
    const bool apart = is_apart(hold);
    while (apart && last < holds.size() && is_apart(holds[last])) ++last;
    tried_.assign(&hold, &hold + (last - first));
    for (std::size_t k = last; hold.twins != 0 && k < holds.size(); ++k) {
      if (holds[k].twins != hold.twins) continue;
      tried_.push_back(holds[k]);
      pushes_[k].leader = &pushes_[first];
    }
    set_sides(tried_, -1);
    dynamics_.evaluate(*u_, t_, other_);
    set_sides(tried_, 1);
    for (std::size_t k = first; k < last; ++k) {
      for (std::size_t j = 0; j < (apart ? 3 : u_->size()); ++j) {
        const std::size_t i = apart ? dynamics_.layout().node(holds[k].row).highest(j) : j;
        const double jump = holds[k].side * (free.du[i] - other_.du[i]);
        if (jump != 0) pushes_[k].direction.emplace_back(i, jump);
      }
    }
  }
  set_sides(holds, 0);
}

/// True if a switch's push runs so nearly along its surface that it acts only through the surface's rate, as
/// it does at the goal of a bang-bang control.
bool Balance::is_grazed(const Push& push) {
  const Hold& hold = *push.hold;
  if (hold.by_rate || is_part(push)) return false;
  physics::Quantity* const rate = push.surface->derivative();
  if (rate == nullptr) return false;
  const double height =
      sizes_.least_bounce * sizes_.rounding(*push.surface, hold.row, along({}, 1), hold.edge);
  return push.response * push.response < height * std::abs(response_of(*rate, hold.row, push));
}

/// Lets the motion go on for a moment, as the other holds leave it, and sees how much of that the rules and
/// the `do` take back.
void Balance::probe_do(Push& push, double rate) {
  const ode::Vector& u = *u_;
  const double moment = moment_for(held, t_);
  moved_ = u + moment * held;
  here_.reset(u, state_.variables);
  ahead_.reset(moved_, state_.variables);
  for (const auto& [effect, time] : {std::pair(&here_, t_), {&ahead_, t_ + moment}}) {
    script_.run_rules(*effect, time, 0);
    script_.run_caution(push.hold->which, *effect, time, 0);
  }
  push.direction.clear();
  // Only forces may push on what has a velocity.
  for (std::size_t i = dynamics_.layout().second_order.size(); i < u.size(); ++i) {
    const double change = (ahead_.u[i] - moved_[i]) - (here_.u[i] - u[i]);
    const double noise =
        tolerances::hop * std::abs(moment * held[i]) + 4 * tolerances::epsilon * std::abs(u[i]);
    if (std::abs(change) > noise) push.direction.emplace_back(i, change);
  }
  double response = response_of(*push.surface, 0, push);
  const double sunk =
      push.surface->value<double>(physics::Heading(moved_, {}, t_ + moment, state_.variables)) -
      push.surface->value<double>(along({}, 1));
  // The rate misses a pressure that is just passing zero, and the difference is spoilt by a jump just ahead.
  const auto takes_back = [&](double by) { return -response / by > 0.99 && std::isfinite(response / by); };
  push.resists = takes_back(sunk) || takes_back(moment * rate);
  if (physics::Constraints* const rods = dynamics_.constraints(); rods != nullptr && push.resists) {
    // They pass the push on.
    std::ranges::fill(moved_, 0.0);
    for (const auto& [i, change] : std::exchange(push.direction, {})) moved_[i] = change;
    rods->project_velocities(dynamics_.model().positions(u), dynamics_.model().velocities(moved_));
    for (std::size_t i = 0; i < u.size(); ++i) {
      if (moved_[i] != 0) push.direction.emplace_back(i, moved_[i]);
    }
    const double unlinked = std::exchange(response, response_of(*push.surface, 0, push));
    push.resists = response / unlinked > tolerances::hop;
  }
  // Scaled so that the load is the pressure.
  push.response = -push.hold->side;
  for (auto& [i, change] : push.direction) change *= push.resists ? push.response / response : 0;
}

/// Gives each hold in turn the load that stops its own surface. Returns the largest relative change.
double Balance::sweep(bool bounded) {
  double largest = 0;
  for (Push& push : pushes_) {
    if (push.leader != &push) continue;
    const bool is_switch = push.hold->is_switch;
    const double rate = rate_of(push);
    if (!is_switch && !push.resists) probe_do(push, rate);
    push.wanted = push.resists ? push.load - rate / push.response : is_switch ? -1 : -std::abs(rate);
    if (!push.resists && std::abs(rate) < push.negligible) {
      push.wanted = push.load;
      continue;
    }
    double load = push.resists ? push.wanted : push.load;
    if (bounded && !push.resists && is_switch && rate != 0) load = rate > 0 ? 1 : 0;
    if (bounded) load = std::clamp(load, 0.0, push.hold->most_load());
    largest = std::fmax(largest, std::abs(load - push.load) / (is_switch ? 1 : std::abs(load)));
    set_load(push, load);
  }
  return largest;
}

/// Stops all the surfaces whose loads are free to move. False if it could not go the whole way.
bool Balance::solve_together(bool bounded) {
  std::vector<Push*> solved;
  for (Push& push : pushes_) {
    if (push.resists && (!bounded || (push.load > 0 && push.load < push.hold->most_load())))
      solved.push_back(&push);
  }
  if (solved.empty() || solved.size() > most_solved) return false;
  std::vector<double> responses, changes;
  for (const Push* push : solved) {
    changes.push_back(-rate_of(*push) / push->response);
    for (const Push* other : solved)
      responses.push_back(response_of(*other->surface, other->hold->row, *push) / other->response);
  }
  ode::solve_least_squares(responses, changes);
  double share = 1;
  for (std::size_t k = 0; bounded && k < solved.size(); ++k) {
    const double bound = changes[k] < 0 ? 0 : solved[k]->hold->most_load();
    share = std::fmin(share, std::abs((bound - solved[k]->load) / changes[k]));
  }
  for (std::size_t k = 0; k < solved.size(); ++k) set_load(*solved[k], solved[k]->load + share * changes[k]);
  return share == 1;
}

/// A switch's loads must lie in the ball that has their range for its diameter.
void Balance::set_margins() {
  for (Push& push : pushes_) {
    const Hold& hold = *push.hold;
    push.load = hold.side == push.leader->hold->side ? push.leader->load : 1 - push.leader->load;
    push.margin = push.wanted;
    if (!hold.is_switch) continue;
    push.margin = 0.25;
    const auto take_off = [&](const Push& part) {
      push.margin += part.leader->wanted * (1 - part.leader->wanted) - 0.25;
    };
    if (!each_part(push, take_off)) push.margin = -1;
  }
}

void Balance::project(ode::Vector& u, double t) {
  at(u, t);
  bool moved = true;
  for (int k = 0; std::exchange(moved, false) && k < (pushes_.size() == 1 ? 1 : most_sweeps); ++k) {
    for (const Push& push : pushes_) {
      const Hold& hold = *push.hold;
      const double excess =
          push.surface->value<double>(along({}, 1), hold.row) - (hold.by_rate ? 0 : hold.edge);
      if (!push.resists || excess == 0) continue;
      for (const auto& [i, change] : push.direction) {
        const double shift = excess * (change / push.response);
        moved = moved || std::abs(shift) > tolerances::epsilon * std::max(std::abs(u[i]), state_.sizes[i]);
        u[i] -= shift;
      }
    }
  }
}

/// Two surfaces are one if they lean alike, as their rates along three arbitrary directions show.
void Balance::find_twins(std::vector<Hold>& holds) {
  using Rates = std::array<double, 3>;
  std::array<ode::Vector, 3> ways;
  for (std::size_t i = 0; i < 3 * state_.u.size(); ++i) {
    const double size = state_.sizes[i / 3];
    ways[i % 3].resize(state_.u.size());
    ways[i % 3][i / 3] = (2 + std::sin(static_cast<double>(i * i + 1))) * (size > 0 ? size : 1);
  }
  std::multimap<double, std::pair<Hold*, Rates>> by_lean;
  for (Hold& hold : holds) {
    if (!hold.is_switch) continue;
    hold.twins = 0;
    Rates rates{};
    for (std::size_t k = 0; k < 3; ++k) {
      const physics::Heading way(state_.u, ways[k], state_.t, state_.variables, k == 0 ? 0 : dt_);
      rates[k] = value_of(hold).rate<double>(way, hold.row);
    }
    const double lean = rates[1] / rates[0];
    if (!std::isfinite(lean)) continue;
    const double margin = tolerances::hop * std::abs(lean);
    const auto last = by_lean.upper_bound(lean + margin);
    const auto twin = std::find_if(by_lean.lower_bound(lean - margin), last, [&](const auto& other) {
      return std::abs(other.second.second[2] / other.second.second[0] * rates[0] / rates[2] - 1) <
             tolerances::hop;
    });
    if (twin == last) {
      by_lean.emplace(lean, std::pair(&hold, rates));
      continue;
    }
    const auto& [first, first_rates] = twin->second;
    hold.twins = first->twins = static_cast<std::uint32_t>(first - holds.data() + 1);
    hold.side = rates[0] * first_rates[0] > 0 ? first->side : -first->side;
  }
}

}  // namespace phasebox::step
