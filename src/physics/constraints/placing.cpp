// Large moves on the constraints: the start of a scene, and a drag by the mouse.

#include <algorithm>
#include <cmath>
#include <deque>

#include "physics/constraints/constraints.hpp"

namespace phasebox::physics {
namespace {

std::vector<Vec3> copy_points(ConstPoints x) {
  std::vector<Vec3> copy(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) copy[i] = x[i];
  return copy;
}

void restore_points(Points x, const std::vector<Vec3>& copy) {
  for (std::size_t i = 0; i < x.size(); ++i) x.set(i, copy[i]);
}

}  // namespace

/// Lowers each particle in proportion to the number of rods between it and a fixed point.
void Constraints::sag(Points x) {
  std::vector<std::vector<std::uint32_t>> neighbours(x.size());
  std::vector<int> depth(x.size(), 0);
  std::deque<std::uint32_t> reached;
  const auto reach = [&](std::uint32_t particle, int rods) {
    if (weight(particle) == 0 || depth[particle] > 0) return;
    depth[particle] = rods;
    reached.push_back(particle);
  };
  for (const Row& row : rows_) {
    if (weight(row.particle) == 0) reach(row.other, 1);
    if (weight(row.other) == 0) reach(row.particle, 1);
    if (!row.is_pair()) continue;
    neighbours[row.particle].push_back(row.other);
    neighbours[row.other].push_back(row.particle);
  }
  if (reached.empty()) reach(rows_.front().particle, 1);
  // A line that runs along gravity has to be bent across it.
  const Vec3& gravity = model_.scene().world.gravity;
  Vec3 down = gravity == Vec3(0) ? Vec3(0, -1, 0) : glm::normalize(gravity);
  if (std::abs(glm::dot(down, rows_.front().normal)) > 0.99) down = {-down.y, down.x + down.z, 0};
  for (; !reached.empty(); reached.pop_front()) {
    const std::uint32_t particle = reached.front();
    x.add(particle, 0.3 * length_ * depth[particle] * down);
    for (const std::uint32_t next : neighbours[particle]) reach(next, depth[particle] + 1);
  }
}

std::optional<Breach> Constraints::assemble(Points x) {
  constexpr int most_iterations = 200;
  if (std::optional<Breach> degenerate = find_degenerate(x)) return degenerate;
  for (std::size_t k = 0; k < size(); ++k) {
    const bool immovable = weight(rows_[k].particle) + weight(rows_[k].other) == 0;
    if (immovable && std::abs(rows_[k].gap) > 1e-6 * length_) return breach_of(k);
  }
  const std::vector<Vec3> given = copy_points(x);
  std::optional<Breach> breach = settle_positions(x, false, most_iterations);
  if (!breach) return std::nullopt;
  // Rods that are too long for a straight line can only push along it, and never find the way round.
  restore_points(x, given);
  rows(x);
  sag(x);
  return settle_positions(x, false, most_iterations) ? breach : std::nullopt;
}

/// Moves the particle to a place near by, and the others after it. False if they find no way to follow.
bool Constraints::pull(Points x, std::uint32_t particle, const Vec3& to) {
  // Sweeps draw the rods towards the place whether it is within reach or not.
  constexpr int sweeps = 40;
  std::vector<double> pinned = mobility_.inverse_mass;
  pinned[particle] = 0;
  x.set(particle, to);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const auto& kind : kinds_) kind->relax(x, pinned);
  }
  const std::vector<Vec3> drawn = copy_points(x);
  // Newton's method is quick if the place is within reach. If it is not, the particle has to give way.
  constexpr int iterations_within_reach = 8;
  dragged_ = particle;
  const bool reached = !settle_positions(x, false, iterations_within_reach);
  dragged_ = Row::ground;
  if (reached) return true;
  restore_points(x, drawn);
  return !project_positions(x);
}

std::vector<std::uint32_t> Constraints::drag(Points x, std::uint32_t particle, const Vec3& to) {
  // Short strides keep the linkage on its branch: an elbow stays bent the way that it was.
  constexpr int most_strides = 40;
  double stride = std::max(length_ / 2, glm::distance(x[particle], to) / 16);
  const double near = 1e-6 * length_;
  for (int i = 0; i < most_strides; ++i) {
    const std::vector<Vec3> before = copy_points(x);
    const double distance = glm::distance(x[particle], to);
    if (distance <= near) break;
    const double step = std::min(stride, distance);
    if (!pull(x, particle, x[particle] + step / distance * (to - x[particle])) ||
        glm::distance(x[particle], to) > distance + near) {
      restore_points(x, before);
      stride = step / 2;
    } else if (glm::distance(x[particle], before[particle]) < step / 300) {
      break;
    }
  }

  dragged_ = particle;
  // If it could not get there, the rods that would resist a further pull are taut.
  std::vector<std::uint32_t> taut;
  const Vec3 wanted = to - x[particle];
  rows(x);
  factor();
  for (std::size_t k = 0; k < size(); ++k) {
    const double side = rows_[k].particle == particle ? 1 : rows_[k].other == particle ? -1 : 0;
    multipliers_[k] = side * weight(particle) * glm::dot(rows_[k].normal, wanted);
  }
  solver_->solve(multipliers_);
  for (std::size_t k = 0; k < size() && glm::length(wanted) > 100 * near; ++k) {
    if (std::abs(multipliers_[k]) < glm::length(wanted) / 20) continue;
    taut.push_back(rows_[k].particle);
    if (rows_[k].other != Row::ground) taut.push_back(rows_[k].other);
  }
  dragged_ = Row::ground;
  return taut;
}

std::vector<std::uint32_t> find_taut(const Model& model, ConstPoints x) {
  // A line that bends by this angle is slack by a few parts in a billion.
  constexpr double straight = 1e-4;
  std::vector<std::vector<scene::End>> neighbours(x.size());
  for (const DrawnLink& link : model.contents().links) {
    if (link.rigid && link.from.particle) neighbours[*link.from.particle].push_back(link.to);
    if (link.rigid && link.to.particle) neighbours[*link.to.particle].push_back(link.from);
  }
  std::vector<bool> taut(x.size());
  const auto is_still = [&](const scene::End& end) {
    return !end.particle || (model.fixed(*end.particle) && !model.carried(*end.particle)) ||
           taut[*end.particle];
  };
  const auto place = [&](const scene::End& end) { return end.particle ? x[*end.particle] : end.point; };
  // Follows the rods straight on from a still end, and marks the line if it comes to another.
  const auto follow = [&](const scene::End& anchor, std::uint32_t first) {
    const Vec3 direction = glm::normalize(x[first] - place(anchor));
    for (std::vector<std::uint32_t> line{first};;) {
      const std::vector<scene::End>& ends = neighbours[line.back()];
      const auto next = std::ranges::find_if(ends, [&](const scene::End& end) {
        return glm::distance(glm::normalize(place(end) - x[line.back()]), direction) < straight;
      });
      if (next == ends.end()) return false;
      if (is_still(*next)) {
        for (const std::uint32_t particle : line) taut[particle] = true;
        return true;
      }
      line.push_back(*next->particle);
    }
  };
  for (bool more = true; std::exchange(more, false);) {
    for (std::uint32_t i = 0; i < x.size(); ++i) {
      for (const scene::End& end : neighbours[i])
        more = (!is_still({i}) && is_still(end) && follow(end, i)) || more;
    }
  }
  std::vector<std::uint32_t> found;
  for (std::uint32_t i = 0; i < x.size(); ++i) {
    if (taut[i]) found.push_back(i);
  }
  return found;
}

}  // namespace phasebox::physics
