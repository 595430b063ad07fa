#include "sim/compiled_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/overloaded.hpp"
#include "elements/registry.hpp"
#include "scene/variables.hpp"
#include "step/lane.hpp"
#include "step/methods.hpp"

namespace phasebox::sim {
namespace {

void require(bool condition, const char* otherwise) {
  if (!condition) throw std::invalid_argument(otherwise);
}

double positive(double value, const char* what) {
  if (value > 0 && std::isfinite(value)) return value;
  throw std::invalid_argument(fmt::format("{} must be a number greater than 0", what));
}

void require_finite(const Vec3& v) { require(std::isfinite(v.x + v.y + v.z), "that place is out of reach"); }

/// A spring's default rest length is its starting length. A slider that moves a starting position must not
/// change that under a running lane, so the old positions are kept until the next reset.
void keep_starting_values(scene::Scene& scene, const scene::Scene& old) {
  if (scene::particle_count(scene) != scene::particle_count(old)) return;
  for (std::size_t i = 0; i < scene.particles.size(); ++i)
    scene.particles[i].position = old.particles[i].position;
  for (std::size_t i = 0; i < scene.grids.size(); ++i) {
    scene.grids[i].origin = old.grids[i].origin;
    scene.grids[i].across = old.grids[i].across;
    scene.grids[i].down = old.grids[i].down;
  }
}

/// Where an edit changed a value in the file, that value wins over its slider.
template <class Item, class Number>
void drop_overruled(scene::ParameterValues& sliders, const std::vector<Item>& before,
                    const std::vector<Item>& after, Number Item::* value) {
  std::erase_if(sliders, [&](const auto& slider) {
    const auto was = std::ranges::find(before, slider.first, &Item::name);
    const auto is = std::ranges::find(after, slider.first, &Item::name);
    return was == before.end() || is == after.end() || (*was).*value != (*is).*value;
  });
}

void swap_document(Setup& setup, const scene::Document& document) {
  const scene::Scene& before = setup.document.scene();
  const scene::Scene& after = document.scene();
  drop_overruled(setup.parameters, before.parameters, after.parameters, &scene::Parameter::value);
  drop_overruled(setup.thresholds, before.cautions, after.cautions, &scene::Caution::threshold);
  if (before.contacts.threshold != after.contacts.threshold) setup.contact_threshold.reset();
  if (!takes_curves(after) || stage_field(after).axes != stage_field(before).axes) setup.tracers.clear();
  for (std::size_t i = 0; i < setup.lanes.size(); ++i) {
    scene::ParameterValues& own = setup.lanes[i].parameters;
    const bool as_in_file =
        i < std::min(before.lanes.size(), after.lanes.size()) && own == before.lanes[i].parameters;
    if (as_in_file) own = after.lanes[i].parameters;
    std::erase_if(own, [&](const auto& value) {
      return std::ranges::count(after.parameters, value.first, &scene::Parameter::name) == 0;
    });
  }
  setup.document = document;
}

/// True if the model has to be made again.
bool restore_settings(Setup& setup, const RestoreSettings& old) {
  const bool same_model = setup.parameters == old.parameters && setup.thresholds == old.thresholds &&
                          setup.contact_threshold == old.contact_threshold && setup.tracers == old.tracers;
  setup.lanes = old.lanes;
  setup.equal_cost = old.equal_cost;
  setup.parameters = old.parameters;
  setup.thresholds = old.thresholds;
  setup.contact_threshold = old.contact_threshold;
  setup.tracers = old.tracers;
  return !same_model;
}

/// The method of a lane that follows a table only carries along what the table leaves out.
integrators::Method as_table(const integrators::Method& carrier) {
  return {.id = "table",
          .name = "Your table",
          .expect = "Its numbers come from a table.",
          .order = carrier.order,
          .make = carrier.make};
}

/// Counted in a second step, once the method has started up.
double evaluations_a_step(const std::shared_ptr<const physics::Model>& model, scene::Lane settings,
                          const integrators::Method& method) {
  settings.cautions = false;
  settings.contacts = scene::ContactMode::naive;
  step::Lane lane(model, settings, method);
  lane.step();
  const std::uint64_t first = lane.state().counts.evaluations;
  lane.step();
  return static_cast<double>(std::max<std::uint64_t>(lane.state().counts.evaluations - first, 1));
}

}  // namespace

scene::Scene scene_of(const Setup& setup, const scene::Lane& lane) {
  scene::Scene scene = setup.document.scene_for(lane, setup.parameters);
  if (setup.reverse_at) scene.reverse_at = setup.reverse_at;
  for (scene::Caution& caution : scene.cautions) {
    const auto slider = setup.thresholds.find(caution.name);
    if (slider == setup.thresholds.end()) continue;
    caution.threshold = slider->second > 0 ? std::optional(slider->second) : std::nullopt;
  }
  scene.contacts.threshold = setup.contact_threshold.value_or(scene.contacts.threshold);
  if (scene::is_phase_plane(scene)) {
    for (const Vec3& start : setup.tracers) scene::add_curve(scene, start);
    return scene;
  }
  const double radius = scene.particles.empty() ? 0 : scene.particles.back().radius;
  for (std::size_t i = 0; i < setup.tracers.size(); ++i) {
    scene.particles.push_back(
        {.name = fmt::format("tracer {}", i + 1), .position = setup.tracers[i], .radius = radius});
  }
  return scene;
}

CompiledSetup::CompiledSetup(Setup from)
    : setup(std::move(from)), model(elements::make_model(scene_of(setup))) {
  resolve_lanes(nullptr, false);
}

std::shared_ptr<const physics::Model> CompiledSetup::model_with(const scene::ParameterValues& own) const {
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (lanes[i].parameters == own) return models[i];
  }
  return nullptr;
}

void CompiledSetup::resolve_lanes(const CompiledSetup* before, bool same_start) {
  const auto model_for = [&](const scene::Lane& lane) {
    if (lane.parameters.empty()) return model;
    if (auto shared = model_with(lane.parameters)) return shared;
    auto old = before != nullptr ? before->model_with(lane.parameters) : nullptr;
    if (old && before->model == model) return old;
    scene::Scene scene = scene_of(setup, lane);
    if (old && same_start) keep_starting_values(scene, old->scene());
    // A running lane that is given other parameters no longer follows the exact solution.
    as_written = as_written && (before == nullptr || old);
    return elements::make_model(std::move(scene));
  };
  require(!setup.lanes.empty(), "the last method cannot be removed");
  lanes = setup.lanes;
  models.clear();
  methods.clear();
  std::optional<double> seconds_an_evaluation;
  for (scene::Lane& lane : lanes) {
    positive(lane.dt, "dt");
    positive(lane.tolerance, "the tolerance");
    models.push_back(model_for(lane));
    methods.push_back(
        std::make_shared<integrators::Method>(step::resolve_method(models.back()->scene(), lane.method)));
    if (lane.track) methods.back() = std::make_shared<integrators::Method>(as_table(*methods.back()));
    if (!setup.equal_cost || methods.back()->adaptive() || lane.track) continue;
    const double evaluations = evaluations_a_step(models.back(), lane, *methods.back());
    if (!seconds_an_evaluation) seconds_an_evaluation = lane.dt / evaluations;
    lane.dt = evaluations * *seconds_an_evaluation;
  }
}

CompiledSetup CompiledSetup::after(const Command& command) const {
  CompiledSetup next = *this;
  Setup& changed = next.setup;
  const auto lane_at = [&](std::size_t index) {
    require(index < lanes.size(), "there is no such lane");
    return changed.lanes.begin() + static_cast<std::ptrdiff_t>(index);
  };
  const auto rebuild = [&](bool same_start) {
    scene::Scene scene = scene_of(changed);
    if (same_start) keep_starting_values(scene, model->scene());
    next.model = elements::make_model(std::move(scene));
  };
  const base::Overloaded handlers{
      [&](const EditScene& edit) {
        swap_document(changed, edit.document);
        rebuild(false);
        next.as_written = false;
      },
      [&](const SetParameter& set) {
        changed.parameters[set.name] = set.value;
        rebuild(true);
        next.as_written = false;
      },
      [&](const SetThreshold& set) {
        const double threshold =
            set.caution && set.threshold == 0 ? 0 : positive(set.threshold, "a threshold");
        if (set.caution) changed.thresholds[*set.caution] = threshold;
        if (!set.caution) changed.contact_threshold = threshold;
        rebuild(true);
      },
      [&](const AddTracer& add) {
        require(takes_curves(model->scene()), "only a flow or a phase plane has curves to start");
        require_finite(add.position);
        changed.tracers.push_back(add.position);
        rebuild(true);
      },
      [&](const AddLane& add) {
        lane_at(add.copy_of);
        changed.lanes.push_back(add.settings);
      },
      [&](const RemoveLane& remove) { changed.lanes.erase(lane_at(remove.lane)); },
      [&](const ChangeLane& change) {
        *lane_at(change.lane) = change.settings;
        next.as_written = as_written && change.settings.parameters == lanes[change.lane].parameters;
      },
      [&](const Reverse& reverse) {
        lane_at(reverse.lane);
        if (const auto reason = scene::why_not_reversible(model->scene()))
          throw std::invalid_argument(*reason);
        next.as_written = false;
      },
      [&](const SetStep& set) {
        lane_at(set.lane);
        for (scene::Lane& lane : changed.lanes)
          lane.dt = lane.track ? lane.dt : lane.dt / lanes[set.lane].dt * set.dt;
      },
      [&](const SetTolerance& set) {
        for (scene::Lane& lane : changed.lanes) lane.tolerance = set.tolerance;
      },
      [&](const SetCautions& set) {
        for (scene::Lane& lane : changed.lanes) lane.cautions = set.on;
      },
      [&](const SetEqualCost& set) { changed.equal_cost = set.on; },
      [&](const RestoreSettings& old) {
        if (restore_settings(changed, old)) rebuild(true);
        next.as_written = as_written && setup.parameters == old.parameters;
      },
      [&](const Hold& hold) {
        require(hold.particle < model->size(), "there is no such particle");
        require_finite(hold.position);
        next.as_written = false;
      },
      [&](const Release& release) { require_finite(release.velocity); }};
  std::visit(handlers, command);
  if (!std::holds_alternative<Hold>(command))
    next.resolve_lanes(this, !std::holds_alternative<EditScene>(command));
  return next;
}

Shape shape_of(const physics::Model& model) {
  Shape shape;
  for (std::size_t i = 0; i < model.size(); ++i) {
    shape.radii.push_back(static_cast<float>(model.radius(i)));
    shape.fixed.push_back(model.fixed(i));
  }
  physics::for_each_spring(model.patches(), [&](const physics::Spring& spring) {
    shape.links.push_back({spring.from, spring.to, static_cast<float>(spring.law.rest_length)});
  });
  const auto node_of = [&](const scene::End& end) {
    if (end.particle) return *end.particle;
    shape.anchors.emplace_back(end.point);
    return static_cast<std::uint32_t>(model.size() + shape.anchors.size() - 1);
  };
  for (const physics::Patch& patch : model.patches()) {
    for (const auto& [from, anchor, law] : patch.anchored)
      shape.links.push_back({from, node_of({.point = anchor}), static_cast<float>(law.rest_length)});
  }
  for (const physics::DrawnLink& link : model.contents().links) {
    (link.rigid ? shape.rods : shape.links)
        .push_back({node_of(link.from), node_of(link.to), static_cast<float>(link.rest_length)});
  }
  for (const physics::DrawnLink& rope : model.contents().ropes)
    shape.ropes.push_back({node_of(rope.from), node_of(rope.to), static_cast<float>(rope.rest_length)});
  shape.sheets = model.contents().sheets;
  return shape;
}

std::string describe(const Command& command, const CompiledSetup& result) {
  const auto name_of = [&](std::size_t lane) {
    return result.lanes[lane].mystery ? std::string("method") : result.methods[lane]->name;
  };
  const auto switched = [](const char* what, bool on) {
    return fmt::format("{} {}", what, on ? "on" : "off");
  };
  const base::Overloaded handlers{
      [](const EditScene&) { return std::string("edit"); },
      [](const SetParameter& set) { return fmt::format("{} = {:.9g}", set.name, set.value); },
      [](const SetThreshold& set) {
        return set.threshold > 0 ? fmt::format("threshold = {:.3g}", set.threshold) : "exact landing";
      },
      [&](const AddLane&) { return "+ " + name_of(result.lanes.size() - 1); },
      [&](const ChangeLane& change) { return name_of(change.lane); },
      [](const SetStep& set) { return fmt::format("h = {:.3g}", set.dt); },
      [](const SetTolerance& set) { return fmt::format("tolerance = {:.3g}", set.tolerance); },
      [&](const SetCautions& set) { return switched("cautions", set.on); },
      [&](const SetEqualCost& set) { return switched("equal cost", set.on); },
      [](const RestoreSettings&) { return std::string("undo"); },
      [](const Release&) { return std::string("thrown"); },
      [](const Reverse&) { return std::string("reversed"); },
      [](const auto&) { return std::string(); }};
  return std::visit(handlers, command);
}

}  // namespace phasebox::sim
