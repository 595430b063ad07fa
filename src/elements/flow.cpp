// [flow]: a field that carries every particle, x' = velocity(x, t). The particles are then tracers, which
// stand in the first-order block of the state. physics/fields.hpp compiles the expressions.

#include "scene/flow.hpp"

#include "elements/element.hpp"

namespace phasebox::elements {

Element flow_element() {
  using scene::Flow;
  return {{
              .table = "flow",
              .list = list_of<Flow>(),
              .most = 1,
              .carries = true,
              .keys = {into(&Flow::velocity, {.name = "velocity",
                                              .type = Type::expressions,
                                              .help = "Its x, y and perhaps z, one a line",
                                              .label = "Velocity field",
                                              .fallback = "x, y and z, one a line",
                                              .required = true,
                                              .use = Use::flow}),
                       into(&Flow::energy, {.name = "energy",
                                            .type = Type::expression,
                                            .help = "What the energy plot shows",
                                            .fallback = Flow{}.energy})},
              .example =
                  [](const Placement&) {
                    return Blueprint{.entries = {{"velocity", Value::texts({"y", "-x"})}}};
                  },
          },
          [](const Scene& scene, Assembly& model) {
            for (const Flow& flow : all<Flow>(scene)) model.carry_by(flow);
          }};
}

}  // namespace phasebox::elements
