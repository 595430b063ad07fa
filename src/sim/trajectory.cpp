#include "sim/trajectory.hpp"

#include "base/csv.hpp"
#include "scene/particles.hpp"
#include "sim/lane.hpp"

namespace phasebox::sim {

std::string label_of(const scene::Lane& settings) {
  return settings.label.empty() ? settings.method : settings.label;
}

std::string trajectory_header(const scene::Scene& scene) {
  std::string header = "lane,t,dt,energy,energy_error";
  for (std::size_t i = 0, count = scene::particle_count(scene); i < count; ++i) {
    const std::string name = scene::particle_name(scene, i);
    for (const char* part : {".x", ".y", ".z", ".vx", ".vy", ".vz"})
      header += ',' + base::csv_text(name + part);
  }
  for (const scene::Variable& variable : scene.variables) header += ',' + base::csv_text(variable.name);
  return header + '\n';
}

std::string trajectory_row(std::string_view label, Lane& lane) {
  std::string row = base::csv_text(label);
  const auto add = [&](std::initializer_list<double> values) {
    for (const double value : values) (row += ',') += base::csv_number(value);
  };
  const Energy energy = lane.energy();
  add({lane.state().t, lane.state().last_h, energy.total, energy.error()});
  for (std::size_t i = 0; i < lane.model().size(); ++i) {
    const Vec3 x = lane.position(i);
    const Vec3 v = lane.velocity(i);
    add({x.x, x.y, x.z, v.x, v.y, v.z});
  }
  for (const double value : lane.state().variables) add({value});
  return row + '\n';
}

}  // namespace phasebox::sim
