#include "sim/trajectory.hpp"

#include "base/csv.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "sim/sandbox.hpp"
#include "step/lane.hpp"

namespace phasebox::sim {

std::string method_of(const scene::Lane& settings) { return settings.mystery ? "mystery" : settings.method; }

std::string label_of(const scene::Lane& settings) {
  return settings.label.empty() ? method_of(settings) : settings.label;
}

std::string label_at(const scene::Lane& settings, std::size_t index) {
  if (!settings.mystery || !settings.label.empty()) return label_of(settings);
  return std::string("Mystery ") + static_cast<char>('A' + index % 26);
}

std::string trajectory_header(const scene::Scene& scene) {
  std::string header = "lane,t,dt,energy,energy_error";
  for (std::size_t i = 0, count = scene::particle_count(scene); i < count; ++i) {
    const std::string name = scene::particle_name(scene, i);
    for (const char* part : {".x", ".y", ".z", ".vx", ".vy", ".vz"})
      header += ',' + base::csv_text(name + part);
  }
  for (const scene::Slot& variable : scene::slots_of(scene)) {
    const bool taken =
        variable.name == "lane" || variable.name == "energy" || variable.name == "energy_error";
    header += ',' + base::csv_text((taken ? "variable." : "") + variable.name);
  }
  return header + '\n';
}

std::string trajectory_row(std::string_view label, step::Lane& lane) {
  std::string row = base::csv_text(label);
  const auto add = [&](std::initializer_list<double> values) {
    for (const double value : values) (row += ',') += base::csv_number(value);
  };
  const step::Energy energy = lane.energy();
  add({lane.state().t, lane.state().last_h, energy.total, energy.error()});
  for (std::size_t i = 0; i < lane.model().size(); ++i) {
    const Vec3 x = lane.position(i);
    const Vec3 v = lane.velocity(i);
    add({x.x, x.y, x.z, v.x, v.y, v.z});
  }
  for (const double value : lane.state().variables) add({value});
  return row + '\n';
}

TrajectoryRows rows_after(TrajectoryRows rows, Sandbox& sandbox, double until, LaneLabel label,
                          std::chrono::steady_clock::time_point deadline) {
  while (!rows.last && std::chrono::steady_clock::now() < deadline) {
    // With no time to spare, the sandbox stops at the end of the very next step.
    if (std::isfinite(rows.written_to)) rows.last = sandbox.advance(until, Sandbox::Deadline::min());
    // A scene that gained or lost a particle on the way needs other columns.
    const std::string header = trajectory_header(sandbox.lane(0).model().scene());
    if (header != rows.header) rows.text += rows.header = header;

    const double now = just_after(sandbox.clock());
    for (std::size_t i = 0; i < sandbox.lane_count(); ++i) {
      step::Lane& lane = sandbox.lane(i);
      if (lane.state().t <= rows.written_to || lane.state().t > now) continue;
      rows.text += trajectory_row(label(sandbox.setup().lanes[i], i), lane);
    }
    rows.written_to = now;
  }
  return rows;
}

}  // namespace phasebox::sim
