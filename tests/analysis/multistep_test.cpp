// A scene's [[multistep]], read, run and put under each instrument.

#include <gmock/gmock.h>

#include <cmath>

#include "analysis/convergence.hpp"
#include "analysis/inspected.hpp"
#include "analysis/region.hpp"
#include "analysis/stability.hpp"
#include "sim/open.hpp"
#include "sim/sandbox.hpp"

namespace phasebox::analysis {
namespace {

using testing::HasSubstr;

const std::string adams_keys = "alpha = [0, 0, 0, -1, 1]\nbeta = ['-9/24', '37/24', '-59/24', '55/24', 0]\n";
const std::string too_good_keys = "alpha = [-5, 4, 1]\nbeta = [2, 4, 0]\nstarter = 'exact'\n";

std::string with_multistep(const std::string& keys, const std::string& rate = "-u") {
  return "simulation.methods = ['Mine']\nvariable = [{ name = 'u', value = 1, rate = '" + rate +
         "' }]\n[[multistep]]\nname = 'mine'\n" + keys;
}

TEST(MultistepScenes, AMethodThatBreaksTheRootConditionGetsWorseAsItsStepShrinks) {
  const scene::Document document = sim::checked_document(with_multistep(too_good_keys, "u"), "test.toml");
  for (const int steps : {10, 20}) {
    const double h = 1.0 / steps;
    double older = 1;
    double u = std::exp(h);
    for (int n = 1; n < steps; ++n) u = (4 * h - 4) * u + (2 * h + 5) * std::exchange(older, u);
    sim::Sandbox sandbox(sim::make_setup(document, {.dt = h}), {.record = false});
    sandbox.finish(1);
    EXPECT_NEAR(sandbox.lane(0).state().u[0] / u, 1, 1e-6);
  }
  const LaneStability verdict = study_stability(document.scene(), document.scene().lanes).lanes[0];
  EXPECT_NEAR(verdict.growth, 5, 1e-12);
  EXPECT_EQ(verdict.max_dt, 0);
  EXPECT_THAT(verdict.warnings, testing::Contains(HasSubstr("root condition")));
}

TEST(MultistepScenes, AdamsBashforth4HasItsOrderAndItsRegion) {
  const scene::Scene scene = scene_of(with_multistep(adams_keys));
  EXPECT_NEAR(study_stability(scene, scene.lanes).lanes[0].max_dt.value(), 0.3, 1e-9);
  const LaneConvergence found =
      study_convergence(scene, std::vector{scene::Lane{.method = "mine", .dt = 0.05}}, {.until = 2}).lanes[0];
  EXPECT_NEAR(found.at_end.order.value(), 4, 0.1);
  EXPECT_NEAR(found.one_step.order.value(), 5, 0.1);
  double left = 0;
  for (const double x :
       stability_region(Inspected(with_multistep(adams_keys), scene.lanes[0]).lane.method(), 1).edge_x)
    left = std::fmin(left, x);
  EXPECT_NEAR(left, -0.3, 1e-3);
}

TEST(MultistepScenes, TheInspectorTellsTheStartAndThenTheFormula) {
  const scene::Lane lane{.method = "mine", .dt = 0.1};
  const Inspected third(with_multistep(adams_keys), lane, 2);
  EXPECT_THAT(third.stages.front().text, HasSubstr("Runge–Kutta 4 step"));
  EXPECT_EQ(third.record.evaluations.size(), 5U);
  const Inspected fourth(with_multistep(adams_keys), lane, 3);
  EXPECT_EQ(fourth.record.evaluations.size(), 1U);
  EXPECT_THAT(fourth.stages.back().working.at(0).formula, HasSubstr("k₋₃"));
  EXPECT_EQ(Inspected(with_multistep(too_good_keys), lane).stages.size(), 3U);
  const Inspected implicit(with_multistep("alpha = [1, -4, 3]\nbeta = [0, 0, 2]"), lane, 1);
  EXPECT_THAT(implicit.stages.back().working.at(0).formula, HasSubstr("u₋₁"));
}

TEST(MultistepScenes, ABadTableIsRefusedWithItsCause) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"alpha = [1]\nbeta = [1]", "two numbers or more"},
           {"alpha = [-1, 1]\nbeta = [1]", "must have 2 numbers"},
           {"alpha = [1, -1, 0]\nbeta = [0, 1, 1]", "oldest comes first"},
           {"alpha = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 1]\nbeta = [1]", "13"},
           {adams_keys + "starter = 'rk5'", "unknown method \"rk5\""},
           {adams_keys + "starter = 'mine'", "cannot start itself"},
           {adams_keys + "starter = 'bdf2'", "needs a start itself"},
           {adams_keys + "[[multistep]]\nname = 'RK4'\nalpha = [-1, 1]\nbeta = [1, 0]",
            "cannot start itself"}}) {
    EXPECT_THAT([text = with_multistep(keys)] { sim::checked_document(text, "test.toml"); },
                testing::ThrowsMessage<scene::Error>(HasSubstr(cause)))
        << keys;
  }
}

}  // namespace
}  // namespace phasebox::analysis
