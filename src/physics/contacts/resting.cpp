#include "physics/contacts/resting.hpp"

#include <algorithm>

#include "physics/prescribed.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

/// The direction that friction opposes, averaged over a step of length h in which it cannot hold the contact.
/// `drive` is the acceleration along the surface without friction, and `limit` the most friction can take.
Vec3 mean_heading(const Vec3& slip, const Vec3& drive, double limit, double h) {
  const Vec3 from_rest = drive / std::max(glm::length(drive), limit);
  const double speed = glm::length(slip);
  if (speed <= tolerance::negligible * h * limit) return from_rest;
  const Vec3 forward = slip / speed;
  const double slowing = limit - glm::dot(drive, forward);
  if (speed > h * slowing) return glm::normalize(slip + h / 2 * (drive - limit * forward));
  const double until_stop = speed / (h * slowing);
  return until_stop * forward + (1 - until_stop) * from_rest;
}

/// A lane that lands on the moment of sticking lets a contact slide until then. Any other stops it within the
/// step, if friction is enough for that.
bool slides_on(const Vec3& slip, const RestChooser::Step& step) {
  return step.creep && glm::length(slip) > *step.creep;
}

}  // namespace

RestChooser::RestChooser(const Model& model, const Mobility& mobility, Prescribed& prescribed,
                         Constraints* constraints)
    : model_(model),
      mobility_(mobility),
      prescribed_(prescribed),
      solver_(mobility),
      sweeps_(mobility),
      forces_(mobility, prescribed),
      matrix_(mobility),
      supported_(3 * model.size()) {
  forces_.set_constraints(constraints);
}

/// The forces of the closed contacts, and the accelerations that they leave. False if there are none to be
/// found: friction can wedge a sliding particle so that more force only calls for more.
bool RestChooser::solve(ConstPoints v, ConstPoints a, const Step& step) {
  const Points supported(supported_);
  rows_.clear();
  scale_ = 0;
  for (const Contact& contact : closed_) {
    rows_.push_back(contact.at_rate(contact.unsupported(v, a)));
    scale_ = std::max({scale_, std::abs(rows_.back().rate), glm::length(contact.acceleration(a))});
    supported.set(contact.particle, a[contact.particle]);
    if (contact.is_pair()) supported.set(contact.other, a[contact.other]);
  }
  bool found = true;
  if (std::ranges::none_of(closed_, [](const Contact& contact) { return contact.friction > 0; })) {
    solver_.solve(rows_);
  } else {
    for (std::size_t i = 0; i < closed_.size(); ++i) {
      const Vec3 slip = closed_[i].sliding(v);
      rows_[i].friction = closed_[i].friction;
      // No force stops a slip in no time: asking for that makes friction oppose it with all that it has.
      rows_[i].slip = slides_on(slip, step)
                          ? 1e12 * scale_ * glm::normalize(slip)
                          : slip / step.h + tangential(closed_[i].acceleration(a), closed_[i].normal);
    }
    const double residual = tolerance::negligible / 10 * scale_;
    found = sweeps_.relax(rows_, {residual, 25, residual, 200}) <= residual;
  }
  for (std::size_t i = 0; i < closed_.size(); ++i) closed_[i].give(rows_[i].whole_push(), supported);
  return found;
}

RestingContact RestChooser::describe(const Contact& contact, const Row& row, ConstPoints v,
                                     const Step& step) const {
  RestingContact rest{.contact = contact, .force = row.whole_push(), .slip = contact.sliding(v)};
  if (contact.is_wall()) rest.motion = prescribed_.motion_of_wall(contact.index);
  rest.driven = rest.motion ||
                (contact.is_pair() && (model_.carried(contact.particle) || model_.carried(contact.other)));
  rest.contact.rest_speed =
      std::sqrt(2 * std::min(std::abs(row.push) * contact.response(), scale_) * step.threshold);
  if (contact.friction == 0) return rest;

  const Vec3 along = tangential(contact.acceleration(ConstPoints(supported_)), contact.normal);
  // A thousand times what the solver leaves.
  rest.stuck = !slides_on(rest.slip, step) &&
               glm::length(along + rest.slip / step.h) <= 100 * tolerance::negligible * scale_;
  if (rest.stuck) rest.braking = -rest.slip / step.h;
  return rest;
}

/// For a contact that slides. False if its slip turns too much within the step for that to be foreseen.
bool RestChooser::choose_heading(RestingContact& rest, bool alone, const Step& step) const {
  const Contact& contact = rest.contact;
  const Vec3 along = tangential(contact.acceleration(ConstPoints(supported_)), contact.normal);
  const Vec3 braking = contact.response() * tangential(rest.force, contact.normal);
  const double limit = glm::length(braking);
  if (limit == 0) return true;
  const double speed = glm::length(rest.slip);
  const Vec3 forward = speed > 0 ? rest.slip / speed : Vec3(0);
  const Vec3 sideways = tangential(along, forward);
  // Friction that follows the slip is smooth only while the slip stays well away from 0. Where nothing turns
  // the slip, as in a plane, there is nothing to follow.
  rest.steers =
      speed > 2 * step.h * std::max(glm::length(along), limit) &&
      (glm::length(sideways) > tolerance::negligible * scale_ || contact.shape == Contact::Shape::end);
  if (rest.steers) {
    rest.heading = forward;
  } else if (alone) {
    rest.heading = slides_on(rest.slip, step) ? glm::normalize(rest.slip + step.h / 2 * sideways)
                                              : mean_heading(rest.slip, along - braking, limit, step.h);
  } else {
    // Any other heading than the solver's would change the forces of the other contacts.
    rest.heading = -braking / limit;
    const double turn = slides_on(rest.slip, step) ? step.h * glm::length(sideways) / speed
                                                   : glm::distance(forward, rest.heading);
    return turn < tolerance::most_turn ||
           speed <= std::max(step.creep.value_or(0), 1e-3 * step.h * glm::length(along));
  }
  return true;
}

void RestChooser::choose(Island island, ConstPoints v, ConstPoints a, const Step& step,
                         std::vector<Cluster>& clusters, std::vector<std::uint32_t>& piled) {
  closed_.clear();
  for (const Contact& contact : island) {
    const double still = tolerance::still * contact.rest_speed +
                         tolerance::negligible *
                             (glm::length(v[contact.particle]) + step.h * glm::length(a[contact.particle]));
    if (contact.two_sided || contact.parting_speed(v) <= still) closed_.push_back(contact);
  }
  if (!solve(v, a, step)) {
    list_particles(closed_, bearing_);
    piled.insert(piled.end(), bearing_.begin(), bearing_.end());
    return;
  }

  // Contacts that bear nothing are left out, and the island may fall into several clusters.
  const auto owner = [&](std::uint32_t i) { return closed_[i].mover(); };
  sets_.reset(model_.size());
  bearing_.clear();
  for (std::uint32_t i = 0; i < closed_.size(); ++i) {
    const Contact& contact = closed_[i];
    if (!contact.two_sided && rows_[i].push * contact.response() <= tolerance::negligible * scale_) continue;
    bearing_.push_back(i);
    if (contact.inverse_mass > 0 && contact.other_inverse_mass > 0)
      sets_.join(contact.particle, contact.other);
  }
  while (!bearing_.empty()) {
    Cluster cluster{.watched = step.creep.has_value()};
    std::size_t real = 0;
    std::size_t unknowns = 0;
    std::erase_if(bearing_, [&, root = sets_.root(owner(bearing_.front()))](std::uint32_t i) {
      if (sets_.root(owner(i)) != root) return false;
      unknowns += cluster.contacts.emplace_back(describe(closed_[i], rows_[i], v, step)).directions();
      real += closed_[i].is_tie() ? 0 : 1;
      cluster.particles.push_back(owner(i));
      if (closed_[i].other_inverse_mass > 0) cluster.particles.push_back(closed_[i].other);
      return true;
    });
    if (std::ranges::all_of(cluster.contacts, [](const auto& rest) { return rest.contact.two_sided; }))
      continue;
    std::ranges::sort(cluster.particles);
    cluster.particles.erase(std::unique(cluster.particles.begin(), cluster.particles.end()),
                            cluster.particles.end());
    cluster.longest_step = longest_step(cluster, v, a);
    // Exactness is worth up to four halvings of the step, where steps are halved at all.
    bool exact = real <= tolerance::most_cluster_contacts && unknowns <= tolerance::most_exact_rows &&
                 cluster.longest_step >= (step.creep ? step.h / 16 : step.h);
    for (RestingContact& rest : cluster.contacts) {
      if (rest.contact.friction > 0 && !rest.stuck)
        exact = exact && choose_heading(rest, cluster.contacts.size() == 1, step);
    }
    if (exact) {
      find_redundant(cluster);
      clusters.push_back(std::move(cluster));
    } else {
      piled.insert(piled.end(), cluster.particles.begin(), cluster.particles.end());
    }
  }
}

/// Normals are looked at before tangents.
void RestChooser::find_redundant(Cluster& cluster) {
  if (cluster.contacts.size() == 1) return;
  std::vector<Row> rows;
  std::vector<bool*> flags;
  for (std::size_t k = 0; k < 3; ++k) {
    for (RestingContact& rest : cluster.contacts) {
      if (k >= rest.directions()) continue;
      rows.emplace_back(rest.contact.at_rate(0)).normal =
          directions_of(rest.contact.normal, rest.contact.normal)[k];
      flags.push_back(&rest.redundant[k]);
    }
  }
  matrix_.assemble_geometry(rows);
  // A pivot is the squared sine of the angle between a row and the span of those kept before it.
  matrix_.factor([&](std::size_t i, double pivot) {
    *flags[i] = pivot <= tolerance::parallel_pivot;
    return *flags[i] ? 0 : pivot;
  });
}

/// Balls that slide on each other form a linkage. Where its forces are many times the load, it is close to
/// locking, and a small turn of a normal changes them a lot. And a ball under the force N swings about its
/// place at ω² = N / (m r), which the step must resolve.
double RestChooser::longest_step(const Cluster& cluster, ConstPoints v, ConstPoints a) const {
  double longest = std::numeric_limits<double>::infinity();
  if (cluster.contacts.size() == 1) return longest;
  double load = 0;
  for (const std::uint32_t i : cluster.particles)
    load += mobility_.mass[i] * std::max(glm::length(a[i]), scale_);
  double leverage = 1;
  for (const RestingContact& rest : cluster.contacts)
    leverage = std::max(leverage, glm::length(rest.force) / load);
  for (const RestingContact& rest : cluster.contacts) {
    const Contact& contact = rest.contact;
    if (contact.two_sided && contact.centripetal(v) != 0) {
      const double turning = std::abs(contact.centripetal(v)) / glm::length(contact.sliding(v));
      longest = std::min(longest, tolerance::most_turn / (leverage * turning));
    }
    if (contact.shape == Contact::Shape::face || contact.two_sided || rest.stuck) continue;
    const double turning = leverage * glm::length(contact.sliding(v)) / contact.reach;
    const double swinging = std::sqrt(glm::length(rest.force) * contact.response() / contact.reach);
    longest = std::min({longest, tolerance::most_turn / turning, tolerance::most_swing / swinging});
  }
  return longest;
}

double RestChooser::strain(const Cluster& cluster, ConstPoints x, ConstPoints v, double t, ConstPoints a,
                           const Step& step) {
  forces_.hold(cluster, x, v, t, a);
  double excess = 0;
  bool redundant = false;
  for (std::size_t i = 0; i < cluster.contacts.size(); ++i) {
    const Contact& now = forces_.contacts()[i];
    const Vec3& force = forces_.forces()[i];
    redundant = redundant || cluster.contacts[i].redundant != std::array<bool, 3>{};
    if (now.two_sided) continue;
    const double normal = glm::dot(force, now.normal);
    const double friction =
        cluster.contacts[i].stuck ? glm::length(tangential(force, now.normal)) - now.friction * normal : 0;
    excess = std::max(excess, std::max(-normal, friction) * now.response());
  }
  if (!redundant || excess * step.h <= step.creep.value_or(0)) return excess;

  // Redundant contacts may be able to share the load in another way, and then nothing changes.
  closed_.assign(forces_.contacts().begin(), forces_.contacts().end());
  if (!solve(v, a, step)) return excess;
  const Points difference(supported_);
  for (std::size_t i = 0; i < closed_.size(); ++i) closed_[i].give(-forces_.forces()[i], difference);
  double largest = 0;
  for (const std::uint32_t i : cluster.particles)
    largest = std::max(largest, glm::distance(difference[i], a[i]));
  return std::min(excess, largest);
}

}  // namespace phasebox::physics
