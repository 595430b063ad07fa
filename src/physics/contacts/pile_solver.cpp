#include "physics/contacts/pile_solver.hpp"

#include <hwy/base.h>

#include <algorithm>

namespace phasebox::physics {
namespace {

// Overlaps are measured as shares of the smaller radius.

/// Undone at any cost, where one is beyond PileSolver::deepest_overlap.
constexpr double overlap_limit = 0.04;

/// If moving walls keep one this deep whatever the solver does, there is no room.
constexpr double crushing_overlap = 0.1;

/// The sweeps go on beyond their usual number while contacts close by this much in one step.
constexpr double serious_closing = 0.003;

/// With the last step's loads to start from, this keeps a pile of equal balls calm at the usual steps.
constexpr int usual_sweeps = 8;

/// Deep piles, long steps and very unequal masses need more. This bounds the time that a step can take.
constexpr int most_pile_sweeps = 300;

double fastest_drive(const auto& group) {
  double squared = 0;
  for (const auto& touch : group.touches) squared = std::max(squared, glm::dot(touch.drive, touch.drive));
  return std::sqrt(squared);
}

/// True if a wall moves the group and nothing in it lands or slides. The energy that such a step loses is the
/// solver's own error.
bool is_only_carried(const auto& group) {
  if (fastest_drive(group) == 0) return false;
  for (std::size_t k = 0; k < group.rows.size(); ++k) {
    const Row& row = group.rows[k];
    const bool slides = row.friction > 0 && glm::length(row.friction_push) > 0.999 * row.friction * row.push;
    if (row.push > 0 && (group.touches[k].load.force == 0 || slides)) return false;
  }
  return true;
}

/// True if a group's load runs between two walls, or carried particles, that face each other and are closing.
bool is_in_a_vice(const auto& group, const Mobility& mobility) {
  struct Jaw {
    Vec3 normal;
    Vec3 velocity;
  };
  std::vector<Jaw> jaws;
  for (std::size_t k = 0; k < group.rows.size(); ++k) {
    const Row& row = group.rows[k];
    const bool pushes_first = row.second == Row::ground || !mobility.moves(row.second);
    if (row.two_sided || row.push <= 0 || (!pushes_first && mobility.moves(row.first))) continue;
    const double side = pushes_first ? 1 : -1;
    jaws.push_back({side * row.normal, side * group.touches[k].drive});
  }
  return std::ranges::any_of(jaws, [&](const Jaw& a) {
    return a.velocity != Vec3(0) && std::ranges::any_of(jaws, [&](const Jaw& b) {
             const Vec3 closing = a.velocity - b.velocity;
             return glm::dot(a.normal, b.normal) < -0.5 &&
                    glm::dot(a.normal - b.normal, closing) > 1e-6 * glm::length(a.velocity);
           });
  });
}

}  // namespace

void PileSolver::solve(const Problem& problem, Points x, Points v, Pile& next, Aftermath& out) {
  h_ = problem.flights.h();
  describe_members(problem.flights);
  const auto ends = list_rows(problem);
  recall_loads(problem.last);
  squeeze_before_ = problem.last.squeeze;
  squeeze_ = {};
  std::uint32_t first = 0;
  for (const std::uint32_t end : ends) {
    solve_group(
        {std::span(rows_).subspan(first, end - first), std::span(touches_).subspan(first, end - first)}, x, v,
        out);
    first = end;
  }
  keep_loads(problem.usual_h, v, next);
  next.squeeze = squeeze_;
}

void PileSolver::solve_group(const Group& group, Points x, Points v, Aftermath& out) {
  double closing = 0;
  double size = HUGE_VAL;
  bool loses_energy = false;
  std::size_t squeezed = 0;
  for (std::size_t k = 0; k < group.rows.size(); ++k) {
    closing = std::max(closing, -group.rows[k].rate);
    size = std::min(size, group.touches[k].size);
    squeezed += group.touches[k].overlap > 0.9 * overlap_limit ? 1 : 0;
    loses_energy = loses_energy || group.touches[k].loses_energy;
  }
  // A small group can be finished. A large one is as good as at rest with 1/30,000 of its free fall left.
  ContactSolver::Effort effort{(group.rows.size() <= SmallMatrix::largest ? 1e-7 : 3e-5) * closing,
                               usual_sweeps, serious_closing * size / h_, most_pile_sweeps};
  // A very deep pile sinks as a whole, though each contact hardly closes. Once many have no room left, that
  // has to stop.
  if (squeezed > group.rows.size() / 50) {
    effort.serious /= 10;
    effort.most_sweeps *= 2;
  }
  solver_.relax(group.rows, effort);

  particles_.clear();
  solver_.for_each_change([&](std::uint32_t i, const Vec3& change) {
    particles_.push_back(i);
    // At rest, what is left of a motion dwindles until its square is 0.
    if (glm::dot(change, change) == 0) return;
    // The method's position is off `aim` by its own share of h² a. As far as the contacts take that
    // acceleration away, the share goes too: then a resting particle stays put under every method.
    const Member& member = members_[i];
    const double share = glm::dot(member.aim - member.x, change) / glm::dot(change, change);
    x.set(i, member.x + (h_ + std::clamp(share, -h_, h_)) * change);
    v.set(i, member.v + change);
    out.disturbed = true;
  });
  confine(x, out);

  double work = 0;
  for (std::size_t k = 0; k < group.rows.size(); ++k)
    work += glm::dot(group.rows[k].whole_push(), group.touches[k].drive);
  const bool in_a_vice = is_in_a_vice(group, mobility_);
  double mass = 0;
  for (const std::uint32_t i : particles_) mass += mobility_.mass[i];
  const double fastest = std::max(closing, fastest_drive(group));
  // Balls in a straight line between two jaws can be kept apart only by a push beyond all reason.
  if (in_a_vice && work > 1e4 * mass * fastest * fastest) {
    out.impasse = {.particle = particles_.front()};
    return;
  }

  std::vector<Vec3> before_undoing;
  for (std::size_t k = 0; in_a_vice && k < particles_.size(); ++k) before_undoing.push_back(x[particles_[k]]);
  double deepest = undo_overlaps(group, work - energy_gained(x, v), x, out);
  if (in_a_vice) {
    hold_back(before_undoing, size / 3, x, out);
    // A shift can make overlaps among pairs that were not listed, which show only in the next step.
    deepest =
        std::max(measure_overlaps(group, x), std::ranges::max(group.touches, {}, &Touch::overlap).overlap);
  }
  note_squeeze(group, deepest, out);

  out.work += work;
  const double taken = work - energy_gained(x, v);
  if (taken < 0) pay_back(-taken, v);
  if (loses_energy && !is_only_carried(group)) out.taken += std::max(taken, 0.0);
}

/// With no room to undo its overlaps, a long search for a way out would shuffle the particles into each
/// other.
void PileSolver::hold_back(std::span<const Vec3> before, double reach, Points x, Aftermath& out) {
  double furthest = 0;
  for (std::size_t k = 0; k < before.size(); ++k)
    furthest = std::max(furthest, glm::distance(x[particles_[k]], before[k]));
  if (furthest <= reach) return;
  for (std::size_t k = 0; k < before.size(); ++k)
    x.set(particles_[k], before[k] + reach / furthest * (x[particles_[k]] - before[k]));
  confine(x, out);
}

/// A landing leaves deep overlaps for a step or two. A crush keeps them while the walls come on.
void PileSolver::note_squeeze(const Group& group, double deepest, Aftermath& out) {
  const double drive = fastest_drive(group);
  if (deepest <= crushing_overlap || drive == 0) return;
  const double advance = drive * h_ / std::ranges::min(group.touches, {}, &Touch::size).size;
  squeeze_ = {squeeze_before_.steps + 1, std::max(squeeze_.advance, squeeze_before_.advance + advance)};
  // In a jam many contacts are deep. A pinch in one corner of a pile is known by lasting, or by its depth.
  const auto deeper_than = [&](double share) {
    return std::ranges::count_if(group.touches,
                                 [share](const Touch& touch) { return touch.overlap > share; });
  };
  const bool jammed = 4 * deeper_than(deepest_overlap) > deeper_than(0);
  const bool lasts = squeeze_.steps >= (jammed ? 2 : 30) && squeeze_.advance > crushing_overlap;
  if (lasts || (deepest > 0.5 && squeeze_.advance > 0.5 && squeeze_.steps >= 2))
    out.impasse = {.particle = most_squeezed_};
}

/// Energy that the corrections have added is taken out of the jostling of the particles that they pushed, as
/// far as there is any. Their momentum stays.
void PileSolver::pay_back(double energy, Points v) {
  std::erase_if(particles_, [&](std::uint32_t i) { return v[i] == members_[i].v; });
  double mass = 0;
  Vec3 momentum(0);
  for (const std::uint32_t i : particles_) {
    mass += mobility_.mass[i];
    momentum += mobility_.mass[i] * v[i];
  }
  if (mass == 0) return;
  const Vec3 mean = momentum / mass;
  double jostling = 0;
  for (const std::uint32_t i : particles_)
    jostling += mobility_.mass[i] / 2 * glm::dot(v[i] - mean, v[i] - mean);
  const double factor = jostling > energy ? std::sqrt(1 - energy / jostling) : 0;
  for (const std::uint32_t i : particles_) v.set(i, mean + factor * (v[i] - mean));
}

void PileSolver::confine(Points x, Aftermath& out) {
  for (const std::uint32_t i : particles_) {
    Vec3 to = x[i];
    if (!overlaps_.confine(i, members_[i].from, members_[i].start, to)) out.impasse = {.particle = i};
    out.disturbed = out.disturbed || to != x[i];
    x.set(i, to);
  }
}

/// What the corrections have added to the group's energy: kinetic, and potential against the free forces.
HWY_FLATTEN double PileSolver::energy_gained(ConstPoints x, ConstPoints v) const {
  double sum = 0;
  for (const std::uint32_t i : particles_) {
    const Member& member = members_[i];
    const Vec3 change = v[i] - member.v;
    double gain =
        glm::dot(change, member.v + change / 2.0) - glm::dot(member.free_acceleration, x[i] - member.x);
    // The free flight held an error of the method, in proportion to the square of its change of velocity.
    // What the contacts undid of that was never there to be taken.
    const Vec3 free = member.v - member.first_v;
    const Vec3 real = v[i] - member.first_v;
    if (member.start == 0 && glm::dot(real, real) < glm::dot(free, free)) {
      const double error = glm::dot(free, (member.v + member.first_v) / 2.0 - (member.x - member.from) / h_);
      gain += error * (1 - glm::dot(real, real) / glm::dot(free, free));
    }
    sum += mobility_.mass[i] * gain;
  }
  return sum;
}

/// Lists the gaps that are nearly closed, and returns the deepest overlap as a share of its size.
HWY_FLATTEN double PileSolver::measure_overlaps(const Group& group, ConstPoints x) {
  gaps_.clear();
  gap_sizes_.clear();
  double deepest = 0;
  for (std::size_t k = 0; k < group.rows.size(); ++k) {
    const Row& row = group.rows[k];
    const Touch& touch = group.touches[k];
    Vec3 normal = row.normal;
    double gap = 0;
    if (touch.load.kind == Pile::Load::Kind::pair) {
      const Vec3 d = x[row.first] - x[row.second];
      const double distance = glm::length(d);
      gap = distance - model_.radius(row.first) - model_.radius(row.second);
      if (distance > 0) normal = d * (1 / distance);
    } else if (touch.load.kind == Pile::Load::Kind::wall) {
      const Contact wall = geometry_.wall_contact(row.first, touch.load.other, x[row.first]);
      normal = wall.normal;
      gap = std::max(wall.gap, 0.0);  // confine() has seen to the rest.
    }
    if (gap > touch.size / 4) continue;
    gaps_.push_back({row.first, row.second, row.two_sided, normal, gap});
    gap_sizes_.push_back(touch.load.kind == Pile::Load::Kind::pair ? touch.size : 0);
    if (-gap <= deepest * touch.size) continue;
    deepest = -gap / touch.size;
    most_squeezed_ = mobility_.moves(row.first) ? row.first : row.second;
  }
  return deepest;
}

/// `allowed` is the share of its size by which a pair may still overlap afterwards.
void PileSolver::find_shifts(double deepest, double allowed, const ContactSolver::Effort& effort) {
  // In a large pile few contacts are that deep, and the shifts cannot reach those with much more room.
  std::size_t kept = 0;
  for (std::size_t k = 0; k < gaps_.size(); ++k) {
    gaps_[k].rate += allowed * gap_sizes_[k];
    const bool matters = gaps_.size() <= SmallMatrix::largest || gap_sizes_[k] == 0 ||
                         gaps_[k].rate < 2 * (deepest - allowed) * gap_sizes_[k];
    if (matters) gaps_[kept++] = gaps_[k];
  }
  gaps_.resize(kept);
  solver_.relax(gaps_, effort);
}

/// Returns the deepest that is left.
double PileSolver::undo_overlaps(const Group& group, double spare_energy, Points x, Aftermath& out) {
  const double size = std::ranges::min(group.touches, {}, &Touch::size).size;
  const auto shift = [&](double share) {
    solver_.for_each_change([&](std::uint32_t i, const Vec3& change) { x.add(i, share * change); });
    confine(x, out);
    out.disturbed = true;
    return measure_overlaps(group, x);
  };
  double deepest = measure_overlaps(group, x);

  // The deepest overlaps come first. A pile that has next to nothing to pay with is at rest, and is left in
  // peace.
  double weight = 0;
  for (const std::uint32_t i : particles_)
    weight += mobility_.mass[i] * glm::length(members_[i].free_acceleration);
  const double unnoticed = std::min(geometry_.threshold() / 2 / size, overlap_limit / 4);
  if (deepest > 2 * unnoticed && spare_energy >= 1e-4 * weight * deepest * size) {
    const bool ample = spare_energy > weight * deepest * size;
    find_shifts(deepest, ample ? unnoticed : deepest / 2, {.sweeps = usual_sweeps / 2, .serious = HUGE_VAL});
    double cost = 0;
    double furthest = 0;
    solver_.for_each_change([&](std::uint32_t i, const Vec3& change) {
      furthest = std::max(furthest, glm::dot(change, change));
      cost -= mobility_.mass[i] * glm::dot(members_[i].free_acceleration, change);
    });
    // In a jam the way out seems far off, and the surfaces curve away long before.
    deepest = shift(std::min(cost > spare_energy ? spare_energy / cost : 1, size / 4 / std::sqrt(furthest)));
  }

  // Surfaces curve, so a large shift needs another look.
  const bool driven = fastest_drive(group) > 0;
  for (int round = 0; deepest > deepest_overlap; ++round) {
    const bool in_doubt = driven && deepest > crushing_overlap;
    if (round >= (in_doubt ? 16 : 3)) break;
    const double residual = overlap_limit / 100 * size;
    find_shifts(deepest, overlap_limit, {residual, 1, residual, most_pile_sweeps, false});
    deepest = shift(1);
  }
  return deepest;
}

}  // namespace phasebox::physics
