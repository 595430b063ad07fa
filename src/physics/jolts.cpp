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

struct Stretch final : StateOf<expr::Interval> {
  Stretch(double from, double to) : StateOf({from, to}, expr::Interval(1), {}) {}

  // A path reads only the time.
  expr::Interval value(std::size_t /*index*/) const override { return {}; }
  expr::Interval rate(std::size_t /*index*/) const override { return {}; }
};

}  // namespace

JoltFinder::JoltFinder(const Model& model, const Mobility& mobility, Prescribed& prescribed)
    : prescribed_(prescribed), scope_(model.scene()) {
  for (const Prescribed::Carried& carried : prescribed.carried()) {
    const auto is_same = [&](const Path& other) { return other.carried.motion == carried.motion; };
    if (std::ranges::any_of(paths_, is_same)) continue;
    Path path{.carried = carried,
              .size = glm::length(prescribed.at(carried.motion, model.scene().start).position)};
    for (const std::string& text : *model.scene().particles[carried.particle].path)
      path.coordinates.emplace_back(scope_, model, mobility, expr::unwound(scope_.parse(text)));
    paths_.push_back(std::move(path));
  }
}

std::optional<Jolt> JoltFinder::look(Search& search, double from, double to) {
  const Stretch stretch(from, to);
  const auto is_smooth = [&](Quantity& x) {
    return x.value<expr::Interval>(stretch).continuous && x.rate<expr::Interval>(stretch).continuous;
  };
  if (--search.budget < 0 || std::ranges::all_of(search.path.coordinates, is_smooth)) return std::nullopt;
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
    jolt.leaper = search.path.carried.particle;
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
  for (Path& path : paths_) {
    // The budget is enough for some dozens of smooth seams, and bounds the time that one step can take.
    Search search{path, to - from, 1e-12 * path.size, 5000};
    const double uneven = std::lerp(from, to, 0.382);  // A whole number of swings would hide in the middle.
    for (const double t : {from, uneven, to}) {
      const Pose now = pose(search, t);
      const double travel = glm::length(now.velocity) * (1e-6 * search.h + 1e-12 * std::abs(t));
      search.rounding = std::max(search.rounding, 1e-12 * glm::length(now.position) + travel);
    }
    const std::optional<Jolt> jolt = look(search, from, to);
    if (jolt && (!first || jolt->before < first->before)) first = jolt;
  }
  return first;
}

}  // namespace phasebox::physics
