// [[plot]]: an expression that is recorded as the lanes run, and drawn.

#include "elements/element.hpp"

namespace phasebox::elements {

Element plot_element() {
  return {{
      .table = "plot",
      .list = list_of<scene::Plot>(),
      .named = Named::table,
      .in_flows = true,
      .only_shown = true,
      .read_apart = true,
      .keys =
          {
              {.name = "expr",
               .type = Type::expression,
               .help = "Plotted against time",
               .label = "Expression"},
              {.name = "log",
               .type = Type::flag,
               .help = "For values that span many powers of ten",
               .label = "Logarithmic",
               .fallback = "false"},
          },
      .example = [](const Placement&) { return Blueprint{"plot1", {{"expr", Value::text("t")}}}; },
  }};
}

}  // namespace phasebox::elements
