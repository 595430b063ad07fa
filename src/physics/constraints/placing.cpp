// Large moves on the constraints: the start of a scene, and a drag by the mouse.

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "physics/constraints/constraints.hpp"

namespace phasebox::physics {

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
  if (std::abs(glm::dot(down, rows_.front().normal)) > tolerance::upright)
    down = {-down.y, down.x + down.z, 0};
  for (; !reached.empty(); reached.pop_front()) {
    const std::uint32_t particle = reached.front();
    x.add(particle, tolerance::sag * length_ * depth[particle] * down);
    for (const std::uint32_t next : neighbours[particle]) reach(next, depth[particle] + 1);
  }
}

std::optional<Breach> Constraints::assemble(Points x) {
  if (std::optional<Breach> degenerate = find_degenerate(x)) return degenerate;
  for (std::size_t k = 0; k < size(); ++k) {
    const bool immovable = weight(rows_[k].particle) + weight(rows_[k].other) == 0;
    if (immovable && std::abs(rows_[k].gap) > tolerance::same_place * length_) return breach_of(k);
  }
  const ode::Vector given = copy_of(x);
  std::optional<Breach> breach = project_positions(x, tolerance::assembling_iterations);
  if (!breach) return std::nullopt;
  // Rods that are too long for a straight line can only push along it, and never find the way round.
  copy_to(given, x);
  rows(x);
  sag(x);
  return project_positions(x, tolerance::assembling_iterations) ? breach : std::nullopt;
}

/// Moves the particle to a place near by, and the others after it. False if they find no way to follow.
bool Constraints::pull(Points x, std::uint32_t particle, const Vec3& to) {
  // Sweeps draw the rods towards the place whether it is within reach or not.
  dragged_ = mobility_.inverse_mass;
  dragged_[particle] = 0;
  x.set(particle, to);
  for (int sweep = 0; sweep < tolerance::drag_sweeps; ++sweep) relax(x);
  const ode::Vector drawn = copy_of(x);
  dragged_[particle] = mobility_.inverse_mass[particle] / tolerance::dragged_mass;
  const bool reached = !project_positions(x, tolerance::drag_iterations);
  dragged_.clear();
  if (reached) return true;
  // The particle has to give way.
  copy_to(drawn, x);
  return !project_positions(x);
}

std::vector<std::uint32_t> Constraints::drag(Points x, std::uint32_t particle, const Vec3& to) {
  // Short strides keep the linkage on its branch: an elbow stays bent the way that it was.
  double stride = std::max(length_ / 2, glm::distance(x[particle], to) / tolerance::drag_strides);
  const double near = tolerance::same_place * length_;
  for (int i = 0; i < tolerance::most_strides; ++i) {
    const ode::Vector before = copy_of(x);
    const double distance = glm::distance(x[particle], to);
    if (distance <= near) break;
    const double step = std::min(stride, distance);
    if (!pull(x, particle, x[particle] + step / distance * (to - x[particle])) ||
        glm::distance(x[particle], to) > distance + near) {
      copy_to(before, x);
      stride = step / 2;
    } else if (glm::distance(x[particle], ConstPoints(before)[particle]) < tolerance::least_gain * step) {
      break;
    }
  }

  // If it could not get there, the rods that would resist a further pull are taut.
  std::vector<std::uint32_t> taut;
  const Vec3 wanted = to - x[particle];
  if (glm::length(wanted) <= tolerance::out_of_reach * length_) return taut;
  dragged_ = mobility_.inverse_mass;
  dragged_[particle] /= tolerance::dragged_mass;
  ode::Vector acceleration(3 * x.size());
  Points(acceleration).set(particle, weight(particle) * wanted);
  project_velocities(x, Points(acceleration));
  dragged_.clear();
  for (std::size_t k = 0; k < size(); ++k) {
    if (std::abs(multipliers_[k]) >= tolerance::taut_share * glm::length(wanted))
      taut.insert(taut.end(), {rows_[k].particle, rows_[k].second()});
  }
  return taut;
}

std::vector<std::uint32_t> find_taut(const Model& model, ConstPoints x) {
  std::vector<std::vector<scene::End>> neighbours(x.size());
  for (const DrawnLink& link : model.contents().links) {
    if (link.rigid && link.from.particle) neighbours[*link.from.particle].push_back(link.to);
    if (link.rigid && link.to.particle) neighbours[*link.to.particle].push_back(link.from);
  }
  std::set<std::uint32_t> taut;
  const auto is_still = [&](const scene::End& end) {
    return !end.particle || (model.fixed(*end.particle) && !model.carried(*end.particle)) ||
           taut.contains(*end.particle);
  };
  const auto place = [&](const scene::End& end) { return end.particle ? x[*end.particle] : end.point; };
  // Follows the rods straight on from a still end, and marks the line if it comes to another.
  const auto follow = [&](const scene::End& anchor, std::uint32_t first) {
    const Vec3 direction = glm::normalize(x[first] - place(anchor));
    for (std::vector<std::uint32_t> line{first};;) {
      const std::vector<scene::End>& ends = neighbours[line.back()];
      const auto next = std::ranges::find_if(ends, [&](const scene::End& end) {
        return glm::distance(glm::normalize(place(end) - x[line.back()]), direction) < tolerance::straight;
      });
      if (next == ends.end()) return false;
      if (is_still(*next)) {
        taut.insert(line.begin(), line.end());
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
  return {taut.begin(), taut.end()};
}

}  // namespace phasebox::physics
