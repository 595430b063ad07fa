#include "scene/edit/names.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/number.hpp"
#include "base/text.hpp"
#include "scene/edit/axes.hpp"
#include "scene/edit/lesson_names.hpp"
#include "scene/generators.hpp"

namespace phasebox::scene {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Such a slide's names are those of another scene.
bool is_visit(const Scene& scene, std::size_t slide) {
  return slide < scene.slides.size() && !scene.slides[slide].scene.empty();
}

std::optional<std::string> look_up(const Renaming::Names& names, std::string_view name) {
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> renamed_table(const Renaming& renaming, std::string_view table,
                                         std::string_view name) {
  const auto names = renaming.tables.find(table);
  return names == renaming.tables.end() ? std::nullopt : look_up(names->second, name);
}

std::optional<std::string> renamed_slider(const Renaming& renaming, std::string_view name) {
  auto parameter = look_up(renaming.numbers, name);
  return parameter ? parameter : renamed_table(renaming, "caution", name);
}

/// `whole` is false for a string inside a list.
std::optional<std::string> renamed_value(const Renaming& renaming, const Key& key, bool whole,
                                         const std::string& text) {
  if (key.refers_to != nullptr && whole) return renamed_table(renaming, key.refers_to, text);
  switch (key.type) {
    case Type::choice:
    case Type::words:
    case Type::prose: return std::nullopt;
    case Type::particle: return renamed_particle(renaming, text);
    case Type::particles: {
      auto generator = look_up(renaming.generators, text);
      return generator ? generator : renamed_particle(renaming, text);
    }
    case Type::end: return whole ? renamed_particle(renaming, text) : renamed_expression(renaming, text);
    default: {
      const std::array<std::string, 1> distance{"r"};
      return renamed_expression(renaming, text, std::span(distance).first(key.use == Use::distance ? 1 : 0));
    }
  }
}

/// For a string of the settings: the heading, [parameters], the lanes, the methods, [view] and the slides.
std::optional<std::string> renamed_setting(const Renaming& renaming, const Path& path,
                                           const std::string& text) {
  const auto last_key =
      std::find_if(path.rbegin(), path.rend(), [](const auto& step) { return !step.index; });
  const std::string& key = last_key->key;
  const bool is_parameter = std::next(last_key) != path.rend() && std::next(last_key)->key == "parameters";
  if (is_parameter) return renamed_expression(renaming, text);

  if (key == "focus") return renamed_particle(renaming, text);
  if (key == "plots" || key == "main" || key == "metric") return renamed_table(renaming, "plot", text);
  if (key == "sliders") return renamed_slider(renaming, text);
  const bool is_words = is_one_of(
      key, {"title",    "next",    "about",     "try",         "topic",    "label",       "text",
            "question", "answer",  "name",      "mode",        "contacts", "constraints", "precision",
            "layout",   "panel",   "time_unit", "length_unit", "method",   "methods",     "step",
            "start",    "starter", "log",       "log_x"});
  return is_words ? std::nullopt : renamed_expression(renaming, text);
}

/// A lesson's expressions may also name a caution, as `gap` and `gap.threshold` do.
std::optional<std::string> renamed_lesson_string(const Renaming& renaming, const Path& path,
                                                 const std::string& text) {
  const auto expression = [&](std::string_view part) {
    const auto cautions = renaming.tables.find("caution");
    if (cautions == renaming.tables.end()) return renamed_expression(renaming, part);
    Renaming wider = renaming;
    wider.numbers.insert(cautions->second.begin(), cautions->second.end());
    wider.particles.insert(cautions->second.begin(), cautions->second.end());
    return renamed_expression(wider, part);
  };
  return renamed_in_lesson(path, text, expression,
                           [&](std::string_view name) { return renamed_particle(renaming, name); });
}

std::optional<std::string> renamed_string(const Scene& scene, const Renaming& renaming, const Path& path,
                                          const std::string& text) {
  if (path[0].key == "slide" && is_visit(scene, path[1].index.value_or(0))) return std::nullopt;
  if (path[0].key == "formulas")
    return renamed_expression(renaming, text, expr::parse_left_side(path.back().key).arguments);
  if (is_lesson_string(path)) return renamed_lesson_string(renaming, path, text);
  const std::optional<Thing> user = thing_at(scene, path);
  if (!user) return renamed_setting(renaming, path, text);
  if (path.at(2).key == "over" && path.back().key == "name") return renamed_slider(renaming, text);
  const Key* key = user->kind->key(path.at(2).key);
  return key != nullptr ? renamed_value(renaming, *key, path.size() == 3, text) : std::nullopt;
}

/// Where lanes and slides may give the parameters values of their own.
std::vector<Path> own_parameter_tables(const Draft& draft) {
  std::vector<Path> tables;
  const auto add_each_of = [&](const Path& list) {
    for (std::size_t i = 0; i < draft.count(list); ++i) tables.push_back(list / i / "parameters");
  };
  add_each_of({"lane"});
  for (std::size_t i = 0; i < draft.count({"slide"}); ++i) {
    if (draft.has({"slide", i, "scene"})) continue;
    tables.push_back({"slide", i, "parameters"});
    add_each_of({"slide", i, "lane"});
  }
  return tables;
}

}  // namespace

std::optional<Thing> thing_at(const Scene& scene, const Path& path) {
  const Kind* kind = path.size() > 1 && path[1].index ? find_kind(scene, path[0].key) : nullptr;
  return kind != nullptr ? std::optional(Thing{kind, *path[1].index}) : std::nullopt;
}

std::vector<Thing> things_of(const Scene& scene) {
  std::vector<Thing> things;
  for (const Kind& kind : kinds_of(scene)) {
    for (std::size_t i = 0; i < kind.list.count(scene); ++i) things.push_back({&kind, i});
  }
  return things;
}

std::string name_of(const Scene& scene, Thing thing) { return thing.kind->list.name(scene, thing.index); }

std::pair<std::size_t, std::size_t> particles_of(const Scene& scene, Thing thing) {
  if (thing.kind->named == Named::particle) return {thing.index, 1};
  if (thing.kind->named != Named::generator) return {0, 0};
  for (const Generated& group : generators(scene)) {
    if (Thing{group.kind, group.index} == thing) return {group.first, group.count};
  }
  return {0, 0};
}

Thing owner_of(const Scene& scene, std::size_t particle) {
  if (particle < scene.particles.size()) return {&particle_kind(scene), particle};
  const Generated group = generator_of(scene, particle);
  if (group.kind == nullptr) throw std::out_of_range("that particle is not in the scene's file");
  return {group.kind, group.index};
}

FreshNames::FreshNames(const Scene& scene) {
  for (const Parameter& parameter : scene.parameters) taken_.insert(parameter.name);
  for (const expr::Definition& formula : scene.formulas) taken_.insert(formula.name);
  for (const Thing thing : things_of(scene)) taken_.insert(name_of(scene, thing));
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
  switch (thing.kind->named) {
    case Named::particle: particles[old_name] = name; break;
    case Named::generator: generators[old_name] = name; break;
    case Named::number: numbers[old_name] = name; break;
    case Named::table: tables[thing.kind->table][old_name] = name; break;
    case Named::no: break;
  }
}

std::vector<Reference> find_references(const Draft& draft, const Scene& scene, const Renaming& renaming) {
  std::vector<Reference> references;
  for (const auto& [path, text] : draft.strings()) {
    if (auto renamed = renamed_string(scene, renaming, path, text))
      references.push_back({path, std::move(*renamed)});
  }
  return references;
}

void rename(Draft& draft, const Scene& scene, Thing thing, const std::string& name) {
  if (name == name_of(scene, thing)) return;
  Renaming renaming;
  renaming.add(scene, thing, name);
  std::vector<Change> changes{{thing.path() / "name", Value::text(name)}};
  for (const auto& [path, renamed] : find_references(draft, scene, renaming))
    changes.push_back({path, Value::text(renamed)});
  draft.change(changes);
  if (thing.path().front().key == "plot") rename_axes(draft, name_of(scene, thing), name);
}

void rename_parameter(Draft& draft, const Scene& scene, const std::string& old_name,
                      const std::string& name) {
  if (name == old_name) return;
  if (draft.has({"parameters", name})) {
    throw std::invalid_argument("there is already a parameter called " + base::in_quotes(name));
  }
  std::vector<Change> changes;
  for (const auto& [path, renamed] : find_references(draft, scene, {{.numbers = {{old_name, name}}}})) {
    changes.push_back({path, Value::text(renamed)});
  }
  draft.change(changes);
  draft.rename_key({"parameters", old_name}, name);
  for (const Path& values : own_parameter_tables(draft)) draft.rename_key(values / old_name, name);
}

void erase_parameter(Draft& draft, const Scene& scene, const Parameter& parameter) {
  const std::string value = base::format_number(parameter.value);
  const Renaming renaming{{.numbers = {{parameter.name, parameter.value < 0 ? "(" + value + ")" : value}}}};
  std::vector<Change> changes{{{"parameters", parameter.name}, std::nullopt}};
  for (const auto& [path, renamed] : find_references(draft, scene, renaming)) {
    const bool offered = path.size() == 4 && path[2].key == "sliders";
    changes.push_back({path, offered ? std::nullopt : std::optional(Value::text(renamed))});
  }
  for (const Path& values : own_parameter_tables(draft))
    changes.push_back({values / parameter.name, std::nullopt});
  draft.change(changes);
}

}  // namespace phasebox::scene
