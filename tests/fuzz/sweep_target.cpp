// Scenes with a multistep method, a plot against a slider and a phase plane, each put to use.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "analysis/equilibria.hpp"
#include "analysis/sweep_plot.hpp"
#include "fuzz/targets.hpp"
#include "sim/open.hpp"

namespace phasebox::fuzz {
namespace {

void sweep_briefly(const scene::Document& document, std::size_t plot) {
  constexpr int most_reports = 300;
  int reports = 0;
  analysis::PlotSweep sweep(sim::Setup(document), plot);
  try {
    sweep.run(analysis::Progress([&](double) { return ++reports < most_reports; }));
  } catch (const analysis::Cancelled&) {
    return;
  }
  for (const analysis::SweptLane& lane : sweep.results().lanes) {
    if (!std::ranges::all_of(lane.runs, &analysis::SweptRun::done))
      throw std::logic_error("a sweep must make every run");
  }
}

void seek_equilibria(const scene::Scene& scene) {
  analysis::PhaseField field(scene);
  if (field.names().empty()) return;
  for (const analysis::Equilibrium& found : find_equilibria(field, {})) {
    if (!(std::abs(found.state.x) < 1.001)) throw std::logic_error("an equilibrium must lie in the box");
  }
}

bool accepts_sweep(const std::string& text) {
  std::optional<scene::Document> document;
  try {
    document = sim::checked_document(text, "fuzz");
  } catch (const scene::Error&) {
    return false;
  }
  const scene::Scene& scene = document->scene();
  for (std::size_t i = 0; i < scene.plots.size(); ++i) {
    if (scene.plots[i].over) sweep_briefly(*document, i);
  }
  seek_equilibria(scene);
  return true;
}

}  // namespace

Target sweep_target() {
  return {"sweep",
          accepts_sweep,
          {R"(parameters = { k = 2 }
simulation = { dt = 0.25, methods = ['m'] }
variable = [{ name = 'u', value = 1, rate = 'k - 3*u^2' }]
multistep = [{ name = 'm', alpha = [0, -1, 1], beta = ['-1/k', 1.5, 0], starter = 'heun' }]
plot = [{ name = 'p', expr = 'u - 0.8', over = { name = 'k', from = 1, to = 3, count = 4, until = 'k' } }])",
           R"(simulation = { dt = 0.5, methods = ['m'] }
variable = [{ name = 'q', value = 1, acceleration = '-sin(q)' }]
caution = [{ name = 'c', expr = 'q' }]
multistep = [{ name = 'm', alpha = [1, -4, 3], beta = [0, 0, 2] }]
plot = [{ name = 'p', expr = ['t', 'q.v'], at = 'c', over = { name = 'dt', from = 0.2, count = 3, log = true, after = 1, until = 4 } }])",
           R"(simulation = { dt = 0.5, methods = ['bs3', 'backward-euler'] }
variable = [{ name = 'u', count = 40, value = 'i', rate = 'u[i-1] - mean(u[i], u)' }]
caution = [{ name = 'c', expr = 'u[7]' }]
plot = [{ name = 'p', expr = 'u[3]', over = { name = 'tolerance', from = 1e-4, count = 2, until = 1 } },
        { name = 'q', expr = 't', at = 'c', over = { name = 'c', count = 2, until = 1 } }])"}};
}

}  // namespace phasebox::fuzz
