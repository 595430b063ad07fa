// [[caution]]: an expression whose zeros the steps must land on. step/events/caution.cpp watches it.

#include "elements/shared_keys.hpp"
#include "scene/words.hpp"

namespace phasebox::elements {
namespace {

using scene::Caution;

void read_samples(Table& table, Reading& reading) {
  if (const auto samples = table["samples"].integer(0, 1000))
    reading.scene.cautions.back().samples = static_cast<int>(*samples);
}

}  // namespace

Element caution_element() {
  return {{
      .table = "caution",
      .list = list_of<Caution>(),
      .named = Named::table,
      .with_tracers = true,
      .only_shown = true,
      .keys =
          {
              into(&Caution::expression, {.name = "expr",
                                          .type = Type::expression,
                                          .help = "Zero when something crucial happens",
                                          .label = "Expression",
                                          .required = true,
                                          .use = Use::watch}),
              into(&Caution::threshold, {.name = "threshold",
                                         .help = "How near zero a step must land, by halving",
                                         .fallback = "exact",
                                         .range = Range::positive}),
              into(&Caution::direction, {.name = "direction",
                                         .type = Type::choice,
                                         .help = "Which crossings count",
                                         .choices = scene::direction_words}),
              {.name = "samples",
               .help = "Look only at this many points inside each step",
               .fallback = "all"},
              into(&Caution::at_start, {.name = "at_start",
                                        .type = Type::flag,
                                        .help = "A condition that holds at the start fires there"}),
              assignments_key<Caution>(false),
          },
      .check = read_samples,
      .example =
          [](const Placement&) {
            return Blueprint{
                "caution1",
                {{"expr", Value::text("t - 1")}, {"threshold", Value::number(scene::first_threshold)}}};
          },
  }};
}

}  // namespace phasebox::elements
