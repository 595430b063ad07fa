// [[plot]]: an expression that is recorded as the lanes run, and drawn.

#include <algorithm>

#include "elements/element.hpp"

namespace phasebox::elements {
namespace {

/// With a curve more or fewer, there is no telling which label is whose.
void drop_stale_labels(Draft& draft, const scene::Path& table, std::string_view key) {
  if (key == "expr" && std::max<std::size_t>(draft.count(table / "expr"), 1) !=
                           std::max<std::size_t>(draft.count(table / "labels"), 1))
    draft.remove(table / "labels");
}

}  // namespace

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
               .type = Type::expressions,
               .help = "A curve each; one a line",
               .label = "Expression"},
              {.name = "x",
               .type = Type::expression,
               .help = "What it is plotted against",
               .label = "Against",
               .fallback = "t"},
              {.name = "labels",
               .type = Type::expressions,
               .help = "Words to show in place of the expressions; one a line",
               .fallback = "as typed",
               .folded = "Name the curves"},
              {.name = "x_label",
               .type = Type::words,
               .help = "Words to show on the axis across",
               .label = "Label across",
               .fallback = "as typed",
               .folded = "Name the axis across"},
              {.name = "at",
               .type = Type::reference,
               .help = "A caution. There is a point at each of its crossings, in place of a curve.",
               .label = "Only at",
               .refers_to = "caution"},
              {.name = "over", .help = "One run for each value of a slider", .label = ""},
              {.name = "histogram",
               .type = Type::flag,
               .help = "Count each particle's own value, as of vx, in place of a curve",
               .fallback = "false"},
              {.name = "bins",
               .help = "How many bars a histogram has",
               .fallback = "to suit",
               .range = Range::positive,
               .only_with = "histogram"},
              {.name = "log",
               .type = Type::flag,
               .help = "For values that span many powers of ten",
               .label = "Logarithmic",
               .fallback = "false"},
              {.name = "log_x",
               .type = Type::flag,
               .help = "The same for the axis across",
               .label = "Logarithmic across",
               .fallback = "false"},
              {.name = "range",
               .type = Type::pair,
               .help = "The lowest and the highest value shown",
               .fallback = "0, 1",
               .folded = "Set the range"},
              {.name = "range_x",
               .type = Type::pair,
               .help = "The same for the axis across",
               .label = "Range across",
               .fallback = "0, 1",
               .folded = "Set the range across"},
          },
      .edited = drop_stale_labels,
      .example = [](const Placement&) { return Blueprint{"plot1", {{"expr", Value::text("t")}}}; },
  }};
}

}  // namespace phasebox::elements
