#include "physics/contacts/sweep.hpp"

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <tuple>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

constexpr auto is_later = [](const auto& a, const auto& b) {
  return std::tie(a.fraction, a.particle, a.index, a.obstacle) >
         std::tie(b.fraction, b.particle, b.index, b.obstacle);
};

}  // namespace

Sweep::Sweep(const Model& model, const Mobility& mobility, Geometry& geometry, Overlaps& overlaps,
             const Linkages& linkages)
    : model_(model),
      mobility_(mobility),
      geometry_(geometry),
      overlaps_(overlaps),
      linkages_(linkages),
      impacts_(mobility),
      solver_(mobility),
      piles_(model, mobility, geometry, overlaps),
      rest_speeds_(model.size()),
      support_powers_(model.size()),
      x_(3 * model.size()),
      v_(3 * model.size()),
      a_(3 * model.size()),
      turning_(linkages.all().empty() ? 0 : 3 * model.size()) {}

inline void Sweep::prefetch(std::uint32_t particle) const {
  for (const void* part : flights_.memory(particle)) hwy::Prefetch(static_cast<const char*>(part));
  hwy::Prefetch(&mobility_.inverse_mass[particle]);
}

void Sweep::run(const Step& step, ode::Vector& to, Pile& next, Aftermath& out) {
  step_ = &step;
  note_statuses();
  find_first_hits();
  while (!hits_.empty() && !out.impasse) {
    std::ranges::pop_heap(hits_, is_later);
    const Hit hit = hits_.back();
    hits_.pop_back();
    // Hits come from all over memory, so those at the top of the heap are fetched while this one is worked
    // out.
    for (const Hit& coming : std::span(hits_).first(std::min<std::size_t>(hits_.size(), 3))) {
      prefetch(coming.particle);
      prefetch(coming.other);
    }
    if (!hits_.empty()) grid_.prefetch(flights_.start_of(hits_.front().particle));
    if (flights_.status(hit.particle).hits != hit.particle_hits) continue;
    if (flights_.status(hit.other).hits != hit.other_hits) continue;
    launched_.clear();
    respond(hit, out);
    const Linkages::Linkage* last = nullptr;
    for (const std::uint32_t i : launched_) {
      find_next_hits(i);
      const Linkages::Linkage* const linkage = linkages_.of(i);
      if (linkage != nullptr && linkage != std::exchange(last, linkage))
        find_rope_hits(*linkage, flights_.leg(i).start);
    }
    out.disturbed = out.disturbed || !launched_.empty();
  }
  if (!out.impasse) finish(to, next, out);
}

HWY_FLATTEN void Sweep::note_statuses() {
  flights_.begin(step_->motion, step_->free_accelerations, step_->applied_accelerations);
  hits_.clear();
  on_balls_.clear();
  responses_ = 0;
  any_crowded_ = false;
  for (const Cluster& cluster : step_->support.clusters) {
    for (const std::uint32_t i : cluster.particles) {
      flights_.change_status(i).supported = true;
      support_powers_[i] = 0;
    }
    for (const RestingContact& rest : cluster.contacts) {
      const Contact& contact = rest.contact;
      support_powers_[contact.mover()] +=
          glm::dot(rest.force, contact.drive(model_.velocities(step_->motion.from)));
      if (contact.is_wall() && !rest.driven && model_.scene().walls[contact.index].radius)
        on_balls_.emplace_back(contact.particle, contact.index);
    }
  }
  std::ranges::sort(on_balls_);
  for (const Linkages::Linkage& linkage : linkages_.all()) {
    for (const std::uint32_t i : linkage.particles) flights_.change_status(i).linked = mobility_.moves(i);
  }
  for (const std::uint32_t i : step_->support.pile.particles) crowd(i);
}

/// In its free flight a particle of a pile gains the speed a h, and what it lies on may rebound as fast. Any
/// hit within that is only its weight.
void Sweep::crowd(std::uint32_t particle) {
  if (!mobility_.moves(particle) || flights_.status(particle).crowded) return;
  const double pull = glm::length(flights_.pull(particle, flights_.leg(particle)));
  rest_speeds_[particle] = std::max(2 * pull * flights_.h(), std::sqrt(2 * pull * geometry_.threshold()));
  flights_.change_status(particle).crowded = true;
  any_crowded_ = true;
}

/// The closing speed above which a hit in a crowd bounces. Against a wall, `other` is the particle itself.
double Sweep::slowest_bounce(std::uint32_t particle, std::uint32_t other, double restitution,
                             bool lossy) const {
  const Flights::Status& first = flights_.status(particle);
  const Flights::Status& second = flights_.status(other);
  const double rest =
      std::max(first.crowded ? rest_speeds_[particle] : 0, second.crowded ? rest_speeds_[other] : 0);
  // What is this fast could be past the other's centre before the pile solver sees it. A linkage is costly to
  // bounce, and is left to that solver all the same.
  const double bullet =
      first.linked || second.linked
          ? HUGE_VAL
          : std::max(rest, (model_.radius(particle) + model_.radius(other)) / 2 / flights_.h());
  if (restitution == 0 || (lossy && std::max(first.blows, second.blows) >= tolerance::most_lossy_hits))
    return bullet;
  return std::min(bullet, rest / restitution);
}

/// With a margin in which the pile solver finds the neighbours that it may push the particle against. A deep
/// pile can squeeze one out with many times its weight, so the margin is fifteen times a step's free fall,
/// or the walls' advance.
inline PairGrid::Ball Sweep::ball_around(std::uint32_t particle, const Path& path) const {
  double radius = model_.radius(particle);
  if (flights_.status(particle).crowded) {
    const double fall =
        glm::length(flights_.pull(particle, flights_.leg(particle))) * flights_.h() * flights_.h();
    radius += std::clamp(15 * (fall + geometry_.wall_range()), radius / 20, radius / 3);
  }
  return {path.center(), radius + path.range() + geometry_.threshold(), particle};
}

HWY_FLATTEN void Sweep::find_first_hits() {
  const bool collide = model_.scene().contacts.particles;
  balls_.resize(collide ? model_.size() : 0);
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < model_.size(); ++i) {
    if (!mobility_.present(i)) continue;
    const Path path = flights_.first_path(i);
    const PairGrid::Ball ball = ball_around(i, path);
    if (collide) balls_[count++] = ball;
    bool near_wall = false;
    geometry_.walls_in_reach(ball.center, ball.radius, [&](std::uint32_t /*wall*/) { near_wall = true; });
    if (near_wall && mobility_.moves(i)) find_wall_hit(i, path, 0);
  }
  balls_.resize(count);
  pairs_ = grid_.overlaps(balls_);
  first_later_pair_ = pairs_.size();
  constexpr std::size_t ahead = 8;  // Testing this many pairs takes about as long as a load from memory.
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    if (k + ahead < pairs_.size()) {
      prefetch(pairs_[k + ahead].first);
      prefetch(pairs_[k + ahead].second);
    }
    find_pair_hit(pairs_[k].first, pairs_[k].second, 0);
  }
  for (const Linkages::Linkage& linkage : linkages_.all()) find_rope_hits(linkage, 0);
}

HWY_FLATTEN void Sweep::find_next_hits(std::uint32_t particle) {
  const Flights::Leg leg = flights_.leg(particle);
  if (!flights_.status(particle).parked) find_wall_hit(particle, leg.path, leg.start);
  if (!model_.scene().contacts.particles) return;
  const PairGrid::Ball ball = ball_around(particle, leg.path);
  grid_.near(ball, near_);
  grid_.add(ball);
  for (const std::uint32_t other : near_) {
    pairs_.emplace_back(std::minmax(particle, other));
    find_pair_hit(pairs_.back().first, pairs_.back().second, leg.start);
  }
}

void Sweep::schedule(Hit hit) {
  hit.particle_hits = flights_.status(hit.particle).hits;
  hit.other_hits = flights_.status(hit.other).hits;
  hits_.push_back(hit);
  std::ranges::push_heap(hits_, is_later);
}

HWY_NOINLINE void Sweep::find_wall_hit(std::uint32_t particle, const Path& path, double from) {
  const Flights::Status& status = flights_.status(particle);
  if (from >= 1 || (step_->only_piles && !status.crowded && status.hits == 0)) return;
  const auto too_slow = [&](std::uint32_t wall) {
    const Flights::Leg leg = flights_.leg(particle);
    geometry_.set_fraction(from);
    const Contact contact = geometry_.wall_contact(particle, wall, path.points[0]);
    const Vec3 end_velocity = flights_.velocity(leg, 1) - geometry_.wall_pose(wall, 1).velocity;
    const double speed =
        std::max(glm::distance(leg.velocity, contact.wall.velocity), glm::length(end_velocity));
    return speed <= slowest_bounce(contact) && !geometry_.wall_shakes(wall);
  };
  std::optional<WallHit> first;
  Path ahead = path;
  geometry_.walls_along(particle, ahead, 0, [&](std::uint32_t wall) {
    if (status.crowded && too_slow(wall)) return;
    // Its support has held it on that ball. If the curve between the step's ends dips in, that is no blow.
    if (status.supported && status.leg == 0 &&
        std::ranges::binary_search(on_balls_, std::pair(particle, wall)))
      return;
    const auto hit = geometry_.wall_hit(particle, wall, path, from, first ? first->fraction : 1);
    if (!hit || (first && hit->fraction >= first->fraction)) return;
    first = hit;
    ahead = path.part(0, (hit->fraction - from) / (1 - from));
  });
  if (first) schedule({first->fraction, particle, particle, first->wall, Obstacle::wall, first->jump});
}

void Sweep::find_pair_hit(std::uint32_t a, std::uint32_t b, double from) {
  const Flights::Status& first = flights_.status(a);
  const Flights::Status& second = flights_.status(b);
  if (first.crowded || second.crowded) {
    // Nearly all of a pile's pairs leave at the first test.
    const double squared_speed = flights_.squared_speed_bound(a, b, from);
    const double rest = first.crowded ? rest_speeds_[a] : 0;
    if (squared_speed <= rest * rest) return;
    const scene::Contacts& law = model_.scene().contacts;
    const double slowest = slowest_bounce(a, b, law.restitution, law.restitution < 1 || law.friction > 0);
    if (squared_speed <= slowest * slowest) return;
  } else if (step_->only_piles) {
    return;
  }
  if (!geometry_.can_collide(a, b) || from >= 1) return;
  if (const auto share = geometry_.pair_hit(a, b, flights_.path(a, from) - flights_.path(b, from)))
    schedule({from + *share * (1 - from), a, b, b, Obstacle::particle});
}

/// In a crowd a rope is left to the pile solver, since it never rebounds.
void Sweep::find_rope_hits(const Linkages::Linkage& linkage, double from) {
  for (const std::uint32_t k : linkage.ropes) {
    const Contact rope = geometry_.rope_contact(k);
    const std::uint32_t a = rope.particle;
    const std::uint32_t b = rope.second();
    if (from >= 1 || step_->only_piles || flights_.status(a).crowded || flights_.status(b).crowded) continue;
    const Path path =
        rope.is_pair() ? flights_.path(a, from) - flights_.path(b, from) : flights_.path(a, from);
    if (const auto share = geometry_.rope_hit(rope, path))
      schedule({from + *share * (1 - from), a, b, k, Obstacle::rope});
  }
}

void Sweep::finish(ode::Vector& to, Pile& next, Aftermath& out) {
  const Points x = model_.positions(to);
  const Points v = model_.velocities(to);
  geometry_.set_fraction(1);
  const auto bounced = [&](std::uint32_t i) { return flights_.status(i).leg != 0; };
  for (const std::uint32_t i : flights_.listed()) {
    if (!bounced(i)) continue;
    const Flights::Leg leg = flights_.leg(i);
    Vec3 end = leg.path.points[3];
    if (flights_.status(i).parked && !overlaps_.confine(i, leg.path.points[0], leg.start, end))
      out.impasse = {.particle = i};
    x.set(i, end);
    v.set(i, flights_.velocity(leg, 1));
  }
  for (const Linkages::Linkage& linkage : linkages_.all()) {
    if (std::ranges::none_of(linkage.particles, bounced)) continue;
    island_.clear();
    linkages_.append_links(linkage, x, island_);
    return_to_links(island_, v);
    for (const std::uint32_t i : linkage.particles) {
      if (bounced(i)) flights_.end_at(i, v[i]);
    }
  }
  if (!any_crowded_ || out.impasse) return;

  // A pair that was found again after a bounce must count once.
  const auto later = pairs_.begin() + static_cast<std::ptrdiff_t>(first_later_pair_);
  const auto repeated = std::stable_partition(pairs_.begin(), later, [&](const PairGrid::Pair& pair) {
    return !bounced(pair.first) && !bounced(pair.second);
  });
  std::sort(repeated, pairs_.end());
  pairs_.erase(std::unique(repeated, pairs_.end()), pairs_.end());
  island_.clear();
  for (const Linkages::Linkage& linkage : linkages_.all()) {
    linkages_.append_links(linkage, x, island_);
    for (const std::uint32_t k : linkage.ropes) island_.push_back(geometry_.rope_contact(k, x));
  }
  std::erase_if(island_, [](const Contact& tie) { return tie.response() == 0; });
  piles_.solve({flights_, pairs_, island_, step_->support.pile, step_->usual_h}, x, v, next, out);
}

}  // namespace phasebox::physics
