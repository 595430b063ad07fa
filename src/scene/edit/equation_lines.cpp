#include "scene/edit/equation_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "expr/functions.hpp"
#include "scene/edit/names.hpp"
#include "scene/formulas.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

std::string typed_form(const Draft& draft, const Path& path) {
  if (const auto text = draft.string(path)) return *text;
  const auto value = draft.get(path);
  return value ? value->toml : "0";
}

/// A name that another line has taken over still means something, and is left alone.
Renaming new_names_of(std::span<const EquationLine> lines) {
  Renaming renaming;
  for (const EquationLine& line : lines) {
    const auto left = left_side_of(line.text);
    if (left && !line.was.empty())
      (left->formula.arguments.empty() ? renaming.numbers : renaming.functions)[line.was] =
          left->formula.name;
  }
  for (const EquationLine& line : lines) {
    if (const auto left = left_side_of(line.text)) {
      renaming.numbers.erase(left->formula.name);
      renaming.functions.erase(left->formula.name);
    }
  }
  return renaming;
}

/// What was not retyped keeps its spelling in the file.
void set_expression(Draft& draft, const Path& path, std::string_view typed) {
  const std::optional<std::string> old = draft.string(path);
  if (!old || with_primes(*old) != base::trim(typed)) draft.set(path, Value::text(base::trim(typed)));
}

void write_variable(Draft& draft, const Path& table, const EquationLine& line, const LeftSide& left) {
  const bool second = left.order == 2;
  const char* const key = second ? "acceleration" : "rate";
  // Only a variable with an acceleration can have an exact velocity, and it needs both.
  if (!draft.has(table / key) || draft.has(table / "count") != left.is_row)
    draft.change({{table / "exact_value", std::nullopt}, {table / "exact_velocity", std::nullopt}});
  const auto field = [&](const char* name, bool wanted, const std::string& typed) {
    if (!wanted) draft.remove(table / name);
    if (wanted && typed != typed_form(draft, table / name)) draft.set(table / name, Value::typed(typed));
  };
  draft.set(table / "name", Value::text(left.formula.name));
  field("count", left.is_row, line.count);
  field("value", true, line.value);
  field("velocity", second, line.velocity);
  draft.remove(table / (second ? "rate" : "acceleration"));
  set_expression(draft, table / key, left.formula.text);
  if (!left.is_row) {
    draft.change({{table / "ends", std::nullopt}, {table / "place", std::nullopt}});
  } else if (line.periodic) {
    draft.set(table / "ends", Value::text("periodic"));
  } else if (draft.has(table / "ends") || line.ends != EquationLine().ends) {
    draft.set(table / "ends", Value::list({Value::typed(line.ends[0]), Value::typed(line.ends[1])}));
  }
}

/// Returns its key.
std::string write_formula(Draft& draft, const std::string& was, const expr::Definition& formula) {
  std::string key = formula.left_side();
  for (const std::string& old_key : draft.keys({"formulas"})) {
    const expr::Definition old = expr::parse_left_side(old_key);
    if (old.left_side() == formula.left_side()) key = old_key;
    if (old.name == was && !draft.has({"formulas", key})) draft.rename_key({"formulas", old_key}, key);
  }
  set_expression(draft, {"formulas", key}, formula.text);
  return key;
}

void set_slider(Draft& draft, const std::string& name, double value) {
  const Path path{"parameters", name};
  draft.set(draft.count(path) > 0 ? path / "value" : path, Value::number(value));
}

/// The sliders that were made for a name, have not been touched, and are used by something.
std::vector<std::string> made_sliders_in_use(const Draft& draft, const Scene& scene) {
  std::vector<std::string> names = draft.keys({"parameters"});
  std::erase_if(names, [&](const std::string& name) {
    Renaming probe;
    probe.numbers[name] = "";
    return draft.number({"parameters", name}) != new_slider_value ||
           find_references(draft, scene, probe).empty() || !scene.methods.empty();
  });
  return names;
}

}  // namespace

std::vector<EquationLine> equation_lines(const Draft& draft, const Scene& scene) {
  std::vector<EquationLine> lines;
  for (std::size_t i = 0; i < scene.variables.size(); ++i) {
    const Variable& variable = scene.variables[i];
    if (!variable.stepped()) continue;
    const Path table{"variable", i};
    EquationLine& line = lines.emplace_back(EquationLine{
        fmt::format("{}{}{} = {}", variable.name, variable.row ? "[i]" : "", variable.rate ? "'" : "''",
                    with_primes(variable.rate ? *variable.rate : *variable.acceleration)),
        typed_form(draft, table / "value"), typed_form(draft, table / "velocity"), variable.name});
    if (!variable.row) continue;
    line.count = typed_form(draft, table / "count");
    line.periodic = !variable.row->shape.ends;
    line.ends = variable.row->shape.ends.value_or(line.ends);
  }
  for (const expr::Definition& formula : scene.formulas)
    lines.push_back({.text = formula.left_side() + " = " + with_primes(formula.text), .was = formula.name});
  return lines;
}

void follow_new_names(std::span<EquationLine> lines) {
  const Renaming renaming = new_names_of(lines);
  const auto follow = [&](std::string& text, std::size_t from, std::span<const std::string> local) {
    if (const auto renamed = renamed_expression(renaming, text.substr(from), local))
      text = text.substr(0, from) + *renamed;
  };
  for (EquationLine& line : lines) {
    const auto left = left_side_of(line.text);
    if (!left) continue;
    follow(line.text, line.text.size() - left->formula.text.size(), left->formula.arguments);
    for (std::string* field :
         {&line.value, &line.velocity, &line.count, &line.ends.front(), &line.ends.back()})
      follow(*field, 0, {});
  }
}

void write_lines(Draft& draft, const Scene& scene, std::span<const EquationLine> lines) {
  const std::vector<std::string> made_sliders = made_sliders_in_use(draft, scene);
  const Renaming renaming = new_names_of(lines);
  std::vector<bool> kept(scene.variables.size());
  std::set<std::string> formulas;
  const auto index_of = [&](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(scene.variables, name, &Variable::name) -
                                    scene.variables.begin());
  };
  for (const EquationLine& line : lines) {
    const auto left = left_side_of(line.text);
    if (!left) continue;
    const std::string& name = left->formula.name;
    if (const auto value = slider_value(line, *left)) {
      set_slider(draft, name, *value);
      continue;
    }
    draft.remove({"parameters", name});
    if (left->order == 0) {
      formulas.insert(write_formula(draft, line.was, left->formula));
      continue;
    }
    // A variable that only assignments changed so far keeps its table.
    std::size_t index = index_of(name);
    if (index == kept.size() || (scene.variables[index].stepped() && !line.was.empty()))
      index = index_of(line.was);
    const bool has_table = index < kept.size() && !kept[index];
    if (has_table) kept[index] = true;
    if (!has_table) index = draft.append({"variable"}, {{"name", Value::text(name)}});
    write_variable(draft, {"variable", index}, line, *left);
  }
  for (const std::string& key : draft.keys({"formulas"})) {
    if (!formulas.contains(key)) draft.remove({"formulas", key});
  }
  for (std::size_t i = kept.size(); i-- > 0;) {
    if (!kept[i] && scene.variables[i].stepped()) draft.remove({"variable", i});
  }
  std::vector<Change> changes;
  for (const auto& [path, renamed] : find_references(draft, scene, renaming))
    changes.push_back({path, Value::text(renamed)});
  draft.change(changes);
  for (const auto& [name, value] : check_lines(lines, scene).new_sliders) set_slider(draft, name, value);
  // The slider of a misspelt name goes when the name is mended.
  const std::vector<std::string> still_used = made_sliders_in_use(draft, scene);
  for (const std::string& name : made_sliders) {
    if (draft.number({"parameters", name}) == new_slider_value && std::ranges::count(still_used, name) == 0)
      draft.remove({"parameters", name});
  }
}

}  // namespace phasebox::scene
