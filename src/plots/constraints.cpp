// How well the rods and wires hold.

#include "plots/charter.hpp"
#include "plots/plot.hpp"
#include "scene/kind.hpp"

namespace phasebox::plots::builtin {

Plot constraints() {
  return {
      .title = "Constraints",
      .tooltip = "How far the worst rod is from its length, or bead from its wire, on a logarithmic axis.",
      .suits = [](const sim::Frame& frame) { return scene::has_constraints(*frame.scene); },
      .draw =
          [](const Charter& charter) {
            return charter.against_time("Drift from the constraints",
                                        {.label = "distance", .logarithmic = true},
                                        {of_sample([](const sim::Sample& s) { return s.constraint_error; })});
          }};
}

}  // namespace phasebox::plots::builtin
