// [[variable]]: a number that is part of the state, and that any live expression can read.

#include "elements/element.hpp"

namespace phasebox::elements {

Element variable_element() {
  return {{
      .table = "variable",
      .list = list_of<scene::Variable>(),
      .named = Named::number,
      .in_flows = true,
      .read_apart = true,
      .keys = {{.name = "value", .help = "At the start; rules and cautions change it", .fallback = "0"}},
      .example = [](const Placement&) { return Blueprint{"amount", {{"value", Value::number(0)}}}; },
  }};
}

}  // namespace phasebox::elements
