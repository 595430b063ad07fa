#include "scene/edit/things.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/number.hpp"
#include "base/text.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

Thing append(Draft& draft, Kind kind, const std::vector<Entry>& entries) {
  return {kind, draft.append({kind_key(kind)}, entries)};
}

Value point(const Vec3& at) {
  return Value::vector({without_noise(at.x), without_noise(at.y), without_noise(at.z)});
}

Value end_value(const Scene& scene, const SpringEnd& end) {
  return end.particle ? Value::text(particle_name(scene, *end.particle)) : point(end.point);
}

/// The expression plus a number, which joins the one that an earlier move left at its end.
std::string shifted_expression(std::string expression, double by) {
  const std::size_t sign = expression.find_last_of("+-");
  if (sign != std::string::npos && sign > 1 && expression[sign - 1] == ' ') {
    const std::string head(base::trim(expression.substr(0, sign)));
    const auto tail = base::parse_number(base::trim(expression.substr(sign + 1)));
    const bool is_sum =
        !head.empty() && std::string_view("+-*/^").find(head.back()) == std::string_view::npos;
    if (tail && is_sum && expression.find_first_of("?<>=&|") == std::string::npos) {
      by = without_noise(by + (expression[sign] == '-' ? -*tail : *tail));
      expression = head;
    }
  }
  if (by == 0) return expression;
  if (expression.find_first_of("?<>=&|") != std::string::npos) expression = "(" + expression + ")";
  return expression + (by < 0 ? " - " : " + ") + base::format_number(without_noise(std::abs(by)));
}

/// The points that say where a thing is.
std::vector<Path> places_of(const Draft& draft, Thing thing) {
  const Path path = thing.path();
  std::vector<Path> places;
  const auto each_item = [&](const char* key) {
    for (std::size_t i = 0; i < draft.count(path / key); ++i) places.push_back(path / key / i);
  };
  switch (thing.kind) {
    case Kind::particle:
    case Kind::emitter: return {path / "position"};
    case Kind::grid: places = {path / "origin"}; break;
    case Kind::cloud: places = {path / "min", path / "max"}; break;
    case Kind::scenery: each_item("points"); break;
    case Kind::wall:
      if (draft.has(path / "normal")) return {path / "point"};
      return {path / "from", path / "to"};
    case Kind::spring:
      for (const char* end : {"from", "to"}) {
        if (!draft.string(path / end)) places.push_back(path / end);
      }
      break;
    default: break;
  }
  each_item("state");
  return places;
}

/// The springs that are not among the things but have all of their particles there.
std::set<Thing> with_inner_springs(const Scene& scene, std::span<const Thing> things) {
  std::set<Thing> all(things.begin(), things.end());
  const auto inside = [&](const SpringEnd& end) {
    return !end.particle || all.contains(owner_of(scene, *end.particle));
  };
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    if (inside(scene.springs[i].from) && inside(scene.springs[i].to)) all.insert({Kind::spring, i});
  }
  return all;
}

std::vector<Entry> copy_of(const Draft& draft, Thing thing, const std::string& name) {
  std::vector<Entry> entries;
  if (!name.empty()) entries.push_back({"name", Value::text(name)});
  for (const std::string& key : draft.keys(thing.path())) {
    if (key != "name" && !key.starts_with("exact")) entries.push_back({key, *draft.get(thing.path() / key)});
  }
  return entries;
}

/// Adds to `gone` the things that use one of the names, and returns the mere mentions of them.
std::vector<Change> cut_references(const Draft& draft, const Renaming& names, std::set<Thing>& gone) {
  std::vector<Change> changes;
  std::map<Thing, std::size_t> targets_lost;
  for (const Reference& reference : find_references(draft, names)) {
    const std::optional<Thing> user = thing_at(reference.path);
    const bool is_target = user && reference.path.size() == 4 && reference.path[2].key == "on";
    if (reference.path.front().key == "flow") {
      throw std::invalid_argument("the flow's expressions use it; change them first");
    }
    if (!user || (is_target && ++targets_lost[*user] < draft.count(user->path() / "on"))) {
      changes.push_back({reference.path, std::nullopt});
    } else {
      gone.insert(*user);
    }
  }
  return changes;
}

}  // namespace

double without_noise(double value) {
  return std::abs(value) < 1e-14 ? 0 : base::parse_number(base::format_digits(value, 12)).value_or(value);
}

Thing add_particle(Draft& draft, const Scene& scene, const Vec3& position) {
  return append(draft, Kind::particle,
                {{"name", Value::text(FreshNames(scene).after("p1"))}, {"position", point(position)}});
}

Thing add_spring(Draft& draft, const Scene& scene, const SpringEnd& from, const SpringEnd& to) {
  // One more spring is most likely meant to be like the last.
  const auto last =
      scene.springs.empty() ? std::nullopt : draft.get({"spring", scene.springs.size() - 1, "stiffness"});
  return append(draft, Kind::spring,
                {{"from", end_value(scene, from)},
                 {"to", end_value(scene, to)},
                 {"stiffness", last.value_or(Value::number(40))}});
}

Thing add_wall(Draft& draft, const Scene& scene, const Vec3& from, const Vec3& to) {
  return append(draft, Kind::wall,
                {{"name", Value::text(FreshNames(scene).after("wall1"))},
                 {"from", point({from.x, from.y, 0})},
                 {"to", point({to.x, to.y, 0})}});
}

Thing add_grid(Draft& draft, const Scene& scene, const Grid& grid) {
  const bool chain = grid.count[1] == 1;
  std::vector<Entry> entries{{"name", Value::text(FreshNames(scene).like(chain ? "chain" : "cloth"))},
                             {"count", Value::vector({grid.count[0], grid.count[1], 0})},
                             {"origin", point(grid.origin)},
                             {"across", point(grid.across)}};
  if (!chain) entries.push_back({"down", point(grid.down)});
  entries.insert(entries.end(), {{"mass", Value::number(grid.mass)},
                                 {"radius", Value::number(without_noise(grid.radius))},
                                 {"stiffness", Value::number(grid.stiffness)},
                                 {"damping", Value::number(grid.damping)},
                                 {"pin", Value::text(chain ? "first" : "corners")}});
  return append(draft, Kind::grid, entries);
}

Thing add_blank(Draft& draft, const Scene& scene, Kind kind, const Vec3& place) {
  const auto name = [&](const char* wanted) {
    return Entry{"name", Value::text(FreshNames(scene).like(wanted))};
  };
  const Vec3 right{1, 0, 0};
  const Vec3 up{0, 1, 0};
  switch (kind) {
    case Kind::particle: return add_particle(draft, scene, place);
    case Kind::wall: return add_wall(draft, scene, place - right, place + right);
    case Kind::spring: {
      const auto count = static_cast<std::uint32_t>(scene.particles.size());
      if (count == 0) throw std::invalid_argument("a spring needs a particle; add one first");
      return add_spring(draft, scene, {.particle = count - 1},
                        {.point = scene.particles.back().position + up});
    }
    case Kind::grid:
      return add_grid(draft, scene,
                      {.count = {6, 6}, .origin = place, .mass = 0.1, .radius = 0.02, .stiffness = 100});
    case Kind::cloud:
      return append(draft, kind,
                    {name("gas"),
                     {"count", Value::number(20)},
                     {"min", point(place)},
                     {"max", point(place + right + up)},
                     {"speed", Value::number(1)},
                     {"radius", Value::number(0.03)}});
    case Kind::emitter:
      return append(draft, kind,
                    {name("fountain"),
                     {"position", point(place)},
                     {"velocity", point(4.0 * up)},
                     {"spread", Value::number(0.2)},
                     {"rate", Value::number(10)},
                     {"lifetime", Value::number(2)}});
    case Kind::force: return append(draft, kind, {{"value", Value::texts({"0", "0"})}});
    case Kind::variable: return append(draft, kind, {name("amount"), {"value", Value::number(0)}});
    case Kind::rule: {
      if (scene.variables.empty()) throw std::invalid_argument("a new rule needs a variable; add one first");
      const std::string& variable = scene.variables.back().name;
      return append(draft, kind, {{"do", Value::texts({variable + " = " + variable})}});
    }
    case Kind::caution: return append(draft, kind, {name("caution1"), {"expr", Value::text("t - 1")}});
    case Kind::plot: return append(draft, kind, {name("plot1"), {"expr", Value::text("t")}});
    case Kind::scenery:
      return append(draft, kind, {{"points", Value::list({point(place)})}, {"text", Value::text("A note")}});
  }
  throw std::invalid_argument("no such kind of thing");
}

std::string add_parameter(Draft& draft, const Scene& scene) {
  std::string name = FreshNames(scene).like("k");
  draft.set(
      {"parameters", name},
      Value::table({{"value", Value::number(1)}, {"min", Value::number(0)}, {"max", Value::number(10)}}));
  return name;
}

void shift_point(const Draft& draft, const Path& point, const Vec3& by, std::vector<Change>& changes) {
  const std::size_t written = draft.count(point);
  const std::size_t needed = std::max<std::size_t>(written, without_noise(by.z) != 0 ? 3 : 2);
  std::vector<Value> items;
  for (std::size_t axis = 0; axis < needed; ++axis) {
    const double shift = axis < 3 ? without_noise(by[static_cast<int>(axis)]) : 0;
    const auto expression = draft.string(point / axis);
    if (shift == 0) {
      items.push_back(draft.get(point / axis).value_or(Value::number(0)));
    } else if (expression) {
      items.push_back(Value::text(shifted_expression(*expression, shift)));
    } else {
      items.push_back(Value::number(without_noise(draft.number(point / axis).value_or(0) + shift)));
    }
    if (needed == written && shift != 0) changes.push_back({point / axis, items.back()});
  }
  if (needed != written && by != Vec3{0}) changes.push_back({point, Value::list(items)});
}

void move(Draft& draft, std::span<const Move> moves) {
  std::vector<Change> changes;
  for (const auto& [thing, by] : moves) {
    const bool planar = thing.kind == Kind::wall && !draft.has(thing.path() / "normal");
    for (const Path& place : places_of(draft, thing))
      shift_point(draft, place, {by.x, by.y, planar ? 0 : by.z}, changes);
  }
  draft.change(changes);
}

std::vector<Thing> duplicate(Draft& draft, const Scene& scene, std::span<const Thing> things,
                             const Vec3& offset) {
  FreshNames fresh(scene);
  Renaming renaming;
  std::map<Kind, std::vector<std::vector<Entry>>> tables;
  std::set<Thing> copies;
  for (const Thing thing : with_inner_springs(scene, things)) {
    const std::string old_name = name_of(scene, thing);
    const std::string name = old_name.empty() ? "" : fresh.after(old_name);
    renaming.add(scene, thing, name);
    copies.insert({thing.kind, count_of(scene, thing.kind) + tables[thing.kind].size()});
    tables[thing.kind].push_back(copy_of(draft, thing, name));
  }
  for (const auto& [kind, list] : tables) draft.append_all({kind_key(kind)}, list);

  std::vector<Change> changes;
  std::map<Thing, std::vector<std::string>> new_targets;
  for (const auto& [path, renamed] : find_references(draft, renaming)) {
    const std::optional<Thing> user = thing_at(path);
    if (user && copies.contains(*user)) {
      changes.push_back({path, Value::text(renamed)});
    } else if (user && path[2].key == "on" && !tables.contains(Kind::force)) {
      new_targets[*user].push_back(renamed);
    }
  }
  for (auto& [force, targets] : new_targets) {
    const Path on = force.path() / "on";
    std::vector<std::string> all(draft.count(on));
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = draft.string(on / i).value();
    all.insert(all.end(), targets.begin(), targets.end());
    changes.push_back({on, Value::texts(all)});
  }
  draft.change(changes);

  std::vector<Move> moves;
  moves.reserve(copies.size());
  for (const Thing copy : copies) moves.push_back({copy, offset});
  move(draft, moves);
  return {copies.begin(), copies.end()};
}

void erase(Draft& draft, const Scene& scene, std::span<const Thing> things) {
  // What goes may itself be referred to, as a plot of an erased particle is by the view.
  std::set<Thing> gone(things.begin(), things.end());
  std::vector<Change> changes;
  for (std::size_t known = 0; known != gone.size();) {
    known = gone.size();
    Renaming names;
    for (const Thing thing : gone) names.add(scene, thing, "");
    changes = cut_references(draft, names, gone);
  }

  std::set<Kind> shifted;
  for (const Thing thing : gone) {
    changes.push_back({thing.path(), std::nullopt});
    if (!shifted.insert(thing.kind).second) continue;
    // A default name comes from a place in the list, so those that move up must be given theirs in writing.
    for (Thing later = thing; later.index < count_of(scene, thing.kind); ++later.index) {
      const std::string name = name_of(scene, later);
      if (!name.empty() && !gone.contains(later))
        changes.push_back({later.path() / "name", Value::text(name)});
    }
  }
  draft.change(changes);
}

}  // namespace phasebox::scene
