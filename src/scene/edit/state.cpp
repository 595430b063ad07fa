#include "scene/edit/state.hpp"

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "scene/edit/axes.hpp"
#include "scene/edit/names.hpp"
#include "scene/generators.hpp"
#include "scene/mystery.hpp"
#include "scene/variables.hpp"
#include "scene/words.hpp"

namespace phasebox::scene {
namespace {

/// Collects the keys of one table whose values have to change.
class Differences {
 public:
  Differences(Path table, std::vector<Change>& changes) : table_(std::move(table)), changes_(changes) {}

  template <class T>
  void note(const char* key, const T& written, const T& wanted) {
    if (written != wanted) changes_.push_back({table_ / key, spell(wanted)});
  }

 private:
  static Value spell(double value) { return Value::number(value); }
  static Value spell(bool value) { return Value::boolean(value); }
  static Value spell(const Vec3& value) { return Value::vector(value); }
  static Value spell(const std::vector<std::string>& value) { return Value::texts(value); }
  static Value spell(const std::vector<Vec3>& places) {
    std::vector<Value> items(places.size());
    std::ranges::transform(places, items.begin(), Value::vector);
    return Value::list(items);
  }
  static Value spell(ClothLook look) { return Value::text(cloth_words.at(static_cast<std::size_t>(look))); }
  static Value spell(Layout value) { return Value::text(layout_words.at(static_cast<std::size_t>(value))); }

  static Value spell(Precision precision) {
    return Value::text(precision_words.at(static_cast<std::size_t>(precision)));
  }

  static std::optional<Value> spell(const ParameterValues& values) {
    std::vector<Entry> entries;
    for (const auto& [name, value] : values) entries.push_back({name, Value::number(value)});
    return values.empty() ? std::nullopt : std::optional(Value::table(entries));
  }

  static Value spell(SliderEffect effect) {
    return Value::text(slider_effect_words.at(static_cast<std::size_t>(effect)));
  }

  static Value spell(ContactMode mode) {
    return Value::text(contact_mode_words.at(static_cast<std::size_t>(mode)));
  }

  static Value spell(ConstraintMode mode) {
    return Value::text(constraint_mode_words.at(static_cast<std::size_t>(mode)));
  }

  static Value spell(int corrections) {
    return corrections == Lane::until_converged ? Value::text("converge") : Value::number(corrections);
  }

  static std::optional<Value> spell(const std::string& value) {
    return value.empty() ? std::nullopt : std::optional(Value::text(value));
  }

  template <class T>
  static std::optional<Value> spell(const std::optional<T>& value) {
    return value ? std::optional(spell(*value)) : std::nullopt;
  }

  Path table_;
  std::vector<Change>& changes_;
};

/// A camera is placed by hand, so digits that no screen can show are noise.
View rounded(View view, const View& written) {
  const auto round = [](double value, int digits) {
    return base::parse_number(base::format_digits(value, digits)).value_or(value);
  };
  if (view.center && view.center != written.center) {
    const double size = view.width.value_or(view.height.value_or(1));
    const double step = std::pow(10.0, std::floor(std::log10(size)) - 3);
    for (int i = 0; i < 3; ++i) (*view.center)[i] = round(std::round((*view.center)[i] / step) * step, 14);
  }
  if (view.width && view.width != written.width) view.width = round(*view.width, 4);
  if (view.height && view.height != written.height) view.height = round(*view.height, 4);
  if (view.yaw != written.yaw) view.yaw = round(view.yaw, 4);
  if (view.pitch != written.pitch) view.pitch = round(view.pitch, 4);
  return view;
}

void write_view(Draft& draft, const Path& table, const View& written, const View& live) {
  const View view = rounded(live, written);
  std::vector<Change> changes;
  Differences keys(table, changes);
  keys.note("center", written.center, view.center);
  keys.note("width", written.width, view.width);
  keys.note("height", written.height, view.height);
  keys.note("stretch", written.stretch, view.stretch);
  keys.note("orbit", written.orbit, view.orbit);
  keys.note("yaw", written.yaw, view.yaw);
  keys.note("pitch", written.pitch, view.pitch);
  keys.note("perspective", written.perspective, view.perspective);
  keys.note("shadows", written.shadows, view.shadows);
  keys.note("cloth", written.cloth, view.cloth);
  keys.note("layout", written.layout, view.layout);
  keys.note("sliders", written.sliders, view.sliders);
  keys.note("plots", written.plots, view.plots);
  keys.note("main", written.main, view.main);
  keys.note("focus", written.focus, view.focus);
  keys.note("metric", written.metric, view.metric);
  keys.note("speed", written.speed, view.speed);
  keys.note("trail_seconds", written.trail_seconds, view.trail_seconds);
  keys.note("trails", written.trails, view.trails);
  keys.note("step_dots", written.step_dots, view.step_dots);
  keys.note("rejected", written.rejected, view.rejected);
  keys.note("inset", written.inset, view.inset);
  keys.note("velocities", written.velocities, view.velocities);
  keys.note("forces", written.forces, view.forces);
  keys.note("nullclines", written.nullclines, view.nullclines);
  keys.note("grid", written.grid, view.grid);
  keys.note("reference", written.reference, view.reference);
  keys.note("equal_cost", written.equal_cost, view.equal_cost);
  keys.note("landscape", written.landscape, view.landscape);
  keys.note("curves", written.curves, view.curves);
  draft.change(changes);
  write_axes(draft, table, written, view);
}

/// The keys that [simulation] and [[lane]] have in common.
void note_stepping(Differences keys, const Lane& written, const Lane& lane) {
  keys.note("dt", written.dt, lane.dt);
  keys.note("tolerance", written.tolerance, lane.tolerance);
  keys.note("absolute_tolerance", written.absolute_tolerance, lane.absolute_tolerance);
  keys.note("max_step", written.max_step, lane.max_step);
  keys.note("switches", written.switches, lane.switches);
  keys.note("cautions", written.cautions, lane.cautions);
  keys.note("constraints", written.constraints, lane.constraints);
  keys.note("feedback", written.feedback, lane.feedback);
  keys.note("penalty", written.penalty, lane.penalty);
  keys.note("iterations", written.iterations, lane.iterations);
  keys.note("corrections", written.corrections, lane.corrections);
  keys.note("precision", written.precision, lane.precision);
}

std::vector<Change> lane_changes(const Path& table, const Lane& written, const Lane& lane) {
  std::vector<Change> changes;
  Differences keys(table, changes);
  keys.note("method", method_in_file(written), method_in_file(lane));
  note_stepping(keys, written, lane);
  keys.note("contacts", written.contacts, lane.contacts);
  keys.note("label", written.label, lane.label);
  keys.note("mystery", written.mystery, lane.mystery);
  keys.note("parameters", written.parameters, lane.parameters);
  return changes;
}

/// Edits the list of lane tables in place, then lengthens or shortens it.
void write_lane_tables(Draft& draft, const Path& list, const std::vector<Lane>& written, Lane defaults,
                       const std::vector<Lane>& lanes) {
  const std::size_t tables = draft.count(list);
  defaults.method.clear();
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const std::vector<Change> changes = lane_changes(list / i, i < tables ? written[i] : defaults, lanes[i]);
    if (i < tables) {
      draft.change(changes);
      continue;
    }
    std::vector<Entry> entries;
    entries.reserve(changes.size());
    for (const Change& change : changes) entries.push_back({change.path.back().key, change.value.value()});
    draft.append(list, entries);
  }
  for (std::size_t i = tables; i > lanes.size(); --i) draft.remove(list / (i - 1));
}

std::vector<std::string> methods_of(const std::vector<Lane>& lanes) {
  std::vector<std::string> methods;
  methods.reserve(lanes.size());
  for (const Lane& lane : lanes) methods.push_back(lane.method);
  return methods;
}

/// Whether a list of methods can say all there is to say about the lanes.
bool differ_in_method_only(const std::vector<Lane>& lanes) {
  return std::all_of(lanes.begin(), lanes.end(), [&](Lane lane) {
    lane.method = lanes.front().method;
    return lane == lanes.front() && lane.label.empty() && !lane.mystery && lane.parameters.empty();
  });
}

void write_lanes(Draft& draft, const Scene& scene, const std::vector<Lane>& lanes) {
  if (lanes == scene.lanes) return;
  if (draft.has({"lane"}) || !differ_in_method_only(lanes)) {
    if (!draft.has({"lane"})) draft.remove({"simulation", "methods"});
    write_lane_tables(draft, {"lane"}, scene.lanes, scene.simulation, lanes);
    return;
  }
  std::vector<Change> changes;
  Differences simulation({"simulation"}, changes);
  note_stepping(simulation, scene.simulation, lanes.front());
  simulation.note("methods", methods_of(scene.lanes), methods_of(lanes));
  Differences({"contacts"}, changes).note("mode", scene.simulation.contacts, lanes.front().contacts);
  draft.change(changes);
}

void write_parameters(Draft& draft, const Scene& scene, const ParameterValues& values) {
  for (const Parameter& parameter : scene.parameters) {
    const auto moved = values.find(parameter.name);
    if (moved == values.end() || moved->second == parameter.value) continue;
    const Path path{"parameters", parameter.name};
    const double value = moved->second;
    draft.set(draft.count(path) > 0 ? path / "value" : path, Value::number(value));
    // A typed value may lie beyond the slider's ends.
    if (value < parameter.min && draft.has(path / "min")) draft.set(path / "min", Value::number(value));
    if (value > parameter.max && draft.has(path / "max")) draft.set(path / "max", Value::number(value));
  }
}

bool move_alike(const Scene& a, const Scene& b) {
  const auto alike = [&](const Kind& kind) { return kind.only_shown || kind.list.same_but_for_looks(a, b); };
  // A caution that does nothing only shortens steps.
  const auto acting = [](const Scene& scene) {
    std::vector<Caution> cautions = scene.cautions;
    std::erase_if(cautions, [](const Caution& caution) { return caution.assignments.empty(); });
    return cautions;
  };
  return a.world == b.world && a.start == b.start && a.reverse_at == b.reverse_at && a.flow == b.flow &&
         a.contacts.particles == b.contacts.particles && acting(a) == acting(b) &&
         std::ranges::all_of(a.kinds->tables, alike) && std::ranges::all_of(a.kinds->in_world, alike);
}

/// Writes out the length of each link that takes it from the starting state.
void keep_lengths(const Scene& scene, std::span<const Body> start, std::vector<Change>& changes) {
  for (const Thing thing : things_of(scene)) {
    const auto key = std::ranges::find(thing.kind->keys, Type::length, &Key::type);
    if (key == thing.kind->keys.end()) continue;
    const Link link = thing.kind->link(scene, thing.index);
    if (!link.length) changes.push_back({thing.path() / key->name, Value::number(link.rest_length(start))});
  }
}

void forget_solution(std::size_t particle, std::vector<Change>& changes) {
  for (const char* key : {"exact_position", "exact_velocity"})
    changes.push_back({{"particle", particle, key}, std::nullopt});
}

void forget_variable_solution(std::size_t variable, std::vector<Change>& changes) {
  for (const char* key : {"exact_value", "exact_velocity"})
    changes.push_back({{"variable", variable, key}, std::nullopt});
}

}  // namespace

std::string text_with(const Document& document, const Settings& settings) {
  Draft draft(document.text());
  const Scene scene = document.scene_with(settings.parameters);
  seal_mysteries(draft, scene);
  write_parameters(draft, document.scene(), settings.parameters);
  write_lanes(draft, scene, settings.lanes);

  std::vector<Change> changes;
  for (std::size_t i = 0; i < scene.cautions.size(); ++i) {
    const auto moved = settings.thresholds.find(scene.cautions[i].name);
    if (moved == settings.thresholds.end()) continue;
    const std::optional<double> threshold = moved->second > 0 ? std::optional(moved->second) : std::nullopt;
    Differences({"caution", i}, changes).note("threshold", scene.cautions[i].threshold, threshold);
  }
  if (settings.contact_threshold) {
    Differences({"contacts"}, changes)
        .note("threshold", scene.contacts.threshold, *settings.contact_threshold);
  }
  draft.change(changes);
  write_view(draft, {"view"}, scene.view, settings.view);
  return draft.text();
}

void write_slide(Draft& draft, const Document& document, std::size_t slide, const Settings& settings,
                 const Slide* so_far) {
  const Path path{"slide", slide};
  const Scene& scene = document.scene();
  if (so_far == nullptr || so_far->lanes != settings.lanes) {
    for (const char* key : {"methods", "dt", "tolerance", "cautions", "lane"}) draft.remove(path / key);
    Lane plain = scene.simulation;
    plain.method = settings.lanes.front().method;
    plain.dt = settings.lanes.front().dt;
    if (differ_in_method_only(settings.lanes) && plain == settings.lanes.front()) {
      draft.set(path / "methods", Value::texts(methods_of(settings.lanes)));
      draft.set(path / "dt", Value::number(plain.dt));
    } else {
      write_lane_tables(draft, path / "lane", {}, scene.simulation, settings.lanes);
    }
  }
  for (const Parameter& parameter : scene.parameters) {
    const auto value_in = [&](const ParameterValues& values) {
      const auto found = values.find(parameter.name);
      return found == values.end() ? parameter.value : found->second;
    };
    if (so_far == nullptr || value_in(so_far->parameters) != value_in(settings.parameters))
      draft.set(path / "parameters" / parameter.name, Value::number(value_in(settings.parameters)));
  }
  View written = so_far != nullptr ? so_far->view : scene.view;
  if (so_far == nullptr) {
    written.center.reset();
    written.width = written.height = std::nullopt;
    written.plots.clear();
  }
  write_view(draft, path / "view", written, settings.view);
}

void forget_settings(Draft& draft, const Path& slide) {
  for (const char* key : {"methods", "lane", "dt", "tolerance", "cautions", "parameters", "view", "sliders"})
    draft.remove(slide / key);
}

void start_from(Draft& draft, const Scene& scene, std::span<const Body> bodies,
                std::span<const double> variables) {
  const std::vector<Body> start = starting_bodies(scene);
  std::vector<Change> changes;
  for (std::size_t i = 0; i < scene.particles.size(); ++i) {
    Differences keys({"particle", i}, changes);
    keys.note("position", start[i].position, bodies[i].position);
    if (!scene.flow) keys.note("velocity", start[i].velocity, bodies[i].velocity);
  }

  for (const Generated& group : generators(scene)) {
    if (group.kind->key("state") == nullptr) continue;
    std::vector<Value> rows;
    bool moved = false;
    for (std::size_t next = group.first; rows.size() < group.count; ++next) {
      const Vec3 x = bodies[next].position;
      const Vec3 v = scene.flow ? Vec3{0} : bodies[next].velocity;
      moved = moved || x != start[next].position || v != start[next].velocity;
      std::vector<Value> row;
      for (const double number : {x.x, x.y, x.z, v.x, v.y, v.z}) row.push_back(Value::number(number));
      rows.push_back(Value::list(row));
    }
    if (moved) changes.push_back({{group.kind->table, group.index, "state"}, Value::lines(rows)});
  }

  const std::vector<Slot> slots = slots_of(scene);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    Differences({"variable", slots[i].variable}, changes)
        .note(slots[i].is_velocity ? "velocity" : "value", slots[i].start, variables[i]);
  }
  if (changes.empty()) return;

  keep_lengths(scene, start, changes);
  for (std::size_t i = 0; i < scene.particles.size(); ++i) forget_solution(i, changes);
  for (std::size_t i = 0; i < scene.variables.size(); ++i) forget_variable_solution(i, changes);
  draft.change(changes);
}

void drop_stale_solutions(Draft& draft, const Scene& before, const Scene& after) {
  std::vector<Change> changes;
  for (std::size_t i = 0; i < after.particles.size(); ++i) {
    const Particle& particle = after.particles[i];
    const auto had_it = [&](const Particle& old) {
      return old.exact_position == particle.exact_position && old.exact_velocity == particle.exact_velocity;
    };
    if (particle.exact_position && std::any_of(before.particles.begin(), before.particles.end(), had_it)) {
      forget_solution(i, changes);
    }
  }
  for (std::size_t i = 0; i < after.variables.size(); ++i) {
    const Variable& variable = after.variables[i];
    const auto had_it = [&](const Variable& old) {
      return old.exact_value == variable.exact_value && old.exact_velocity == variable.exact_velocity;
    };
    if (variable.exact_value && std::ranges::any_of(before.variables, had_it))
      forget_variable_solution(i, changes);
  }
  if (!changes.empty() && !move_alike(before, after)) draft.change(changes);
}

}  // namespace phasebox::scene
