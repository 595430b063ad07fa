// [[caution]]: an expression whose zeros the steps must land on. sim/cautions.hpp watches it.

#include "elements/shared_keys.hpp"
#include "scene/words.hpp"

namespace phasebox::elements {
namespace {

using scene::Caution;

void read_samples(Table& table, Reading& reading) {
  reading.scene.cautions.back().threshold_given = bool(table["threshold"]);
  int& samples = reading.scene.cautions.back().samples;
  samples = static_cast<int>(table["samples"].integer(0, 1000).value_or(samples));
}

}  // namespace

Element caution_element() {
  return {{
      .table = "caution",
      .list = list_of<Caution>(),
      .named = Named::table,
      .in_flows = true,
      .only_shown = true,
      .keys =
          {
              into(&Caution::expression, {.name = "expr",
                                          .type = Type::expression,
                                          .help = "Zero when something crucial happens",
                                          .label = "Expression",
                                          .required = true,
                                          .use = Use::watch}),
              into(&Caution::threshold,
                   {.name = "threshold", .help = "How near zero a step must land", .range = Range::positive}),
              into(&Caution::direction, {.name = "direction",
                                         .type = Type::choice,
                                         .help = "Which crossings count",
                                         .choices = scene::direction_words}),
              {.name = "samples",
               .help = "Points looked at inside each step",
               .fallback = std::to_string(Caution{}.samples)},
              assignments_key<Caution>(false),
          },
      .check = read_samples,
      .example = [](const Placement&) { return Blueprint{"caution1", {{"expr", Value::text("t - 1")}}}; },
  }};
}

}  // namespace phasebox::elements
