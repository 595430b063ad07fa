// [[emitter]]: a fountain. It has a fixed stock of particles, which wait at its nozzle between lives.
// sim/lane_emit.cpp gives birth to them.

#include <cmath>

#include "elements/shared_keys.hpp"

namespace phasebox::elements {
namespace {

using scene::Emitter;

void count_stock(Table& /*table*/, Reading& reading) {
  Emitter& emitter = reading.scene.emitters.back();
  const double alive =
      std::min(std::ceil(emitter.rate * emitter.lifetime), static_cast<double>(scene::limits::particles));
  emitter.count = static_cast<std::uint32_t>(alive) + 1;
}

bool place_stock(const Scene& scene, std::size_t index, std::vector<scene::Body>& bodies) {
  const Emitter& emitter = scene.emitters[index];
  bodies.insert(bodies.end(), emitter.count, {emitter.position, Vec3{0}, emitter.mass, emitter.radius});
  return true;
}

std::vector<Shape> nozzle(const Scene& scene, std::size_t index, double /*t*/) {
  return {scene::Spot{scene.emitters[index].position}};
}

std::vector<Handle> emitter_handles(const Scene& scene, std::size_t index) {
  return {{"velocity", scene.emitters[index].velocity, scene.emitters[index].position}};
}

Blueprint new_emitter(const Placement& at) {
  return {"fountain",
          {{"position", Value::point(at.from.point)},
           {"velocity", Value::point({0, 4, 0})},
           {"spread", Value::number(0.2)},
           {"rate", Value::number(10)},
           {"lifetime", Value::number(2)}}};
}

}  // namespace

Element emitter_element() {
  return {{
      .table = "emitter",
      .list = list_of<Emitter>(),
      .named = Named::generator,
      .keys =
          {
              into(&Emitter::position,
                   {.name = "position", .type = Type::place, .help = "Where each particle starts"}),
              velocity_key<Emitter>(),
              into(&Emitter::spread, {.name = "spread",
                                      .help = "The largest turn of the velocity, in radians",
                                      .range = Range::non_negative}),
              into(&Emitter::rate, {.name = "rate", .help = "Particles a second", .range = Range::positive}),
              into(&Emitter::lifetime,
                   {.name = "lifetime", .help = "How long each particle lasts", .range = Range::positive}),
              mass_key<Emitter>(),
              radius_key<Emitter>(),
              seed_key<Emitter>(),
              color_key<Emitter>(),
          },
      .check = count_stock,
      .makes = {[](const Scene& scene, std::size_t index) {
                  return std::size_t{scene.emitters[index].count};
                },
                color_of<Emitter>, place_stock},
      .outline = nozzle,
      .handles = emitter_handles,
      .example = new_emitter,
  }};
}

}  // namespace phasebox::elements
