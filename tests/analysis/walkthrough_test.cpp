#include "analysis/walkthrough.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "analysis/inspected.hpp"

namespace phasebox::analysis {
namespace {

TEST(StepInspector, EndsWhereTheLaneItselfGoes) {
  for (const integrators::Method& method : integrators::builtin_methods()) {
    Inspected step(pendulum, {.method = method.id, .dt = 0.05, .tolerance = 1e-2}, 2);
    if (step.record.error > 1) continue;
    step.lane.step();
    EXPECT_EQ(step.record.end->x, step.lane.position(0)) << method.id;
    EXPECT_EQ(step.record.end->v, step.lane.velocity(0)) << method.id;
    EXPECT_EQ(step.record.remembered.has_value(), method.two_step()) << method.id;
  }
}

TEST(StepInspector, ShowsTheFourSlopesOfRk4) {
  const Inspected step(oscillator, {.method = "rk4", .dt = 0.5});
  EXPECT_THAT(step.symbols(), testing::ElementsAre("", "k₁", "k₂", "k₃", "k₄", "u₁"));
  const StepPoint& third = step.stages[3].points[0];
  EXPECT_EQ(std::tuple(third.t, third.x.x, third.v.x, third.a.x), std::tuple(0.25, 0.9375, -0.25, -0.9375));
  EXPECT_NEAR(step.record.truth.back().x.x, std::cos(0.5), 1e-13);
}

TEST(StepInspector, ShowsCorrectionsIteratesAndIncrements) {
  const Inspected corrected(oscillator, {.method = "predictor-corrector", .dt = 1, .corrections = 3});
  EXPECT_EQ(corrected.stages[2].points[0].x.x, 0.5);
  EXPECT_EQ(corrected.stages[3].points[0].x.x, 0.625);
  EXPECT_EQ(corrected.stages[4].points[0].x.x, 0.59375);

  // Newton's method on y + y² = 1, from 1: ratios of Fibonacci numbers.
  const Inspected newton("flow.velocity = ['-x^2/8', '0']\n[[particle]]\nposition = [1, 0]",
                         {.method = "backward-euler", .dt = 8});
  EXPECT_NEAR(newton.stages[2].points[0].x.x, 2. / 3, 1e-9);
  EXPECT_NEAR(newton.stages[3].points[0].x.x, 13. / 21, 1e-9);

  const Inspected linearized(oscillator, {.method = "linearized-euler", .dt = 1});
  EXPECT_THAT(linearized.symbols(), testing::ElementsAre("", "f", "forward", "", "backward", "u₁"));
  EXPECT_EQ(linearized.stages[3].readings[0].vector, Vec3(-1, 0, 0));
  EXPECT_EQ(linearized.stages[2].readings[1].vector, Vec3(-1, 0, 0));
  EXPECT_EQ(linearized.stages[4].readings[1].vector, Vec3(-0.5, 0, 0));

  EXPECT_EQ(Inspected(oscillator, {.method = "radau5"}).stages[2].points.size(), 3U);
}

TEST(StepInspector, NamesATypedMethodsOwnEvaluations) {
  const Inspected step(
      oscillator +
          "[[method]]\nname = 'mine'\nstep = ['x = x + h/2*v', 'kick = a(x, v, t + h/2)', 'v = v + h*kick']",
      {.method = "mine"});
  EXPECT_THAT(step.symbols(), testing::ElementsAre("", "kick", "u₁"));
  EXPECT_EQ(step.stages[1].points[0].t, 0.005);
}

TEST(StepInspector, AddsTaylorsTermsOneByOne) {
  const Inspected step("flow.velocity = ['x', '0']\n[[particle]]\nposition = [1, 0]",
                       {.method = "euler", .dt = 1});
  const std::vector<Page> stages = taylor_pages(step.record);
  ASSERT_EQ(stages.size(), 5U);
  const std::array sums{1.0, 2.0, 2.5, 8. / 3, 65. / 24};
  for (std::size_t i = 0; i < sums.size(); ++i) EXPECT_NEAR(stages[i].points.back().x.x, sums[i], 1e-5);
}

}  // namespace
}  // namespace phasebox::analysis
