// [[variable]]: a number that any live expression can read. Rules and cautions may assign to it, and it may
// have an equation, q' = rate or q'' = acceleration, which physics/equations.hpp evaluates.

#include "elements/element.hpp"

namespace phasebox::elements {
namespace {

Key equation_key(const char* name, const char* help, Use use, const char* only_with = nullptr) {
  return {.name = name,
          .type = Type::expression,
          .help = help,
          .fallback = "none",
          .use = use,
          .only_with = only_with};
}

/// All that bears on how it moves.
scene::Variable variable_motion(scene::Variable variable) {
  variable.name.clear();
  variable.exact_value.reset();
  variable.exact_velocity.reset();
  return variable;
}

/// A variable has one equation, and only one with an acceleration has a velocity.
void keep_one_equation(Draft& draft, const scene::Path& table, std::string_view key) {
  if (key == "rate" && draft.has(table / "rate")) draft.remove(table / "acceleration");
  if (key == "acceleration" && draft.has(table / "acceleration")) draft.remove(table / "rate");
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
      .list = list_of<scene::Variable, variable_motion>(),
      .named = Named::number,
      .in_flows = true,
      .read_apart = true,
      .keys =
          {
              {.name = "value", .help = "At the start", .fallback = "0"},
              {.name = "velocity",
               .help = "At the start; expressions call it NAME.v",
               .fallback = "0",
               .only_with = "acceleration"},
              equation_key("rate", "How fast it changes. The lane's method steps it.", Use::equation),
              equation_key("acceleration", "In place of a rate: its second derivative", Use::equation),
              equation_key("exact_value", "The true solution, of t and the parameters", Use::exact),
              equation_key("exact_velocity", "The true solution's rate", Use::exact, "acceleration"),
          },
      .edited = keep_one_equation,
      .example = [](const Placement&) { return Blueprint{"amount", {{"value", Value::number(0)}}}; },
  }};
}

}  // namespace phasebox::elements
