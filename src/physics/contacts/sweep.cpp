#include "physics/contacts/sweep.hpp"

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <tuple>

namespace phasebox::physics {
namespace {

constexpr auto is_later = [](const auto& a, const auto& b) {
  return a.fraction != b.fraction ? a.fraction > b.fraction : RowId(a) > RowId(b);
};

}  // namespace

SweptStep::SweptStep(Dynamics& dynamics, Geometry& geometry, Projection& projection,
                     SpeculativeContacts& speculative, bool only_piles)
    : dynamics_(dynamics),
      geometry_(geometry),
      projection_(projection),
      only_piles_(only_piles),
      piles_(geometry, speculative),
      flights_(model_.size()),
      rest_speeds_(model_.size()),
      x_(3 * model_.size()),
      v_(x_.size()),
      a_(x_.size()),
      unstruck_(geometry.linkages().all().empty() ? 0 : x_.size()) {}

std::optional<Contact> SweptStep::first_hit(const Motion& motion, const Support& support) {
  begin(motion, support, false);
  find_first_hits();
  if (hits_.empty()) return std::nullopt;
  // Measured from the side it came from, so that a gap beyond a thin wall is negative.
  geometry_.set_fraction(0);
  Contact contact = geometry_.contact(hits_.front(), model_.positions(motion.from));
  if (contact.is_wall()) contact.wall = geometry_.track(contact.index).at(1);
  contact.measure(contact.relative(model_.positions(motion.to)));
  return contact;
}

void SweptStep::run(const Motion& motion, const Support& support, ode::Vector& to, Pile& next,
                    ContactReport& out) {
  const bool with_pile = !support.pile.particles.empty();
  begin(motion, support, with_pile);
  const auto linkages = geometry_.linkages().all();
  if (!linkages.empty()) unswept_ = to;
  // The mean acceleration holds the rods' forces. But to fly on with the other forces of the step's start is
  // an explicit step, which stiff springs would blow up.
  const bool without_rods = !linkages.empty() && !model_.contents().has_springs;
  if (without_rods) dynamics_.applied_acceleration(motion.from, t_, Points(a_));
  for (const Linkage& linkage : linkages) {
    for (const std::uint32_t i : linkage.particles) {
      flights_[i].linked = mobility_.moves(i);
      if (without_rods && flights_[i].linked) flights_[i].pull = Points(a_)[i];
    }
  }
  for (const std::uint32_t i : support.pile.particles) add_to_pile(i);

  if (with_pile) place_balls();
  find_first_hits();
  while (!hits_.empty() && !out.failure) {
    std::ranges::pop_heap(hits_, is_later);
    const Hit hit = hits_.back();
    hits_.pop_back();
    prefetch_next_hits();
    if (flights_[hit.particle].legs != hit.legs || flights_[hit.second()].legs != hit.other_legs) continue;
    launched_.clear();
    respond(hit, out);
    if (!hits_.empty()) geometry_.grid().prefetch_balls(flights_[hits_.front().particle].x0);
    const Linkage* last = nullptr;
    for (const std::uint32_t i : launched_) {
      find_next_hits(i);
      const Linkage* const linkage = geometry_.linkages().of(i);
      if (linkage != nullptr && linkage != std::exchange(last, linkage))
        find_rope_hits(*linkage, hit.fraction);
    }
  }

  const Points x = model_.positions(to);
  const Points v = model_.velocities(to);
  if (!out.failure) finish(x, v, out);
  if (!out.failure && !piled_.empty()) {
    list_pile_contacts();
    piles_.solve({h_, flights_, piled_, pairs_, support.pile}, x, v, next, out);
  }
  if (!out.failure && !linkages.empty())
    out.work += projection_.restore_linkages(model_.positions(unswept_), x, v);
}

HWY_FLATTEN void SweptStep::begin(const Motion& motion, const Support& support, bool with_pile) {
  t_ = motion.t;
  h_ = motion.h;
  const ConstPoints x0 = model_.positions(motion.from);
  const ConstPoints v0 = model_.velocities(motion.from);
  const ConstPoints x1 = model_.positions(motion.to);
  const ConstPoints v1 = model_.velocities(motion.to);
  const auto set_out = [&](std::uint32_t i) {
    flights_[i] = {.x0 = x0[i], .v0 = v0[i], .x1 = x1[i], .v1 = v1[i], .pull = (v1[i] - v0[i]) * (1 / h_)};
  };
  // A ball is best found while its flight is in the cache. But a pile's are larger, and must wait until it is
  // known.
  if (with_pile) {
    for (std::uint32_t i = 0; i < flights_.size(); ++i) set_out(i);
  } else {
    geometry_.place_balls([&](std::uint32_t i) {
      set_out(i);
      return ball_around(i);
    });
  }
  hits_.clear();
  bounced_.clear();
  piled_.clear();
  on_balls_.clear();
  responses_ = 0;
  for (const Cluster& cluster : support.clusters) {
    for (const RestingContact& rest : cluster.contacts) {
      flights_[rest.particle].pull -= rest.inverse_mass * rest.force;
      flights_[rest.second()].pull += rest.other_inverse_mass * rest.force;
      flights_[rest.inverse_mass > 0 ? rest.particle : rest.other].power +=
          glm::dot(rest.force, rest.drive(v0));
      if (!rest.driven && (rest.shape == Contact::Shape::ball || rest.shape == Contact::Shape::hollow))
        on_balls_.push_back(rest);
    }
  }
  std::ranges::sort(on_balls_);
}

/// In its free flight a particle of a pile gains the speed a h, and what it lies on may rebound as fast. Any
/// hit within that is only its weight.
void SweptStep::add_to_pile(std::uint32_t particle) {
  if (!mobility_.moves(particle) || std::exchange(flights_[particle].piled, true)) return;
  const double pull = glm::length(flights_[particle].pull);
  rest_speeds_[particle] = std::max(2 * pull * h_, std::sqrt(2 * pull * geometry_.threshold()));
  piled_.push_back(particle);
}

/// The closing speed above which a hit in a pile bounces.
double SweptStep::slowest_bounce(const RowId& id, double restitution, bool lossy) const {
  const Flight& a = flights_[id.particle];
  const Flight& b = flights_[id.second()];
  const double rest =
      std::max(a.piled ? rest_speeds_[id.particle] : 0, b.piled ? rest_speeds_[id.second()] : 0);
  // What is this fast could be past the other's centre before the pile solver sees it. A linkage is costly to
  // bounce, and is left to that solver all the same.
  const double radius = (model_.radius(id.particle) + model_.radius(id.second())) / 2;
  const double bullet = a.linked || b.linked ? HUGE_VAL : std::max(rest, radius / h_);
  if (restitution == 0 || (lossy && std::max(a.blows, b.blows) >= tolerance::most_lossy_hits)) return bullet;
  return std::min(bullet, rest / restitution);
}

/// With a margin in which the pile solver finds the neighbours that it may push the particle against.
inline PairGrid::Ball SweptStep::ball_around(std::uint32_t particle) const {
  const Path path = flights_[particle].path(h_);
  double radius = model_.radius(particle);
  if (flights_[particle].piled) {
    const double fall = glm::length(flights_[particle].pull) * h_ * h_ + geometry_.wall_range();
    radius += std::clamp(tolerance::pile_margin * fall, tolerance::least_margin * radius,
                         tolerance::most_margin * radius);
  }
  return {path.center(), radius + path.range() + geometry_.threshold(), particle};
}

inline void SweptStep::prefetch(const RowId& id) const {
  for (const Flight* flight : {&flights_[id.particle], &flights_[id.second()]}) {
    hwy::Prefetch(&flight->x0);
    hwy::Prefetch(&flight->x1.z);
    hwy::Prefetch(&flight->pull);
  }
}

/// Hits come from all over memory, so what the next needs is fetched while this one is worked out. For that
/// its flights must be here already: the hit after it is one of its two children in the heap.
inline void SweptStep::prefetch_next_hits() {
  if (hits_.size() < 3) return;
  prefetch(hits_[is_later(hits_[1], hits_[2]) ? 2 : 1]);
  const Hit& next = hits_.front();
  geometry_.grid().prefetch_cells(flights_[next.particle].x0);
  for (const std::uint32_t i : {next.particle, next.second()}) {
    hwy::Prefetch(&mobility_.inverse_mass[i]);
    hwy::Prefetch(&mobility_.mass[i]);
    for (const Points values : {Points(x_), Points(v_), Points(a_)}) {
      for (std::size_t axis = 0; axis < 3; ++axis) hwy::Prefetch(values.axis(axis) + i);
    }
  }
}

HWY_FLATTEN void SweptStep::place_balls() {
  geometry_.place_balls([&](std::uint32_t i) { return ball_around(i); });
}

HWY_FLATTEN void SweptStep::find_first_hits() {
  pairs_.swap(geometry_.overlapping_pairs());
  for (const auto& [center, radius, i] : geometry_.balls()) {
    if (geometry_.may_meet_a_wall(center, radius) && mobility_.moves(i)) find_wall_hit(i);
  }
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    prefetch(pairs_[std::min(k + tolerance::pairs_ahead, pairs_.size() - 1)]);
    find_hit(pairs_[k], 0);
  }
  for (const Linkage& linkage : geometry_.linkages().all()) find_rope_hits(linkage, 0);
}

HWY_FLATTEN void SweptStep::find_next_hits(std::uint32_t particle) {
  const PairGrid::Ball ball = ball_around(particle);
  if (!flights_[particle].parked && geometry_.may_meet_a_wall(ball.center, ball.radius))
    find_wall_hit(particle);
  if (!model_.scene().contacts.particles) return;
  geometry_.grid().near(ball, near_);
  for (const std::uint32_t other : near_) prefetch({other});
  geometry_.grid().add(ball);
  for (const std::uint32_t other : near_) {
    if (geometry_.can_collide(particle, other))
      find_hit(RowId::pair(particle, other), flights_[particle].start);
  }
}

HWY_NOINLINE void SweptStep::schedule(const RowId& id, double fraction) {
  hits_.push_back({id, fraction, flights_[id.particle].legs, flights_[id.second()].legs});
  std::ranges::push_heap(hits_, is_later);
}

/// By its support, on a ball. If the curve between the step's ends dips in, that is no blow.
inline bool SweptStep::is_held(const RowId& id) const {
  return flights_[id.particle].legs + flights_[id.second()].legs == 0 &&
         std::ranges::binary_search(on_balls_, id);
}

HWY_NOINLINE void SweptStep::find_wall_hit(std::uint32_t particle) {
  const Flight& flight = flights_[particle];
  if (flight.start >= 1 || (only_piles_ && !flight.piled && flight.legs == 0)) return;
  const auto too_slow = [&](const RowId& id) {
    const scene::Wall& wall = model_.scene().walls[id.index];
    const Track& track = geometry_.track(id.index);
    const double speed = std::max(glm::distance(flight.v0, track.at(flight.start).velocity),
                                  glm::distance(flight.v1, track.at(1).velocity));
    // The ends of the step tell nothing about a wall that shakes in between.
    return track.pieces().size() == 1 &&
           speed <= slowest_bounce(id, wall.restitution, wall.restitution < 1 || wall.friction > 0);
  };
  std::optional<RowId> first;
  double when = 1;
  const Path path = flight.path(h_);
  Path ahead = path;
  geometry_.walls_along(particle, ahead, 0, [&](std::uint32_t wall) {
    const RowId id = on_wall(particle, wall);
    if ((flight.piled && too_slow(id)) || is_held(id)) return;
    if (const auto fraction = geometry_.wall_hit(id, path, flight.start, when)) {
      std::tie(first, when) = std::pair(id, *fraction);
      ahead = path.part(0, flight.share(when));
    }
  });
  if (first) schedule(*first, when);
}

/// Of two particles, or of a rope. In a pile that is left to the pile solver, since it never rebounds.
void SweptStep::find_hit(const RowId& id, double from) {
  const Flight& a = flights_[id.particle];
  const Flight& b = flights_[id.second()];
  if (a.piled || b.piled) {
    const Vec3 now = from == 0 ? a.v0 - b.v0 : a.velocity(from) - b.velocity(from);
    const double squared_speed = std::max(glm::dot(now, now), glm::dot(a.v1 - b.v1, a.v1 - b.v1));
    // Nearly all of a pile's pairs leave at the first test.
    if (id.is_tie() || (a.piled && squared_speed <= std::pow(rest_speeds_[id.particle], 2))) return;
    const scene::Contacts& law = model_.scene().contacts;
    if (squared_speed <=
        std::pow(slowest_bounce(id, law.restitution, law.restitution < 1 || law.friction > 0), 2))
      return;
  } else if (only_piles_) {
    return;
  }
  if (from >= 1 || is_held(id)) return;
  const Path path = id.is_pair() ? a.path_from(from, h_) - b.path_from(from, h_) : a.path_from(from, h_);
  if (const auto share = geometry_.hit(id, path)) schedule(id, from + *share * (1 - from));
}

void SweptStep::find_rope_hits(const Linkage& linkage, double from) {
  for (const RowId& tie : linkage.contacts) {
    if (tie.obstacle == Obstacle::rope && coupling(tie, tie, mobility_.inverse_mass) > 0) find_hit(tie, from);
  }
}

/// Writes down where the particles that have bounced end.
void SweptStep::finish(Points x, Points v, ContactReport& out) {
  geometry_.set_fraction(1);
  out.disturbed = out.disturbed || !bounced_.empty();
  for (const std::uint32_t i : bounced_) {
    Flight& flight = flights_[i];
    if (flight.parked && !projection_.confine(i, flight.x0, flight.start, flight.x1))
      out.failure = {ContactFailure::crushed, i};
    x.set(i, flight.x1);
    v.set(i, flight.v1);
  }
  for (const Linkage& linkage : geometry_.linkages().all()) {
    const auto off =
        std::ranges::find_if(linkage.particles, [&](std::uint32_t i) { return flights_[i].off_rods; });
    if (off == linkage.particles.end()) continue;
    island_.clear();
    enrol(*off, 1);
    for (const std::uint32_t i : island_.particles) v.set(i, Points(v_)[i]);
  }
}

/// Brings the pairs up to date, and adds the ties.
void SweptStep::list_pile_contacts() {
  std::erase_if(pairs_,
                [&](const RowId& id) { return flights_[id.particle].legs + flights_[id.other].legs > 0; });
  for (const std::uint32_t a : bounced_) {
    geometry_.grid().near(ball_around(a), near_);
    for (const std::uint32_t b : near_) {
      if ((flights_[b].legs == 0 || a < b) && geometry_.can_collide(a, b))
        pairs_.push_back(RowId::pair(a, b));
    }
  }
  for (const Linkage& linkage : geometry_.linkages().all())
    pairs_.insert(pairs_.end(), linkage.contacts.begin(), linkage.contacts.end());
}

}  // namespace phasebox::physics
