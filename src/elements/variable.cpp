// [[variable]]: a number that any live expression can read. Rules and cautions may assign to it, and it may
// have an equation, q' = rate or q'' = acceleration, which physics/equations.hpp evaluates. With a count it
// is a row of such numbers, u[0] to u[count - 1], which share one equation in the index i.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/number.hpp"
#include "base/text.hpp"
#include "elements/element.hpp"
#include "expr/graph.hpp"

namespace phasebox::elements {
namespace {

using scene::Field;
using scene::Variable;

Key equation_key(std::optional<std::string> Variable::* member, const char* name, const char* help, Use use,
                 const char* only_with = nullptr) {
  return into(member, {.name = name,
                       .type = Type::expression,
                       .help = help,
                       .fallback = "none",
                       .use = use,
                       .only_with = only_with});
}

/// A number; in a row, one for each element.
Key start_key(double Variable::* lone, std::vector<double> scene::Row::* of_row, Key key) {
  key.store = [lone, of_row](const Field& value, const Key&, Reading& reading) {
    Variable& variable = reading.scene.variables.back();
    if (variable.row) {
      if (auto numbers = value.numbers(variable.size())) (*variable.row).*of_row = std::move(*numbers);
    } else if (lone != nullptr) {
      variable.*lone = value.number().value_or(0);
    }
  };
  return key;
}

/// The sliders in a count such as "n" or "2*n + 1" move in whole steps.
void keep_whole(const Field& count, scene::Scene& scene) {
  const std::optional<expr::Tree> tree = count.tree();
  const auto keeps_whole = [](const expr::Node& node) {
    using enum expr::Op;
    return node.count == 0 || node.op == add || node.op == subtract || node.op == multiply;
  };
  if (!tree || !std::ranges::all_of(tree->nodes(), keeps_whole)) return;
  for (scene::Parameter& parameter : scene.parameters) {
    if (tree->reads(parameter.name) && parameter.value == std::round(parameter.value)) parameter.whole = true;
  }
}

void store_count(const Field& value, const Key& /*key*/, Reading& reading) {
  auto count = static_cast<std::size_t>(value.integer(1, scene::limits::row_elements).value_or(1));
  std::size_t total = count;
  for (const Variable& other : reading.scene.variables) total += other.row ? other.size() : 0;
  if (total > scene::limits::row_elements) {
    value.report(fmt::format("the rows together have too many elements; the limit is {}",
                             base::format_count(scene::limits::row_elements)));
    count = 1;
  }
  const std::vector<double> zeros(count);
  scene::Row& row = reading.scene.variables.back().row.emplace(scene::Row{{count}, zeros, zeros, zeros});
  std::iota(row.places.begin(), row.places.end(), 0.0);
  keep_whole(value, reading.scene);
}

void store_ends(const Field& value, const Key& key, Reading& reading) {
  std::optional<scene::Row>& row = reading.scene.variables.back().row;
  if (!row) return;
  // The inspector writes even one line as a list.
  const std::vector<Field> ends = value.size() > 0 || value.is_text() ? value.items(3) : std::vector<Field>();
  if (ends.size() == 1 && ends[0].is_text() && base::lowercase(base::trim(*ends[0].text())) == "periodic") {
    row->shape.ends.reset();
  } else if (ends.size() == 2) {
    for (std::size_t k = 0; k < 2; ++k)
      scene::store(ends[k], Key{.name = key.name, .type = Type::expression, .use = key.use}, reading,
                   (*row->shape.ends)[k]);
  } else {
    value.fail(R"(must be two values, as in [100, "u[49]"], or "periodic")");
  }
}

void check_variable(Table& table, Reading& reading) {
  const Variable& variable = reading.scene.variables.back();
  if (table["rate"] && table["acceleration"])
    table["acceleration"].fail("cannot stand beside a rate; a variable's equation is one or the other");
  for (const char* key : {"velocity", "exact_velocity"}) {
    if (table[key] && !table["acceleration"])
      table[key].fail("belongs only to a variable with an acceleration");
  }
  for (const char* key : {"ends", "place"}) {
    if (table[key] && !table["count"])
      table[key].fail("belongs only to a row, which is a variable with a count");
  }
  if (table["exact_value"] && !table["rate"] && !table["acceleration"])
    table["exact_value"].fail("belongs only to a variable with a rate or an acceleration");
  if (table["acceleration"] && variable.exact_value.has_value() != variable.exact_velocity.has_value())
    table.report("give exact_value and exact_velocity together");
}

/// All that bears on how it moves.
Variable variable_motion(Variable variable) {
  variable.name.clear();
  variable.exact_value.reset();
  variable.exact_velocity.reset();
  if (variable.row) variable.row->places.clear();
  return variable;
}

/// A variable has one equation, only one with an acceleration has a velocity, and only a row has ends.
void keep_one_equation(Draft& draft, const scene::Path& table, std::string_view key) {
  if (key == "rate" && draft.has(table / "rate")) draft.remove(table / "acceleration");
  if (key == "acceleration" && draft.has(table / "acceleration")) draft.remove(table / "rate");
  if (!draft.has(table / "count"))
    draft.change({{table / "ends", std::nullopt}, {table / "place", std::nullopt}});
  if (!draft.has(table / "acceleration")) {
    draft.change({{table / "velocity", std::nullopt}, {table / "exact_velocity", std::nullopt}});
    if (!draft.has(table / "rate")) draft.remove(table / "exact_value");
  } else if (draft.has(table / "exact_value") != draft.has(table / "exact_velocity")) {
    // The two come and go together.
    const bool added = key.starts_with("exact") && draft.has(table / std::string(key));
    for (const char* exact : {"exact_value", "exact_velocity"}) {
      if (!added) draft.remove(table / exact);
      if (added && !draft.has(table / exact)) draft.set(table / exact, Value::text("0"));
    }
  }
}

}  // namespace

Element variable_element() {
  return {{
      .table = "variable",
      .list = list_of<Variable, variable_motion>(),
      .named = Named::number,
      .with_tracers = true,
      .read_apart = true,
      .keys =
          {
              {.name = "count",
               .help =
                   "Makes it a row of this many, NAME[0], NAME[1], ... Its other keys then see the index i.",
               .fallback = "none",
               .store = store_count},
              start_key(&Variable::value, &scene::Row::values,
                        {.name = "value", .help = "At the start", .fallback = "0"}),
              start_key(&Variable::velocity, &scene::Row::velocities,
                        {.name = "velocity",
                         .help = "At the start; expressions call it NAME' or NAME.v",
                         .fallback = "0",
                         .only_with = "acceleration"}),
              equation_key(&Variable::rate, "rate", "How fast it changes. The lane's method steps it.",
                           Use::equation),
              equation_key(&Variable::acceleration, "acceleration",
                           "In place of a rate: its second derivative", Use::equation),
              {.name = "ends",
               .type = Type::expressions,
               .help = "What lies before the first element and after the last, a line each; or periodic",
               .use = Use::end,
               .only_with = "count",
               .store = store_ends},
              start_key(nullptr, &scene::Row::places,
                        {.name = "place",
                         .help = "Where element i is drawn",
                         .fallback = "i",
                         .only_with = "count"}),
              equation_key(&Variable::exact_value, "exact_value",
                           "The true solution, of t and the parameters", Use::exact),
              equation_key(&Variable::exact_velocity, "exact_velocity", "The true solution's rate",
                           Use::exact, "acceleration"),
          },
      .check = check_variable,
      .edited = keep_one_equation,
      .example = [](const Placement&) { return Blueprint{"amount", {{"value", Value::number(0)}}}; },
  }};
}

}  // namespace phasebox::elements
