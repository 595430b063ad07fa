// [[wire]]: keeps a bead where an expression C of its own x, y and z is zero. In a plane that is a curve; in
// space it is a surface, and two wires on one bead make a curve. With H the Hessian of C,
//
//   C' = ∇C . v,    C'' = ∇C . a + v . H v.
//
// The derivatives are exact: they are taken of the expression itself.

#include <fmt/format.h>

#include <array>
#include <map>
#include <stdexcept>

#include "base/text.hpp"
#include "elements/shared_keys.hpp"
#include "elements/wire_surface.hpp"
#include "expr/graph.hpp"
#include "physics/model.hpp"

namespace phasebox::elements {
namespace {

struct Wire {
  std::uint32_t on = 0;
  std::string expression;

  bool operator==(const Wire&) const = default;
};

class Wires final : public physics::Constraint {
 public:
  explicit Wires(const physics::Model& model) : scene_(model.scene()), scope_(scene_) {
    for (const Wire& wire : all<Wire>(scene_)) {
      const Vec3 start = model.positions(model.start())[wire.on];
      const auto surface =
          surfaces_.try_emplace(wire.expression, scope_, wire.expression, start, scene_.simulation.dt).first;
      beads_.push_back({wire.on, &surface->second});
    }
  }

  std::size_t count() const override { return beads_.size(); }

  physics::ConstraintSource source(std::size_t k) const override {
    return {"wire", k, "the wire of " + base::in_quotes(particle_name(scene_, beads_[k].particle))};
  }

  physics::Row row(std::size_t k, physics::ConstPoints x, physics::ConstPoints v) override {
    const auto [i, surface] = beads_[k];
    physics::Row row = surface->row(x[i], v.size() == 0 ? Vec3(0) : v[i]);
    row.particle = i;
    row.two_sided = true;
    return row;
  }

  physics::Curvature curvature(std::size_t k, physics::ConstPoints x, physics::ConstPoints v) override {
    const auto [i, surface] = beads_[k];
    return surface->curvature(x[i], v[i]);
  }

  void relax(physics::Points x, std::span<const double> inverse_mass) override {
    for (const auto [i, surface] : beads_) {
      const physics::Row row = surface->row(x[i], Vec3(0));
      if (inverse_mass[i] > 0) x.add(i, -row.gap * row.normal);
    }
  }

  std::optional<std::pair<std::size_t, physics::Kink>> kink_within(physics::ConstPoints x,
                                                                   physics::ConstPoints v,
                                                                   double h) override {
    std::optional<std::pair<std::size_t, physics::Kink>> first;
    for (std::size_t k = 0; k < beads_.size(); ++k) {
      const auto [i, surface] = beads_[k];
      const auto kink = surface->kink_within(x[i], v[i], h);
      if (kink && (!first || kink->time < first->second.time)) first.emplace(k, *kink).second.particle = i;
    }
    return first;
  }

  double largest_distance(physics::ConstPoints x) override {
    double largest = 0;
    for (const auto [i, surface] : beads_) {
      const Vec3 foot = surface->foot_of(x[i], Vec3(0));
      // Far from a sharp bend the search may not settle. What it leaves is counted too.
      largest = std::max(largest, glm::distance(x[i], foot) + std::abs(surface->row(foot, Vec3(0)).gap));
    }
    return largest;
  }

 private:
  struct Bead {
    std::uint32_t particle;
    const WireSurface* surface;
  };

  const Scene& scene_;
  physics::Scope scope_;
  std::map<std::string, WireSurface> surfaces_;  ///< Many beads may be on one wire.
  std::vector<Bead> beads_;
};

bool has_wires(const Scene& scene) { return !all<Wire>(scene).empty(); }

void join_wires(const Scene& scene, Assembly& model) {
  if (has_wires(scene))
    model.add_constraint([](const physics::Model& made) { return std::make_unique<Wires>(made); });
}

void check_wire(Table& table, Reading& reading) {
  if (!reading.sound) return;
  const Wire& wire = all<Wire>(reading.scene).back();
  check_constrainable(table["on"], reading.scene, wire.on);
  using enum expr::Op;
  const expr::Op last = expr::parse(wire.expression, reading.names.vocabulary()).nodes().back().op;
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
