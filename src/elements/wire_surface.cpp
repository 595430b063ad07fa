#include "elements/wire_surface.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/matrix.hpp>
#include <utility>

#include "expr/graph.hpp"

namespace phasebox::elements {
namespace {

using physics::Row;

/// East, north-east and so on.
constexpr std::array<std::array<double, 2>, 8> compass{
    {{1, 0}, {0.7, 0.7}, {0, 1}, {-0.7, 0.7}, {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}}};

void append_gradient(const expr::Tree& tree, std::vector<expr::Tree>& trees) {
  for (const char* axis : {"x", "y", "z"}) trees.push_back(derivative(tree, axis));
}

/// v . ∇, which applied twice gives v . H v.
expr::Tree along_velocity(const expr::Tree& tree) {
  return derivative(tree, "x") * expr::Tree::named("vx") + derivative(tree, "y") * expr::Tree::named("vy") +
         derivative(tree, "z") * expr::Tree::named("vz");
}

std::vector<expr::Tree> first_trees(const expr::Tree& c) {
  std::vector<expr::Tree> trees{c};
  append_gradient(c, trees);
  trees.push_back(along_velocity(along_velocity(c)));
  return trees;
}

std::vector<expr::Tree> second_trees(const expr::Tree& c) {
  std::vector<expr::Tree> trees;
  append_gradient(c, trees);
  for (const char* axis : {"x", "y", "z"}) append_gradient(derivative(c, axis), trees);
  append_gradient(along_velocity(along_velocity(c)), trees);
  return trees;
}

Vec3 tangent_of(const Vec3& normal) { return {-normal.y, normal.x, 0}; }

double norm_of(const glm::dmat2& m) { return std::max(glm::length(m[0]), glm::length(m[1])); }

}  // namespace

WireSurface::WireSurface(physics::Scope& scope, const std::string& text, const Vec3& start, double dt)
    : scope_(scope),
      first_(scope.compile(first_trees(scope.parse(text)))),
      second_(scope.compile(second_trees(scope.parse(text)))),
      piecewise_(!expr::switches(along_velocity(scope.parse(text))).empty()),
      dt_(dt) {
  if (scope.parse(text).reads("z")) return;
  const auto [gradient, hessian] = gradient_and_hessian(start);
  const double size = glm::length(gradient) / norm_of(hessian);
  if (!std::isnormal(size)) return;
  for (int doublings = -1; doublings <= 5; ++doublings) {
    for (const auto& [east, north] : compass)
      look_for_crossing(Flat(start) + std::ldexp(size, doublings) * Flat(east, north),
                        std::ldexp(size, doublings));
  }
}

std::pair<glm::dvec2, glm::dmat2> WireSurface::gradient_and_hessian(const Flat& x) const {
  std::array<double, 15> values{};
  scope_.load_own(Vec3(x, 0), Vec3(0), 1);
  second_(values);
  return {{values[0], values[1]}, {values[3], values[4], values[6], values[7]}};
}

/// A crossing is a saddle of C at which C is 0. Newton's method finds the saddle.
void WireSurface::look_for_crossing(Flat x, double size) {
  Flat step(HUGE_VAL);
  for (int i = 0; i < 16 && glm::length(step) > 1e-12 * size; ++i) {
    const auto [gradient, hessian] = gradient_and_hessian(x);
    step = glm::inverse(hessian) * gradient;
    x -= step;
  }
  const glm::dmat2 h = gradient_and_hessian(x).second;
  const double opening = std::sqrt(-glm::determinant(h));
  std::array<double, 5> values{};
  first_(values);
  const bool on_wire = std::abs(values[0]) <= 1e-14 * opening * std::pow(size + glm::length(x), 2);
  const auto is_known = [&](const Crossing& old) { return glm::distance(old.place, x) < old.radius; };
  if (!(glm::length(step) <= 1e-12 * size && opening > 1e-3 * norm_of(h) && on_wire) ||
      std::ranges::any_of(crossings_, is_known))
    return;

  // The branches run where d . H d = 0.
  const double q = -h[0][1] - std::copysign(opening, h[0][1]);
  Crossing crossing{x, {glm::normalize(Flat(q, h[0][0])), glm::normalize(Flat(h[1][1], q))}, 4 * size};
  const auto is_alike = [&](const auto& way) {
    return norm_of(gradient_and_hessian(x + crossing.radius * Flat(way[0], way[1])).second - h) <=
           opening / 2;
  };
  for (int i = 0; i < 100 && !std::ranges::all_of(compass, is_alike); ++i) crossing.radius *= 0.8;
  crossings_.push_back(crossing);
}

Row WireSurface::level_row(const Vec3& x, const Vec3& v) const {
  std::array<double, 5> values{};
  scope_.load_own(x, v, 1);
  first_(values);
  const Vec3 gradient(values[1], values[2], values[3]);
  const double steepness = glm::length(gradient);
  if (!(steepness > 0) || !std::isfinite(steepness + values[0] + values[4])) return {};
  return {.normal = gradient / steepness, .gap = values[0] / steepness, .rate = values[4] / steepness};
}

std::optional<Row> WireSurface::branch_at(const Vec3& x, const Vec3& v) const {
  const auto crossing = std::ranges::find_if(
      crossings_, [&](const Crossing& near) { return glm::distance(Flat(x), near.place) < near.radius; });
  if (crossing == crossings_.end()) return std::nullopt;
  // At the crossing itself only the velocity tells the branches apart, and at rest only the position.
  const glm::dmat2 to_branches = glm::inverse(crossing->branches);
  const Flat along = to_branches * (Flat(x) - crossing->place);
  const Flat heading = to_branches * (dt_ * Flat(v));
  const int own = std::hypot(along[0], heading[0]) >= std::hypot(along[1], heading[1]) ? 0 : 1;

  // In the other branch's direction C is nearly linear, so Newton's method cannot stray onto that. It keeps
  // clear of the very middle, where rounding is all that is left of ∇C.
  const double clear = std::copysign(std::max(std::abs(along[own]), 3e-4 * crossing->radius), along[own]);
  const Vec3 across(crossing->branches[1 - own], 0);
  Vec3 foot(crossing->place + clear * crossing->branches[own], x.z);
  Row there;
  for (int i = 0; i < 6; ++i) {
    there = level_row(foot, Vec3(0));
    foot -= there.gap / glm::dot(there.normal, across) * across;
  }
  const Vec3 tangent = tangent_of(there.normal);
  const double curvature = level_row(foot, tangent).rate;
  const double beyond = glm::dot(tangent, x - foot);
  const double side = std::copysign(1.0, glm::dot(there.normal, across));
  return Row{.normal = side * glm::normalize(there.normal + curvature * beyond * tangent),
             .gap = side * (glm::dot(there.normal, x - foot) + curvature / 2 * beyond * beyond),
             .rate = side * curvature};
}

Row WireSurface::row(const Vec3& x, const Vec3& v) const {
  std::optional<Row> branch = branch_at(x, v);
  if (!branch) return level_row(x, v);
  branch->rate *= std::pow(glm::dot(v, tangent_of(branch->normal)), 2);
  return *branch;
}

physics::Curvature WireSurface::curvature(const Vec3& x, const Vec3& v) const {
  if (const auto branch = branch_at(x, v))
    return {branch->rate * glm::outerProduct(tangent_of(branch->normal), tangent_of(branch->normal))};
  std::array<double, 15> values{};
  scope_.load_own(x, v, 1);
  second_(values);
  const double steepness = std::hypot(values[0], values[1], values[2]);
  if (!(steepness > 0)) return {};
  const auto vector = [&](std::size_t i) {
    return Vec3(values[3 * i], values[3 * i + 1], values[3 * i + 2]) / steepness;
  };
  return {{vector(1), vector(2), vector(3)}, vector(4)};
}

Vec3 WireSurface::foot_of(const Vec3& x, const Vec3& v) const {
  constexpr int iterations = 8;
  Vec3 foot = x;
  for (int i = 0; i < iterations; ++i) {
    const Row here = row(foot, v);
    if (here.normal == Vec3(0)) break;
    const Vec3 next = x - (here.gap + glm::dot(here.normal, x - foot)) * here.normal;
    if (std::exchange(foot, next) == next) break;
  }
  return foot;
}

std::optional<physics::Kink> WireSurface::kink_within(const Vec3& x, const Vec3& v, double h) const {
  // On the way to a cusp the normal turns right round.
  const Row here = row(x, v);
  const bool turns = glm::dot(here.normal, row(x + h * v, v).normal) < 0.5;
  if (turns && std::abs(here.gap) < h * glm::length(v) && ends_within(x, v, h))
    return physics::Kink{.is_cusp = true};
  const std::optional<Vec3> place = piecewise_ ? beyond_corner(x, x + h * v) : std::nullopt;
  if (!place) return std::nullopt;
  // As round a bend, however tight, the velocity turns with the normal.
  const Vec3 next = level_row(*place, Vec3(0)).normal;
  const Vec3 middle = here.normal + next;
  const Vec3 mirrored = v - 2 * glm::dot(v, middle) / glm::dot(middle, middle) * middle;
  return physics::Kink{false, glm::distance(x, *place) / glm::length(v), *place,
                       glm::reflect(mirrored, next)};
}

/// Walks along the wire, in ever shorter strides where it cannot find it ahead.
bool WireSurface::ends_within(const Vec3& x, const Vec3& v, double h) const {
  const double speed = glm::length(v);
  Vec3 here = foot_of(x, v);
  Vec3 ahead = v / speed;
  const auto find = [&](const Vec3& way, double stride, double miss) -> std::optional<Vec3> {
    const Vec3 foot = foot_of(here + stride * way, speed * way);
    const Row there = row(foot, speed * way);
    const bool found = there.normal != Vec3(0) && std::abs(there.gap) <= 1e-7 * stride &&
                       glm::distance(foot, here + stride * way) <= miss * stride;
    return found ? std::optional(foot) : std::nullopt;
  };
  double left = h * speed;
  double stride = left;
  for (int i = 0; stride > 1e-5 * h * speed; ++i) {
    const std::optional<Vec3> next = find(ahead, stride, 0.2);
    if (i == 300 || (next && stride >= left)) return false;
    if (next) {
      ahead = glm::normalize(physics::tangential(ahead, row(*next, speed * ahead).normal));
      here = *next;
      left -= stride;
    }
    stride = next ? std::min(2 * stride, left + stride / 2) : stride / 2;
  }
  // Round a corner it goes on in some other direction, and at a cusp only back.
  const Vec3 aside = row(here, speed * ahead).normal;
  return std::ranges::none_of(compass, [&](const auto& way) {
    return way[0] > -1 && find(way[0] * ahead + way[1] * aside, 0.01 * h * speed, 0.45);
  });
}

/// A bend's turn shrinks with the stretch that is looked at, and a corner's does not. Returns a
/// point just past the corner.
std::optional<Vec3> WireSurface::beyond_corner(Vec3 from, Vec3 to) const {
  const auto turn = [&](const Vec3& a, const Vec3& b) {
    const Vec3 first = level_row(a, Vec3(0)).normal;
    const Vec3 second = level_row(b, Vec3(0)).normal;
    // Beside the wire its formula may have no value.
    return first == Vec3(0) || second == Vec3(0) ? 0 : glm::distance(first, second);
  };
  for (int halvings = 0; halvings < 24; ++halvings) {
    if (!(turn(from, to) > 0.02)) return std::nullopt;
    const Vec3 middle = (from + to) / 2.0;
    (turn(from, middle) > turn(middle, to) ? to : from) = middle;
  }
  // The formula may have a crease beside the wire that smooths out on it, as a cycloid's has.
  if (!(turn(foot_of(from, Vec3(0)), foot_of(to, Vec3(0))) > 0.02)) return std::nullopt;
  return 2.0 * to - from;
}

}  // namespace phasebox::elements
