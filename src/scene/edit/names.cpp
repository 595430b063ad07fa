#include "scene/edit/names.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/number.hpp"
#include "base/text.hpp"

namespace phasebox::scene {
namespace {

constexpr std::array makers{Kind::particle, Kind::grid, Kind::cloud, Kind::emitter};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::optional<std::string> look_up(const Renaming::Names& names, std::string_view name) {
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

/// Either a [[particle]] or one of a generator's NAME_0, NAME_1, ...
std::optional<std::string> renamed_particle(const Renaming& renaming, std::string_view name) {
  if (auto own = look_up(renaming.particles, name)) return own;
  const std::size_t bar = name.find_last_not_of("0123456789");
  if (bar == std::string_view::npos || name[bar] != '_' || bar + 1 == name.size()) return std::nullopt;
  const auto generator = look_up(renaming.generators, name.substr(0, bar));
  return generator ? std::optional(*generator + std::string(name.substr(bar))) : std::nullopt;
}

bool in_word(unsigned char c) { return base::is_letter(c) || base::is_digit(c) || c == '_' || c >= 0x80; }

std::optional<std::string> renamed_expression(const Renaming& renaming, std::string_view text) {
  std::string result;
  bool changed = false;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() && in_word(text[end])) ++end;
    const std::string_view word = text.substr(at, std::max<std::size_t>(end - at, 1));
    std::optional<std::string> renamed;
    if (end > at && (at == 0 || text[at - 1] != '.')) {
      const bool has_member = end < text.size() && text[end] == '.';
      renamed = has_member ? renamed_particle(renaming, word) : look_up(renaming.numbers, word);
    }
    changed = changed || renamed;
    result += renamed.value_or(std::string(word));
    at += word.size();
  }
  return changed ? std::optional(result) : std::nullopt;
}

/// What a string means depends on the key that it stands under.
std::optional<std::string> renamed_string(const Renaming& renaming, const Path& path,
                                          const std::string& text) {
  const auto last_key =
      std::find_if(path.rbegin(), path.rend(), [](const auto& step) { return !step.index; });
  const std::string& key = last_key->key;
  const bool is_parameter = std::next(last_key) != path.rend() && std::next(last_key)->key == "parameters";
  if (is_parameter) return renamed_expression(renaming, text);

  const bool spring_end = path.front().key == "spring" && is_one_of(path.back().key, {"from", "to"});
  if (spring_end || key == "focus") return renamed_particle(renaming, text);
  if (key == "on") {
    auto whole = look_up(renaming.generators, text);
    return whole ? whole : renamed_particle(renaming, text);
  }
  if (key == "plots") return look_up(renaming.plots, text);
  if (key == "sliders") {
    auto parameter = look_up(renaming.numbers, text);
    return parameter ? parameter : look_up(renaming.cautions, text);
  }
  const bool is_words = is_one_of(
      key, {"title", "about", "try", "topic", "label", "text", "question", "answer", "name", "color", "mode",
            "contacts", "direction", "pin", "layout", "method", "methods", "step"});
  return is_words ? std::nullopt : renamed_expression(renaming, text);
}

}  // namespace

const char* kind_key(Kind kind) {
  constexpr std::array keys{"particle", "spring",   "wall", "grid",    "cloud", "emitter",
                            "force",    "variable", "rule", "caution", "plot",  "scenery"};
  return keys.at(static_cast<std::size_t>(kind));
}

std::optional<Thing> thing_at(const Path& path) {
  for (const Kind kind : all_kinds) {
    if (path.size() > 1 && path[0].key == kind_key(kind) && path[1].index) return Thing{kind, *path[1].index};
  }
  return std::nullopt;
}

std::size_t count_of(const Scene& scene, Kind kind) {
  const std::array counts{scene.particles.size(), scene.springs.size(),   scene.walls.size(),
                          scene.grids.size(),     scene.clouds.size(),    scene.emitters.size(),
                          scene.forces.size(),    scene.variables.size(), scene.rules.size(),
                          scene.cautions.size(),  scene.plots.size(),     scene.scenery.size()};
  return counts.at(static_cast<std::size_t>(kind));
}

std::string name_of(const Scene& scene, Thing thing) {
  switch (thing.kind) {
    case Kind::particle: return scene.particles.at(thing.index).name;
    case Kind::wall: return scene.walls.at(thing.index).name;
    case Kind::grid: return scene.grids.at(thing.index).name;
    case Kind::cloud: return scene.clouds.at(thing.index).name;
    case Kind::emitter: return scene.emitters.at(thing.index).name;
    case Kind::variable: return scene.variables.at(thing.index).name;
    case Kind::caution: return scene.cautions.at(thing.index).name;
    case Kind::plot: return scene.plots.at(thing.index).name;
    default: return {};
  }
}

std::pair<std::size_t, std::size_t> particles_of(const Scene& scene, Thing thing) {
  if (thing.kind == Kind::particle) return {thing.index, 1};
  std::size_t first = scene.particles.size();
  for (const Kind kind : {Kind::grid, Kind::cloud, Kind::emitter}) {
    for (std::size_t i = 0; i < count_of(scene, kind); ++i) {
      const std::size_t count = kind == Kind::grid    ? scene.grids[i].count[0] * scene.grids[i].count[1]
                                : kind == Kind::cloud ? scene.clouds[i].count
                                                      : scene.emitters[i].count;
      if (Thing{kind, i} == thing) return {first, count};
      first += count;
    }
  }
  return {first, 0};
}

Thing owner_of(const Scene& scene, std::size_t particle) {
  if (particle < scene.particles.size()) return {Kind::particle, particle};
  for (const Kind kind : {Kind::grid, Kind::cloud, Kind::emitter}) {
    for (std::size_t i = 0; i < count_of(scene, kind); ++i) {
      const auto [first, count] = particles_of(scene, {kind, i});
      if (particle < first + count) return {kind, i};
    }
  }
  throw std::out_of_range("that particle is not in the scene's file");
}

FreshNames::FreshNames(const Scene& scene) {
  for (const Parameter& parameter : scene.parameters) taken_.insert(parameter.name);
  for (const Kind kind : makers) {
    for (std::size_t i = 0; i < count_of(scene, kind); ++i) taken_.insert(name_of(scene, {kind, i}));
  }
  for (const Kind kind : {Kind::wall, Kind::variable, Kind::caution, Kind::plot}) {
    for (std::size_t i = 0; i < count_of(scene, kind); ++i) taken_.insert(name_of(scene, {kind, i}));
  }
}

std::string FreshNames::after(std::string_view name) {
  const std::string stem(name.substr(0, name.find_last_not_of("0123456789") + 1));
  for (int number = stem == name ? 2 : 1;; ++number) {
    std::string candidate = stem + std::to_string(number);
    if (taken_.insert(candidate).second) return candidate;
  }
}

std::string FreshNames::like(const std::string& name) {
  return taken_.insert(name).second ? name : after(name);
}

void Renaming::add(const Scene& scene, Thing thing, const std::string& name) {
  const std::string old_name = name_of(scene, thing);
  switch (thing.kind) {
    case Kind::particle: particles[old_name] = name; break;
    case Kind::grid:
    case Kind::cloud:
    case Kind::emitter: generators[old_name] = name; break;
    case Kind::variable: numbers[old_name] = name; break;
    case Kind::caution: cautions[old_name] = name; break;
    case Kind::plot: plots[old_name] = name; break;
    default: break;
  }
}

std::vector<Reference> find_references(const Draft& draft, const Renaming& renaming) {
  std::vector<Reference> references;
  for (const auto& [path, text] : draft.strings()) {
    if (auto renamed = renamed_string(renaming, path, text))
      references.push_back({path, std::move(*renamed)});
  }
  return references;
}

void rename(Draft& draft, const Scene& scene, Thing thing, const std::string& name) {
  if (name == name_of(scene, thing)) return;
  Renaming renaming;
  renaming.add(scene, thing, name);
  std::vector<Change> changes{{thing.path() / "name", Value::text(name)}};
  for (const auto& [path, renamed] : find_references(draft, renaming))
    changes.push_back({path, Value::text(renamed)});
  draft.change(changes);
}

void rename_parameter(Draft& draft, const Scene& scene, const std::string& old_name,
                      const std::string& name) {
  if (name == old_name) return;
  if (draft.has({"parameters", name})) {
    throw std::invalid_argument("there is already a parameter called " + base::in_quotes(name));
  }
  std::vector<Change> changes;
  for (const auto& [path, renamed] : find_references(draft, {.numbers = {{old_name, name}}})) {
    changes.push_back({path, Value::text(renamed)});
  }
  draft.change(changes);
  draft.rename_key({"parameters", old_name}, name);
  for (std::size_t i = 0; i < scene.slides.size(); ++i)
    draft.rename_key({"slide", i, "parameters", old_name}, name);
}

void erase_parameter(Draft& draft, const Scene& scene, const Parameter& parameter) {
  const std::string value = base::format_number(parameter.value);
  const Renaming renaming{.numbers = {{parameter.name, parameter.value < 0 ? "(" + value + ")" : value}}};
  std::vector<Change> changes{{{"parameters", parameter.name}, std::nullopt}};
  for (const auto& [path, renamed] : find_references(draft, renaming)) {
    const bool offered = path.size() == 4 && path[2].key == "sliders";
    changes.push_back({path, offered ? std::nullopt : std::optional(Value::text(renamed))});
  }
  for (std::size_t i = 0; i < scene.slides.size(); ++i) {
    changes.push_back({{"slide", i, "parameters", parameter.name}, std::nullopt});
  }
  draft.change(changes);
}

}  // namespace phasebox::scene
