#include "scene/edit/things.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/number.hpp"
#include "base/text.hpp"
#include "scene/edit/axes.hpp"
#include "scene/edit/lesson_names.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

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

void shift_places(const Draft& draft, const Move& move, std::vector<Change>& changes) {
  for (const Key& key : move.thing.kind->keys) {
    const Path path = move.thing.path() / key.name;
    if (key.only_with != nullptr && !draft.has(move.thing.path() / key.only_with)) continue;
    if (key.type == Type::place || (key.type == Type::end && draft.count(path) > 0)) {
      shift_point(draft, path, move.by, changes);
    } else if (key.type == Type::flat_place) {
      shift_point(draft, path, {move.by.x, move.by.y, 0}, changes);
    } else if (key.type == Type::places) {
      for (std::size_t i = 0; i < draft.count(path); ++i) shift_point(draft, path / i, move.by, changes);
    }
  }
}

/// Adds the links that are not among the things but have all of their particles there.
std::set<Thing> with_inner_links(const Scene& scene, std::span<const Thing> things) {
  std::set<Thing> all(things.begin(), things.end());
  const auto inside = [&](const End& end) {
    return !end.particle || all.contains(owner_of(scene, *end.particle));
  };
  for (const Thing thing : things_of(scene)) {
    if (thing.kind->link == nullptr) continue;
    const Link link = thing.kind->link(scene, thing.index);
    if (inside(link.from) && inside(link.to)) all.insert(thing);
  }
  return all;
}

/// Whether the path leads to or into a thing's list of particles.
bool is_among_targets(const std::optional<Thing>& user, const Path& path) {
  return user && user->kind->key(path[2].key)->type == Type::particles;
}

std::vector<Entry> copy_of(const Draft& draft, Thing thing, const std::string& name) {
  std::vector<Entry> entries;
  if (!name.empty()) entries.push_back({"name", Value::text(name)});
  for (const std::string& key : draft.keys(thing.path())) {
    const Key* known = thing.kind->key(key);
    if (known != nullptr && !known->unique) entries.push_back({key, *draft.get(thing.path() / key)});
  }
  return entries;
}

/// Adds to `gone` the things that use one of the names, and to the names such formulas. Returns the mere
/// mentions.
std::vector<Change> cut_references(const Draft& draft, const Scene& scene, Renaming& names,
                                   std::set<Thing>& gone) {
  std::vector<Change> changes;
  std::vector<Change> lesson;
  std::map<Thing, std::size_t> targets_lost;
  for (const Reference& reference : find_references(draft, scene, names)) {
    const std::optional<Thing> user = thing_at(scene, reference.path);
    const bool is_target = is_among_targets(user, reference.path) && reference.path.size() == 4;
    if (reference.path.front().key == "flow") {
      throw std::invalid_argument("the flow's expressions use it; change them first");
    }
    if (reference.path.front().key == "formulas") {
      const expr::Definition formula = expr::parse_left_side(reference.path.back().key);
      (formula.arguments.empty() ? names.numbers : names.functions)[formula.name] = "";
    }
    if (is_lesson_string(reference.path)) {
      lesson.push_back(without_erased(draft, reference.path, reference.renamed));
    } else if (!user ||
               (is_target && ++targets_lost[*user] < draft.count(user->path() / reference.path[2]))) {
      changes.push_back({reference.path, std::nullopt});
    } else {
      gone.insert(*user);
    }
  }
  // A drawing may use the names several times, and goes once.
  std::ranges::stable_sort(lesson, {}, [](const Change& change) { return change.path.size(); });
  for (const Change& change : lesson) {
    const auto covers = [&](const Change& other) {
      return std::ranges::mismatch(other.path, change.path).in1 == other.path.end();
    };
    if (std::ranges::none_of(changes, covers)) changes.push_back(change);
  }
  return changes;
}

}  // namespace

Thing add(Draft& draft, const Scene& scene, const Kind& kind, const Blueprint& blueprint) {
  std::vector<Entry> entries = blueprint.entries;
  if (!blueprint.name.empty())
    entries.insert(entries.begin(), {"name", Value::text(FreshNames(scene).like(blueprint.name))});
  return {&kind, draft.append({kind.table}, entries)};
}

Thing add_example(Draft& draft, const Scene& scene, const Kind& kind, const Vec3& place,
                  std::span<const End> ends) {
  Placement placement{scene, draft, {.point = place}, {.point = place}};
  if (kind.link != nullptr && ends.size() == 2) {
    placement.from = ends[0];
    placement.to = ends[1];
  } else if (kind.link != nullptr) {
    if (scene.particles.empty())
      throw std::invalid_argument(std::string("a ") + kind.table + " needs a particle; add one first");
    placement.from = {.particle = static_cast<std::uint32_t>(scene.particles.size() - 1)};
    placement.to = {.point = scene.particles.back().position + Vec3(0, 1, 0)};
  }
  return add(draft, scene, kind, kind.example(placement));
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
  for (const Move& each : moves) shift_places(draft, each, changes);
  draft.change(changes);
}

std::vector<Thing> duplicate(Draft& draft, const Scene& scene, std::span<const Thing> things,
                             const Vec3& offset) {
  FreshNames fresh(scene);
  Renaming renaming;
  std::map<const Kind*, std::vector<std::vector<Entry>>> tables;
  std::set<Thing> copies;
  for (const Thing thing : with_inner_links(scene, things)) {
    const std::string old_name = name_of(scene, thing);
    const std::string name = old_name.empty() ? "" : fresh.after(old_name);
    renaming.add(scene, thing, name);
    copies.insert({thing.kind, thing.kind->list.count(scene) + tables[thing.kind].size()});
    tables[thing.kind].push_back(copy_of(draft, thing, name));
  }
  for (const auto& [kind, list] : tables) draft.append_all({kind->table}, list);

  std::vector<Change> changes;
  std::map<std::pair<Thing, std::string>, std::vector<std::string>> new_targets;
  for (const auto& [path, renamed] : find_references(draft, scene, renaming)) {
    const std::optional<Thing> user = thing_at(scene, path);
    if (user && copies.contains(*user)) {
      changes.push_back({path, Value::text(renamed)});
    } else if (is_among_targets(user, path) && !tables.contains(user->kind)) {
      new_targets[{*user, path[2].key}].push_back(renamed);
    }
  }
  for (auto& [list, targets] : new_targets) {
    const Path on = list.first.path() / list.second;
    std::vector<std::string> all(draft.count(on));
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = draft.string(on / i).value();
    if (const auto alone = draft.string(on)) all.push_back(*alone);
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
  Renaming names;
  const auto count = [&] { return gone.size() + names.numbers.size() + names.functions.size(); };
  for (std::size_t known = 0; known != count();) {
    for (const Thing thing : gone) names.add(scene, thing, "");
    known = count();
    changes = cut_references(draft, scene, names, gone);
  }

  std::set<const Kind*> shifted;
  for (const Thing thing : gone) {
    changes.push_back({thing.path(), std::nullopt});
    if (!shifted.insert(thing.kind).second) continue;
    // A default name comes from a place in the list, so those that move up must be given theirs in writing.
    for (Thing later = thing; later.index < thing.kind->list.count(scene); ++later.index) {
      const std::string name = name_of(scene, later);
      if (!name.empty() && !gone.contains(later))
        changes.push_back({later.path() / "name", Value::text(name)});
    }
  }
  draft.change(changes);
  for (const Thing thing : gone) {
    if (thing.path().front().key == "plot") rename_axes(draft, name_of(scene, thing), std::nullopt);
  }
}

}  // namespace phasebox::scene
