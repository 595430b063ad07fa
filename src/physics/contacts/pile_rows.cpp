// Which contacts a pile has in one step, and what it remembers of them for the next.

#include <hwy/base.h>

#include <algorithm>

#include "physics/contacts/pile_solver.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

/// A gap may close within the step, but an overlap is not asked to open: that would give speed.
double speculative_rate(double parting_speed, double gap_at_end, double h) {
  return std::max(parting_speed, gap_at_end / h);
}

}  // namespace

HWY_FLATTEN void PileSolver::describe_members(const Problem& problem) {
  const Flights& flights = problem.flights;
  members_.resize(model_.size());
  for (std::uint32_t i = 0; i < members_.size(); ++i) {
    const Flights::Leg leg = flights.leg(i);
    const Vec3& from = leg.path.points[0];
    const Vec3& x = leg.path.points[3];
    // What is carried counts as moving evenly through the step, as the pile itself does.
    const bool flies = mobility_.moves(i);
    const Vec3 v = flies ? flights.velocity(leg, 1) : flights.mean_velocity(i, geometry_.slop());
    const Vec3 aim = flies && !flights.status(i).parked ? from + (1 - leg.start) * h_ * v : x;
    members_[i] = {leg.start,
                   from,
                   x,
                   v,
                   aim,
                   flights.pull(i, leg),
                   leg.velocity,
                   leg.start == 0 && !flights.status(i).linked};
  }
}

void PileSolver::list_walls(std::uint32_t particle) {
  const Member& member = members_[particle];
  const std::size_t first = walls_.size();
  // A wall a little further off is met if the pile pushes the particle there.
  if (!geometry_.may_meet_a_wall(particle, member.from, member.aim, model_.radius(particle) / 2)) return;
  geometry_.walls_along(particle, Path::line(member.from, member.aim),
                        model_.radius(particle) / 2 + geometry_.threshold(), [&](std::uint32_t wall) {
                          const Vec3& now = geometry_.wall_pose(wall).position;
                          const Vec3 carried = now - geometry_.wall_pose(wall, member.start).position;
                          Contact& contact = walls_.emplace_back(
                              geometry_.wall_ahead(particle, wall, member.from + carried, member.aim));
                          contact.wall.velocity = geometry_.mean_wall_velocity(wall);
                        });
  if (walls_.size() > first + 1) geometry_.drop_hidden_ends(walls_, first);
}

HWY_FLATTEN void PileSolver::set_pair_row(std::size_t place, std::uint32_t a, std::uint32_t b,
                                          const Flights& flights) {
  const Member& first = members_[a];
  const Member& second = members_[b];
  const double start = std::max(first.start, second.start);
  const auto position = [&](std::uint32_t i) {
    return members_[i].start == start ? members_[i].from : Flights::position(flights.leg(i), start);
  };
  const Vec3 from = position(a) - position(b);
  const Vec3 to = first.aim - second.aim;
  const double reach = model_.radius(a) + model_.radius(b);
  const Vec3 point = meeting_point(from, to - from, reach);
  const double distance = glm::length(point);
  const Vec3 normal = distance > 0 ? point * (1 / distance) : Vec3(-1, 0, 0);
  const Vec3 velocity = first.v - second.v;
  const scene::Contacts& law = model_.scene().contacts;
  rows_[place] = {.particle = a,
                  .other = b,
                  .normal = normal,
                  .rate = speculative_rate(glm::dot(normal, velocity), glm::dot(normal, to) - reach, h_),
                  .friction = law.friction,
                  .slip = law.friction > 0 ? tangential(velocity, normal) : Vec3(0)};
  const double smaller = std::min(model_.radius(a), model_.radius(b));
  const Vec3 drive = !mobility_.moves(b) ? second.v : !mobility_.moves(a) ? -first.v : Vec3(0);
  touches_[place] = {{a, b}, smaller > 0 ? smaller : reach, drive, law.restitution < 1 || law.friction > 0};
  touches_[place].overlap = (reach - distance) / touches_[place].size;
}

void PileSolver::set_wall_row(std::size_t place, const Contact& wall) {
  const Member& member = members_[wall.particle];
  const Vec3 velocity = member.v - wall.wall.velocity;
  Row& row = rows_[place];
  row = wall.at_rate(speculative_rate(glm::dot(wall.normal, velocity), wall.clearance(member.aim), h_));
  row.friction = wall.friction;
  row.slip = tangential(velocity, wall.normal);
  const double radius = model_.radius(wall.particle);
  touches_[place] = {{wall.particle, wall.index, Obstacle::wall},
                     radius > 0 ? radius : 100 * geometry_.threshold(),
                     wall.wall.velocity,
                     wall.loses_energy()};
}

void PileSolver::set_tie_row(std::size_t place, const Contact& tie, ConstPoints v) {
  double rate = tie.parting_speed(v);
  if (tie.obstacle == Obstacle::rope) rate = speculative_rate(rate, tie.gap, h_);
  rows_[place] = tie.at_rate(rate);
  touches_[place] = {{tie.particle, tie.index, tie.obstacle}, HUGE_VAL, tie.drive(v), tie.loses_energy()};
}

/// Returns where each group of rows ends.
HWY_FLATTEN std::span<const std::uint32_t> PileSolver::list_rows(const Problem& problem, ConstPoints v) {
  const auto moving = [&](std::uint32_t a, std::uint32_t b) { return mobility_.moves(a) ? a : b; };
  sets_.reset(model_.size());
  for (const auto& [a, b] : problem.pairs) {
    if (mobility_.moves(a) && mobility_.moves(b) && geometry_.can_collide(a, b)) sets_.join(a, b);
  }
  for (const Contact& tie : problem.ties) {
    if (tie.inverse_mass > 0 && tie.other_inverse_mass > 0) sets_.join(tie.particle, tie.other);
  }
  tallies_.assign(model_.size(), 0);
  for (const std::uint32_t i : problem.flights.listed())
    tallies_[sets_.root(i)] += problem.flights.status(i).crowded ? 1 : 0;
  const auto wanted = [&](std::uint32_t i) { return mobility_.moves(i) && tallies_[sets_.root(i)] > 0; };

  pairs_.clear();
  walls_.clear();
  places_.clear();
  for (const auto& [a, b] : problem.pairs) {
    if (!wanted(moving(a, b)) || !geometry_.can_collide(a, b)) continue;
    pairs_.emplace_back(a, b);
    places_.push_back(moving(a, b));
  }
  for (std::uint32_t i = 0; i < model_.size(); ++i) {
    if (wanted(i)) list_walls(i);
  }
  for (const Contact& wall : walls_) places_.push_back(wall.particle);
  for (const Contact& tie : problem.ties) {
    if (wanted(tie.mover())) places_.push_back(tie.mover());
  }

  const auto ends = sets_.group(places_);
  rows_.resize(places_.size());
  touches_.resize(places_.size());
  auto place = places_.begin();
  for (const auto& [a, b] : pairs_) set_pair_row(*place++, a, b, problem.flights);
  for (const Contact& wall : walls_) set_wall_row(*place++, wall);
  for (const Contact& tie : problem.ties) {
    if (wanted(tie.mover())) set_tie_row(*place++, tie, v);
  }
  return ends;
}

/// Warm starting. Each particle's old loads are in a linked list, counted from 1.
void PileSolver::recall_loads(const Pile& last) {
  std::ranges::fill(tallies_, 0);
  next_load_.resize(last.loads.size());
  for (std::uint32_t i = 0; i < last.loads.size(); ++i)
    next_load_[i] = std::exchange(tallies_[last.loads[i].particle], i + 1);
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    Pile::Load& load = touches_[k].load;
    for (std::uint32_t i = tallies_[load.particle]; i != 0; i = next_load_[i - 1]) {
      const Pile::Load& old = last.loads[i - 1];
      if (old.index != load.index || old.obstacle != load.obstacle) continue;
      load = old;
      rows_[k].push = h_ * old.force;
      if (rows_[k].friction > 0) rows_[k].friction_push = h_ * tangential(old.friction, rows_[k].normal);
      break;
    }
  }
}

/// The particles stay in the pile while they share a load with more contacts than a cluster may have.
HWY_FLATTEN void PileSolver::keep_loads(double usual_h, ConstPoints v, Pile& next) {
  // A blow that a very short step absorbed is no huge force, so such a step changes the loads only a little.
  const double rate = 1 / std::max(h_, usual_h);
  sets_.reset(model_.size());
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    const Row& row = rows_[k];
    if (row.push * row.push == 0) continue;
    Pile::Load& load = next.loads.emplace_back(touches_[k].load);
    load.force += rate * (row.push - h_ * load.force);
    load.friction += rate * (row.friction_push - h_ * load.friction);
    if (row.is_pair() && mobility_.moves(row.particle) && mobility_.moves(row.other))
      sets_.join(row.particle, row.other);
  }
  std::ranges::fill(tallies_, 0);
  for (const Pile::Load& load : next.loads) {
    if (load.obstacle == Obstacle::wall || load.obstacle == Obstacle::particle)
      ++tallies_[sets_.root(mobility_.moves(load.particle) ? load.particle : load.index)];
  }
  for (std::uint32_t i = 0; i < model_.size(); ++i) {
    const std::uint32_t contacts = tallies_[sets_.root(i)];
    if (contacts > tolerance::most_cluster_contacts) next.particles.push_back(i);
    if (contacts > 0) next.pushes.emplace_back(i, (v[i] - members_[i].v) * (1 / h_));
  }
}

}  // namespace phasebox::physics
