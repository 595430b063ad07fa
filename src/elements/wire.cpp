// [[wire]]: keeps a bead where an expression C of its own x, y and z is zero. In a plane that is a curve; in
// space it is a surface, and two wires on one bead make a curve. With H the Hessian of C,
//
//   C' = ∇C . v,    C'' = ∇C . a + v . H v.
//
// The derivatives are exact: they are taken of the expression itself.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>
#include <stdexcept>

#include "base/text.hpp"
#include "elements/shared_keys.hpp"
#include "expr/graph.hpp"
#include "physics/constraint.hpp"
#include "physics/model.hpp"
#include "physics/scope.hpp"

namespace phasebox::elements {
namespace {

struct Wire {
  std::uint32_t on = 0;
  std::string expression;

  bool operator==(const Wire&) const = default;
};

/// One wire's expression, with its derivatives.
class Surface {
 public:
  Surface(physics::Scope& scope, const std::string& text) : Surface(scope, scope.parse(text)) {}

  physics::ConstraintRow row(const Vec3& x, const Vec3& v) const {
    std::array<double, 5> values{};
    scope_.load_own(x, v, 1);
    first_(values);
    const Vec3 gradient(values[1], values[2], values[3]);
    const double steepness = glm::length(gradient);
    if (!(steepness > 0) || !std::isfinite(steepness + values[0] + values[4])) return {};
    return {.n = gradient / steepness, .error = values[0] / steepness, .bend = values[4] / steepness};
  }

  physics::Curvature curvature(const Vec3& x, const Vec3& v) const {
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

  /// The nearest point of the wire, by going to the nearest point of one tangent plane after another.
  Vec3 foot_of(const Vec3& x) const {
    constexpr int iterations = 8;
    Vec3 foot = x;
    for (int i = 0; i < iterations; ++i) {
      const physics::ConstraintRow here = row(foot, Vec3(0));
      if (here.n == Vec3(0)) break;
      const Vec3 next = x - (here.error + glm::dot(here.n, x - foot)) * here.n;
      if (std::exchange(foot, next) == next) break;
    }
    return foot;
  }

  bool piecewise() const { return piecewise_; }

  /// A bend's turn shrinks with the stretch that is looked at, and a corner's does not.
  bool has_corner_between(Vec3 from, Vec3 to) const {
    const auto turn = [&](const Vec3& a, const Vec3& b) {
      const Vec3 first = row(a, Vec3(0)).n;
      const Vec3 second = row(b, Vec3(0)).n;
      // Beside the wire its formula may have no value.
      return first == Vec3(0) || second == Vec3(0) ? 0 : glm::distance(first, second);
    };
    for (int halvings = 0; halvings < 24; ++halvings) {
      if (!(turn(from, to) > 0.02)) return false;
      const Vec3 middle = (from + to) / 2.0;
      (turn(from, middle) > turn(middle, to) ? to : from) = middle;
    }
    // The formula may have a crease beside the wire that smooths out on it, as a cycloid's has.
    return turn(foot_of(from), foot_of(to)) > 0.02;
  }

 private:
  Surface(physics::Scope& scope, const expr::Tree& c)
      : scope_(scope),
        first_(scope.compile(first_trees(c))),
        second_(scope.compile(second_trees(c))),
        piecewise_(!expr::switches(along_velocity(c)).empty()) {}

  static void append_gradient(const expr::Tree& tree, std::vector<expr::Tree>& trees) {
    for (const char* axis : {"x", "y", "z"}) trees.push_back(derivative(tree, axis));
  }

  /// v . ∇, which applied twice gives v . H v.
  static expr::Tree along_velocity(const expr::Tree& tree) {
    return derivative(tree, "x") * expr::Tree::named("vx") + derivative(tree, "y") * expr::Tree::named("vy") +
           derivative(tree, "z") * expr::Tree::named("vz");
  }

  /// C, ∇C and v . H v.
  static std::vector<expr::Tree> first_trees(const expr::Tree& c) {
    std::vector<expr::Tree> trees{c};
    append_gradient(c, trees);
    trees.push_back(along_velocity(along_velocity(c)));
    return trees;
  }

  /// ∇C, H and ∇(v . H v).
  static std::vector<expr::Tree> second_trees(const expr::Tree& c) {
    std::vector<expr::Tree> trees;
    append_gradient(c, trees);
    for (const char* axis : {"x", "y", "z"}) append_gradient(derivative(c, axis), trees);
    append_gradient(along_velocity(along_velocity(c)), trees);
    return trees;
  }

  physics::Scope& scope_;
  expr::Expression first_;
  expr::Expression second_;
  bool piecewise_;
};

class Wires final : public physics::Constraint {
 public:
  explicit Wires(const Scene& scene) : scene_(scene), scope_(scene) {
    for (const Wire& wire : all<Wire>(scene))
      beads_.push_back(
          {wire.on, &surfaces_.try_emplace(wire.expression, scope_, wire.expression).first->second});
  }

  std::size_t count() const override { return beads_.size(); }

  physics::ConstraintSource source(std::size_t k) const override {
    return {"wire", k, "the wire of " + base::in_quotes(particle_name(scene_, beads_[k].particle))};
  }

  void measure(physics::ConstPoints x, physics::ConstPoints v,
               std::span<physics::ConstraintRow> rows) override {
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const auto [i, surface] = beads_[k];
      rows[k] = surface->row(x[i], v.size() == 0 ? Vec3(0) : v[i]);
      rows[k].a = i;
    }
  }

  physics::Curvature curvature(std::size_t k, physics::ConstPoints x, physics::ConstPoints v) override {
    const auto [i, surface] = beads_[k];
    return surface->curvature(x[i], v[i]);
  }

  void relax(physics::Points x, std::span<const double> inverse_mass) override {
    for (const auto [i, surface] : beads_) {
      const physics::ConstraintRow row = surface->row(x[i], Vec3(0));
      if (inverse_mass[i] > 0) x.add(i, -row.error * row.n);
    }
  }

  bool may_have_corners() const override {
    return std::ranges::any_of(surfaces_, [](const auto& entry) { return entry.second.piecewise(); });
  }

  std::optional<std::size_t> corner_between(physics::ConstPoints from, physics::ConstPoints to) override {
    for (std::size_t k = 0; k < beads_.size(); ++k) {
      const auto [i, surface] = beads_[k];
      if (surface->piecewise() && surface->has_corner_between(from[i], to[i])) return k;
    }
    return std::nullopt;
  }

  double largest_distance(physics::ConstPoints x) override {
    double largest = 0;
    for (const auto [i, surface] : beads_) {
      const Vec3 foot = surface->foot_of(x[i]);
      // Far from a sharp bend the search may not settle. What it leaves is counted too.
      largest = std::max(largest, glm::distance(x[i], foot) + std::abs(surface->row(foot, Vec3(0)).error));
    }
    return largest;
  }

 private:
  struct Bead {
    std::uint32_t particle;
    const Surface* surface;
  };

  const Scene& scene_;
  physics::Scope scope_;
  std::map<std::string, Surface> surfaces_;  ///< Many beads may be on one wire.
  std::vector<Bead> beads_;
};

bool has_wires(const Scene& scene) { return !all<Wire>(scene).empty(); }

void join_wires(const Scene& scene, Assembly& model) {
  if (has_wires(scene))
    model.add_constraint([](const physics::Model& made) { return std::make_unique<Wires>(made.scene()); });
}

void check_wire(Table& table, Reading& reading) {
  if (!reading.sound) return;
  const Wire& wire = all<Wire>(reading.scene).back();
  check_constrainable(table["on"], reading.scene, wire.on);
  using enum expr::Op;
  const expr::Op last = expr::parse(wire.expression).nodes().back().op;
  if (std::ranges::count(std::array{less, less_or_equal, equal, unequal, both, either}, last) > 0)
    table["expr"].fail(
        "is a comparison; write what is zero on the wire, as y - x^2 for the parabola y = x^2");
}

std::vector<Shape> wire_outline(const Scene& scene, std::size_t index, double /*t*/) {
  const Wire& wire = all<Wire>(scene)[index];
  const auto scope = std::make_shared<physics::Scope>(scene);
  const auto function_of = [&](const std::string& text) {
    return [scope, compiled = scope->compile(text)](const Vec3& at) {
      scope->load_own(at, Vec3(0), 1);
      return compiled();
    };
  };
  const bool listed = wire.on < scene.particles.size();
  scene::ZeroSet set{function_of(wire.expression), listed ? scene.particles[wire.on].position : Vec3(0),
                     wire.expression, scope->parse(wire.expression).reads("z")};
  for (const Wire& other : all<Wire>(scene)) {
    if (other.on != wire.on || other.expression == wire.expression) continue;
    set.second = function_of(other.expression);
    set.formula =
        std::min(wire.expression, other.expression) + '\n' + std::max(wire.expression, other.expression);
  }
  return {set};
}

/// "x", "(x - 2)" or "(x + 2)".
std::string offset_from(const char* axis, double origin) {
  origin = scene::without_noise(origin);
  if (origin == 0) return axis;
  return fmt::format("({} {} {})", axis, origin > 0 ? '-' : '+', base::format_number(std::abs(origin)));
}

/// A parabola with the last particle at its foot.
Blueprint new_parabola(const Placement& at) {
  if (at.scene.particles.empty()) throw std::invalid_argument("a wire needs a particle; add one first");
  const scene::Particle& bead = at.scene.particles.back();
  return {.entries = {{"on", Value::text(bead.name)},
                      {"expr", Value::text(offset_from("y", bead.position.y) + " - " +
                                           offset_from("x", bead.position.x) + "^2")}}};
}

/// A hoop through the end that is a particle, about the other.
Blueprint new_hoop(const Placement& at) {
  const scene::End& bead = at.to.particle ? at.to : at.from;
  const Vec3 center = at.to.particle ? at.from.point : at.to.point;
  const double radius =
      glm::distance(center, starting_bodies(at.scene).at(bead.particle.value_or(0)).position);
  const std::string circle =
      fmt::format("{}^2 + {}^2 - {}^2", offset_from("x", center.x), offset_from("y", center.y),
                  base::format_number(scene::without_noise(radius)));
  return {.entries = {{"on", at.spell(bead)}, {"expr", Value::text(circle)}}};
}

}  // namespace

Element wire_element() {
  return {{
              .table = "wire",
              .list = list_of<Wire>(),
              .keys =
                  {
                      into(&Wire::on, {.name = "on",
                                       .type = Type::particle,
                                       .help = "The bead's name",
                                       .label = "Bead",
                                       .required = true}),
                      into(&Wire::expression,
                           {.name = "expr",
                            .type = Type::expression,
                            .help = "Of x, y and z. The bead stays where it is zero: y - x^2 is a parabola.",
                            .label = "Zero on",
                            .required = true,
                            .use = Use::place}),
                  },
              .check = check_wire,
              .constrains = has_wires,
              .outline = wire_outline,
              .example = new_parabola,
              .tools = {{"Wire", 'U',
                         "Drag from a centre to a particle to thread it on a hoop. Type any other curve in "
                         "the inspector.",
                         Gesture::join, new_hoop}},
          },
          join_wires};
}

}  // namespace phasebox::elements
