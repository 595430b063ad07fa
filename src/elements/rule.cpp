// [[rule]]: assignments that run after the motion of every step. step/events/rule.cpp runs them.

#include <stdexcept>

#include "elements/shared_keys.hpp"

namespace phasebox::elements {
namespace {

using scene::Rule;

Blueprint new_rule(const Placement& at) {
  if (at.scene.variables.empty()) throw std::invalid_argument("a new rule needs a variable; add one first");
  const std::string& variable = at.scene.variables.back().name;
  return {.entries = {{"do", Value::texts({variable + " = " + variable})}}};
}

}  // namespace

Element rule_element() {
  return {{
      .table = "rule",
      .list = list_of<Rule>(),
      .with_tracers = true,
      .keys =
          {
              into(&Rule::when, {.name = "when",
                                 .type = Type::expression,
                                 .help = "The rule runs after each step in which this holds",
                                 .fallback = "always",
                                 .use = Use::rule}),
              assignments_key<Rule>(true),
          },
      .example = new_rule,
  }};
}

}  // namespace phasebox::elements
