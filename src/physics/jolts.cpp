#include "physics/jolts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace phasebox::physics {
namespace {

/// Times this close together, in a step of length h, are the same but for rounding.
double instant(double t, double h) {
  return std::max(std::numeric_limits<double>::epsilon() * std::abs(t), 1e-16 * h);
}

}  // namespace

JoltFinder::JoltFinder(const scene::Scene& scene, Prescribed& prescribed)
    : prescribed_(prescribed), scope_(scene) {
  for (const Prescribed::Carried& carried : prescribed.carried()) {
    if (std::ranges::any_of(courses_,
                            [&](const Course& other) { return other.carried.motion == carried.motion; }))
      continue;
    Course course{.carried = carried, .size = glm::length(prescribed.at(carried.motion, 0).position)};
    for (const std::string& text : *scene.particles[carried.particle].path) {
      const expr::Tree place = expr::unwound(scope_.parse(text));
      // A corner, as of abs or max, is a switch in the velocity.
      for (const expr::Tree& tree : {place, expr::derivative(place, "t")}) {
        for (const expr::Switch& seam : expr::switches(tree)) {
          course.seams.push_back({scope_.compile(seam.value), seam.at_whole_numbers});
          // Between the two edges of a pulse, the value that makes them must turn round.
          course.seams.push_back({scope_.compile(expr::derivative(seam.value, "t")), false});
        }
      }
    }
    courses_.push_back(std::move(course));
  }
}

bool JoltFinder::has_seam(const Course& course, double from, double to) {
  return std::ranges::any_of(course.seams, [&](const Seam& seam) {
    const auto piece_at = [&](double t) {
      scope_.t = t;
      const double value = seam.value();
      return seam.at_whole_numbers ? std::floor(value) : value > 0 ? 1 : value < 0 ? -1 : 0;
    };
    return std::abs(piece_at(from) - piece_at(to)) > 0;
  });
}

bool JoltFinder::is_rough(const Search& search, double from, double to) {
  const Pose start = pose(search, from);
  const Pose middle = pose(search, std::midpoint(from, to));
  const Pose end = pose(search, to);
  const auto misfit = [&](Vec3 Pose::* value, Vec3 Pose::* rate) {
    return glm::length(end.*value - start.*value -
                       (to - from) / 6 * (start.*rate + 4.0 * middle.*rate + end.*rate));
  };
  return misfit(&Pose::position, &Pose::velocity) > search.rounding ||
         search.h * misfit(&Pose::velocity, &Pose::acceleration) > search.rounding;
}

std::optional<Jolt> JoltFinder::look(Search& search, double from, double to) {
  if (--search.budget < 0 || !(has_seam(search.course, from, to) || is_rough(search, from, to)))
    return std::nullopt;
  if (to - from <= instant(to, search.h)) return confirm(search, from, to);
  const double middle = std::midpoint(from, to);
  const std::optional<Jolt> early = look(search, from, middle);
  return early ? early : look(search, middle, to);
}

/// Nothing if the pieces join smoothly there.
std::optional<Jolt> JoltFinder::confirm(const Search& search, double from, double to) {
  // A formula's parts may round to either side of the edge, and sign(0) lies half way up it.
  Jolt jolt{from - 2 * instant(to, search.h), to + 2 * instant(to, search.h)};
  const Pose before = pose(search, jolt.before);
  const Pose after = pose(search, jolt.after);
  const double speed = std::max(glm::length(before.velocity), glm::length(after.velocity));
  if (glm::distance(before.position, after.position) >
      search.rounding + 10 * (jolt.after - jolt.before) * speed)
    jolt.leaper = search.course.carried.particle;
  // A speed that grows without bound, as that of sqrt(t) does, has no value to jump to.
  const auto speed_at = [&](double t) { return glm::length(pose(search, t).velocity); };
  const bool bounded =
      speed <= 2 * std::max(speed_at(from - 1e-6 * search.h), speed_at(to + 1e-6 * search.h));
  const bool felt =
      jolt.leaper || (bounded && search.h * glm::distance(before.velocity, after.velocity) > search.rounding);
  return felt ? std::optional(jolt) : std::nullopt;
}

std::optional<Jolt> JoltFinder::first(double from, double to) {
  std::optional<Jolt> first;
  for (const Course& course : courses_) {
    // The budget is enough for some dozens of smooth seams, and bounds the time that one step can take.
    Search search{course, to - from, 1e-12 * course.size, 5000};
    const double uneven = std::lerp(from, to, 0.382);  // A whole number of swings would hide in the middle.
    for (const double t : {from, uneven, to}) {
      const Pose now = pose(search, t);
      const double travel = glm::length(now.velocity) * (1e-6 * search.h + 1e-12 * std::abs(t));
      search.rounding = std::max(search.rounding, 1e-12 * glm::length(now.position) + travel);
    }
    std::optional<Jolt> jolt = look(search, from, uneven);
    if (!jolt) jolt = look(search, uneven, to);
    if (jolt && (!first || jolt->before < first->before)) first = jolt;
  }
  return first;
}

}  // namespace phasebox::physics
