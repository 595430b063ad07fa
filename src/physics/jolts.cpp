#include "physics/jolts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace phasebox::physics {

JoltFinder::JoltFinder(const scene::Scene& scene, Prescribed& prescribed)
    : prescribed_(prescribed), scope_(scene) {
  std::vector<expr::Tree> seen;
  for (const auto& carried : prescribed.carried()) {
    for (const std::string& text : *scene.particles[carried.particle].path) {
      const expr::Tree place = scope_.parse(text);
      // A corner, as of abs or max, is a switch in the velocity.
      for (const expr::Tree& tree : {place, expr::derivative(place, "t")}) {
        for (const expr::Switch& seam : expr::switches(tree)) {
          if (!seam.at_whole_numbers && std::ranges::count(seen, seam.value) > 0) continue;
          if (!seam.at_whole_numbers) seen.push_back(seam.value);
          seams_.push_back({scope_.compile(seam.value), seam.at_whole_numbers});
        }
      }
    }
  }
}

/// Numbers that stay the same for as long as every path is on the same piece.
std::vector<double> JoltFinder::pieces_at(double t) {
  scope_.t = t;
  std::vector<double> pieces;
  pieces.reserve(seams_.size());
  for (const Seam& seam : seams_) {
    const double value = seam.value();
    const double piece = seam.at_whole_numbers ? std::floor(value) : value > 0 ? 1 : value < 0 ? -1 : 0;
    pieces.push_back(std::isnan(piece) ? 0 : piece);
  }
  return pieces;
}

std::optional<Jolt> JoltFinder::first_seam(double from, double to, double h) {
  constexpr int samples = 5;  // As for a caution.
  const std::vector<double> start = pieces_at(from);
  for (int k = 1; k <= samples; ++k) {
    Jolt seam{from, std::lerp(from, to, static_cast<double>(k) / samples)};
    if (pieces_at(seam.after) == start) continue;
    while (seam.after - seam.before > 1e-16 * h && std::nextafter(seam.before, to) < seam.after) {
      const double middle = std::midpoint(seam.before, seam.after);
      (pieces_at(middle) == start ? seam.before : seam.after) = middle;
    }
    return seam;
  }
  return std::nullopt;
}

/// False if every path joins its pieces smoothly there.
bool JoltFinder::is_felt(Jolt& seam, double from, double to) {
  const double h = to - from;
  bool felt = false;
  for (const auto& [particle, motion] : prescribed_.carried()) {
    double rounding = 0;
    for (const double t : {0.0, from, seam.before, seam.after, to}) {
      const Pose& pose = prescribed_.at(motion, t);
      const double travel = glm::length(pose.velocity) * (1e-6 * h + 1e-12 * std::abs(t));
      rounding = std::max(rounding, 1e-12 * glm::length(pose.position) + travel);
    }
    const Pose before = prescribed_.at(motion, seam.before);
    const Pose after = prescribed_.at(motion, seam.after);
    if (glm::distance(before.position, after.position) > rounding) seam.leaper = particle;
    felt = felt || seam.leaper || h * glm::distance(before.velocity, after.velocity) > rounding;
  }
  return felt;
}

std::optional<Jolt> JoltFinder::first(double from, double to) {
  if (seams_.empty()) return std::nullopt;
  constexpr int most_seams = 64;  // Bounds the time that one step can take.
  std::optional<Jolt> seam = first_seam(from, to, to - from);
  for (int count = 1; seam && !is_felt(*seam, from, to); ++count)
    seam = count < most_seams ? first_seam(seam->after, to, to - from) : std::nullopt;
  return seam;
}

}  // namespace phasebox::physics
