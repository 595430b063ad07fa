#include "ui/lab/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "elements/registry.hpp"
#include "scene/formulas.hpp"
#include "step/lane.hpp"

namespace phasebox::ui {
namespace {

/// The first stepped variable, and the next two of the same order.
AxisNames variable_names(const scene::Scene& scene) {
  AxisNames names{{}, {}};
  const scene::Variable& first = scene.variables[scene::focus_variables(scene).front()];
  std::size_t axis = 0;
  for (const scene::Variable& variable : scene.variables) {
    if (!variable.stepped() || variable.rate.has_value() != first.rate.has_value()) continue;
    for (std::size_t i = &variable == &first ? first.shown_element() : 0; i < variable.size() && axis < 3;
         ++i) {
      names.position.at(axis) = variable.name_of(i);
      names.velocity.at(axis++) = variable.name_of(i) + ".v";
    }
  }
  return names;
}

}  // namespace

void Inspection::write_pages() {
  analysis::WorksheetOptions shown{axes, vocabulary_of(*moment.scene)};
  if (writes_one_axis()) shown.axes.resize(1);
  std::ranges::sort(shown.axes);
  method = analysis::method_pages(record, *moment.method, shown);
}

std::optional<Vec3> Inspection::on_stage(const analysis::StepPoint& point) const {
  if (moment.particle) return point.x;
  if (stage_axes.empty()) return std::nullopt;
  Vec3 place{0};
  for (std::size_t i = 0; i < stage_axes.size(); ++i) {
    const auto index_in = [&](const auto& list) {
      return static_cast<int>(std::ranges::find(list, stage_axes[i]) - list.begin());
    };
    const int x = index_in(names.position);
    const int v = index_in(names.velocity);
    if (x == 3 && v == 3 && stage_axes[i] != "t") return std::nullopt;
    place[static_cast<int>(i)] = x < 3 ? point.x[x] : v < 3 ? point.v[v] : point.t;
  }
  return place;
}

std::string Inspection::legend() const {
  std::vector<std::string> positions;
  std::vector<std::string> velocities;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto place = std::ranges::find(axes, static_cast<int>(axis));
    if (place == axes.end() || (writes_one_axis() && place != axes.begin())) continue;
    positions.push_back(names.position.at(axis));
    velocities.push_back(names.velocity.at(axis));
  }
  const std::string x = base::join(positions, ", ");
  const std::string v = base::join(velocities, ", ");
  if (!record.second_order) return fmt::format("u is ({}), and f(u) is its rate of change.", x);
  const std::string shown =
      is_pictured() ? fmt::format(" The picture shows ({}).", x) : " The chart below shows them.";
  if (moment.method->needs_acceleration)
    return fmt::format("x is the position ({}), v the velocity ({}), and a the acceleration.", x, v);
  return fmt::format("u is ({}, {}), and its slope f(u) is their rates of change.{}", x, v,
                     moment.particle ? shown : "");
}

Inspection inspect(const Moment& moment, const step::LaneState& state, const analysis::Progress& progress) {
  const scene::Lane& settings = moment.settings;
  step::Lane twin(elements::make_model(*moment.scene), settings, *moment.method);
  if (state.u.size() != twin.state().u.size()) throw std::runtime_error("the scene has just changed");
  twin.restore(state);
  ode::System& system = twin.system();
  const std::size_t node = moment.particle
                               ? *moment.particle
                               : twin.model().variables().node(scene::focus_variables(*moment.scene).front());
  Inspection inspection{moment, analysis::record_step(system,
                                                      {*moment.method, twin.options(), twin.state().u,
                                                       state.t, twin.next_h(), twin.state().memory, node},
                                                      progress)};
  if (!moment.particle) inspection.names = variable_names(*moment.scene);
  inspection.axes = analysis::moving_axes(inspection.record);
  inspection.write_pages();
  inspection.taylor = analysis::taylor_pages(inspection.record);
  return inspection;
}

}  // namespace phasebox::ui
