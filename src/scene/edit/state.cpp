#include "scene/edit/state.hpp"

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "scene/edit/axes.hpp"
#include "scene/edit/names.hpp"
#include "scene/formulas.hpp"
#include "scene/generators.hpp"
#include "scene/mystery.hpp"
#include "scene/settings.hpp"
#include "scene/variables.hpp"
#include "scene/words.hpp"

namespace phasebox::scene {
namespace {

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
  view_settings().note({table, changes}, written, view);
  draft.change(changes);
  write_axes(draft, table, written, view);
}

std::vector<Change> lane_changes(const Path& table, const Lane& written, const Lane& lane) {
  std::vector<Change> changes;
  Differences keys(table, changes);
  keys.note("method", method_in_file(written), method_in_file(lane));
  stepping_settings().note(keys, written, lane);
  lane_settings().note(keys, written, lane);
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
  stepping_settings().note(simulation, scene.simulation, lanes.front());
  simulation.note("methods", methods_of(scene.lanes), methods_of(lanes));
  Differences({"contacts"}, changes)
      .note(Key{.name = "mode", .choices = contact_mode_words}, scene.simulation.contacts,
            lanes.front().contacts);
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
  const auto is_unchanged = [&](const expr::Definition& formula) {
    const expr::Definition* other = find_formula(b, formula.name);
    return other == nullptr || *other == formula;
  };
  return std::ranges::all_of(a.formulas, is_unchanged) && a.world == b.world && a.start == b.start &&
         a.reverse_at == b.reverse_at && a.contacts.particles == b.contacts.particles &&
         acting(a) == acting(b) && std::ranges::all_of(a.kinds->tables, alike) &&
         std::ranges::all_of(a.kinds->singles, alike);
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
    keys.note("velocity", start[i].velocity, bodies[i].velocity);
  }

  for (const Generated& group : generators(scene)) {
    if (group.kind->key("state") == nullptr) continue;
    std::vector<Value> rows;
    bool moved = false;
    for (std::size_t next = group.first; rows.size() < group.count; ++next) {
      const Vec3 x = bodies[next].position;
      const Vec3 v = bodies[next].velocity;
      moved = moved || x != start[next].position || v != start[next].velocity;
      std::vector<Value> row;
      for (const double number : {x.x, x.y, x.z, v.x, v.y, v.z}) row.push_back(Value::number(number));
      rows.push_back(Value::list(row));
    }
    if (moved) changes.push_back({{group.kind->table, group.index, "state"}, Value::lines(rows)});
  }

  for (std::size_t k = 0; k < scene.variables.size(); ++k) {
    const Variable& variable = scene.variables[k];
    const auto note = [&](const char* key, bool is_velocity) {
      const auto now = variables.subspan(first_slot(scene, k, is_velocity), variable.size());
      const Differences keys({"variable", k}, changes);
      if (variable.row) {
        keys.note(key, is_velocity ? variable.row->velocities : variable.row->values,
                  {now.begin(), now.end()});
      } else {
        keys.note(key, is_velocity ? variable.velocity : variable.value, now[0]);
      }
    };
    note("value", false);
    if (variable.acceleration) note("velocity", true);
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
