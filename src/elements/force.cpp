// [[force]]: a force that the author types, F(x, v, t). With a potential U it counts in the energy; without
// one, its power F . v is booked as work. physics/fields.hpp compiles the expressions.

#include "physics/force.hpp"

#include "elements/element.hpp"
#include "physics/fields.hpp"

namespace phasebox::elements {
namespace {

class TypedForces final : public physics::Force {
 public:
  TypedForces(const physics::Model& model, physics::TypedSlopes& typed) : fields_(model, typed) {}

  Traits traits() const override {
    return {.reads_velocity = fields_.scope().reads_velocities(), .does_work = fields_.does_work()};
  }

  physics::Tally add(const physics::Instant& now, physics::Points forces) override {
    return fields_.add(now.x, now.v, now.t, now.mobility, forces);
  }

  void add_jacobian(const physics::Instant& now, ode::Jacobian& out) override {
    fields_.add_jacobian(now.x, now.v, now.t, now.mobility, out);
  }

  physics::Scope* scope() override { return &fields_.scope(); }

 private:
  physics::Fields fields_;
};

void join_forces(const Scene& scene, Assembly& model) {
  if (scene.forces.empty()) return;
  model.add_force([](const physics::Model& made, physics::TypedSlopes& typed) {
    return std::make_unique<TypedForces>(made, typed);
  });
}

}  // namespace

Element force_element() {
  return {
      {
          .table = "force",
          .list = list_of<scene::Force>(),
          .keys =
              {
                  into(&scene::Force::on, {.name = "on",
                                           .type = Type::particles,
                                           .help = "Names, with commas between them",
                                           .fallback = "every particle"}),
                  into(&scene::Force::value, {.name = "value",
                                              .type = Type::expressions,
                                              .help = "Its x, y and perhaps z, one a line. They see t, and "
                                                      "the particle as x y z vx vy vz m.",
                                              .label = "Force",
                                              .fallback = "x, y and z, one a line",
                                              .required = true}),
                  into(&scene::Force::potential,
                       {.name = "potential",
                        .type = Type::expression,
                        .help = "Its energy; without one, what it does counts as work",
                        .fallback = "none"}),
              },
          .example =
              [](const Placement&) { return Blueprint{.entries = {{"value", Value::texts({"-x", "0"})}}}; },
      },
      join_forces};
}

}  // namespace phasebox::elements
