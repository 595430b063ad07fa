// Scenes on which the usual measure gives the wrong answer.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/stability.hpp"
#include "support/runs.hpp"

namespace phasebox::analysis {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing_support::Ran;

std::vector<std::string> cautions_on(const std::string& text, const scene::Lane& lane) {
  return study_stability(elements::read(text, "test.toml").scene(), std::span(&lane, 1)).lanes.at(0).warnings;
}

TEST(Surprises, AnUpwindSchemePastItsCflLimitGetsAWarning) {
  // Every eigenvalue is -50, which allows 0.04. The CFL limit is 0.02.
  std::string cells = "[[variable]]\nname = 'u0'\nvalue = 1\nrate = '-50*u0'\n";
  for (int i = 1; i < 50; ++i)
    cells += fmt::format("[[variable]]\nname = 'u{0}'\nrate = '-50*(u{0} - u{1})'\n", i, i - 1);
  EXPECT_THAT(cautions_on(cells, {.method = "euler", .dt = 0.03}), Contains(HasSubstr("CFL")));
  EXPECT_THAT(cautions_on(cells, {.method = "euler", .dt = 0.019}), IsEmpty());
}

TEST(Surprises, AStepThatDoesNotExistGetsAWarning) {
  // RATTLE's drift of h v must be no longer than the rod.
  const std::string whirl =
      "particle = [{name = 'p', position = [1, 0], velocity = [0, 10]}]\nrod = [{from = [0, 0], to = 'p'}]";
  EXPECT_THAT(cautions_on(whirl, {.method = "rattle", .dt = 0.15}), Contains(HasSubstr("Stalled at t = 0")));
}

TEST(Surprises, AVeryStiffDamperDissipatesNoMoreThanThereIs) {
  for (const char* method : {"backward-euler", "baraff-witkin", "implicit-midpoint", "trapezoid", "bdf2"}) {
    Ran run(
        "simulation.dt = '1/30'\nworld.gravity = [0, -9.81]\nparticle = [{name = 'b', position = [1, 0]}]\n"
        "spring = [{from = [0, 0], to = 'b', stiffness = 1, damping = 1e5}]",
        3, method);
    EXPECT_LT(run.lane.energy().dissipated, 9.81) << method;
  }
}

TEST(Surprises, APenaltyRodOnACarriedParticleBooksItsWorkOnce) {
  Ran run(
      "simulation = {dt = 1e-3, constraints = 'penalty'}\n"
      "particle = [{name = 'hand', path = ['t^2/2', '0']}, {name = 'b', position = [1, 0]}]\nrod = [{from = "
      "'hand', to = 'b'}]",
      2);
  EXPECT_NEAR(run.lane.energy().work, 2, 0.03);
  EXPECT_NEAR(run.lane.energy().error(), 0, 1e-5);
}

TEST(Surprises, ManyEqualTracersJumpAsOneDoes) {
  const auto relaxed = [](int count) {
    std::string text = "simulation.dt = 0.02\nflow.velocity = ['y', '100*((1 - x^2)*y - x)']\n";
    for (int i = 0; i < count; ++i) text += "[[particle]]\nposition = [2, 0]\n";
    const Ran run(text, 2, "backward-euler");
    EXPECT_EQ(run.state().status, step::Status::ok) << count;
    return run.x().x;
  };
  EXPECT_NEAR(relaxed(13), relaxed(1), 1e-6);
}

TEST(Surprises, BaraffWitkinHoldsAClothThatIsPressedOntoABall) {
  // With so fine a threshold its particles come to rest on the ball while the springs still press them hard.
  Ran run(
      "simulation.dt = 0.02\nworld.gravity = [0, -9.81]\ncontacts.threshold = 1e-6\n"
      "grid = [{count = [15, 15], origin = [-0.7, 1.1, -0.7], across = [0.1, 0, 0], down = [0, 0, 0.1], mass "
      "= 0.002, "
      "radius = 0.01, stiffness = 50, damping = 0.01}]\nwall = [{center = [0, 0.6, 0], radius = 0.4, "
      "restitution = 0}]",
      0, "baraff-witkin", scene::ContactMode::swept);
  const double start = run.lane.energy().total;
  while (run.lane.step(0.8)) EXPECT_LT(run.lane.energy().total, 1.02 * start) << run.state().t;
}

}  // namespace
}  // namespace phasebox::analysis
