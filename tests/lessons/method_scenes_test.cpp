// What the numerics lab's scenes say, as numbers.

#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "analysis/reference.hpp"
#include "analysis/stability.hpp"
#include "analysis/walkthrough.hpp"
#include "elements/registry.hpp"
#include "sim/open.hpp"
#include "step/lane.hpp"

namespace phasebox {
namespace {

using std::numbers::pi;

class Race {
 public:
  explicit Race(const std::string& name, const scene::ParameterValues& parameters = {})
      : model_(elements::make_model(sim::open_builtin(name).scene_with(parameters))) {}

  const scene::Scene& scene() const { return model_->scene(); }
  scene::Lane settings(std::size_t lane) const { return scene().lanes.at(lane); }

  std::unique_ptr<step::Lane> run(const scene::Lane& settings, double until) const {
    auto lane = std::make_unique<step::Lane>(model_, settings);
    lane->run_until(until);
    return lane;
  }
  std::unique_ptr<step::Lane> run(std::size_t lane, double until) const { return run(settings(lane), until); }

  double error(const step::Lane& lane) const {
    return sim::ErrorNorm()(lane.state().u,
                            analysis::reference_at(model_, lane.settings(), lane.state().t).u);
  }

 private:
  std::shared_ptr<const physics::Model> model_;
};

double energy_ratio(step::Lane& lane) { return lane.energy().total / lane.energy().initial; }

TEST(TaylorTerms, EachTermEndsCloser) {
  const auto lane = Race("taylor-terms").run(0, 0);
  const analysis::StepRecord record =
      analysis::record_step(lane->system(), {lane->method(), {}, lane->state().u, 0, 1.5, {}, 0});
  const std::vector<analysis::Page> stages = analysis::taylor_pages(record);
  ASSERT_EQ(stages.size(), 5U);
  std::complex<double> sum = 1;
  std::complex<double> term = 1;
  for (std::size_t k = 1; k < stages.size(); ++k) {
    sum += term *= std::complex(0.0, 1.5 / static_cast<double>(k));
    EXPECT_NEAR(stages[k].readings.back().number, std::abs(sum - std::polar(1.0, 1.5)), 1e-5);
  }
}

TEST(CorrectAgain, WindsInThenOutThenBecomesTheTrapezoid) {
  const Race race("correct-again");
  EXPECT_LT(energy_ratio(*race.run(0, 42)), 0.2);
  EXPECT_GT(energy_ratio(*race.run(1, 42)), 1.1);
  EXPECT_LT(sim::ErrorNorm()(race.run(2, 42)->state().u, race.run(3, 42)->state().u), 1e-7);
  scene::Lane too_long = race.settings(2);
  too_long.dt = 2.1;
  EXPECT_EQ(race.run(too_long, 42)->state().status, step::Status::stalled);
}

TEST(EqualCost, TheHigherOrderWinsForTheSameWork) {
  const Race race("equal-cost");
  const auto euler = race.run(0, 12.6);
  const auto corrected = race.run(1, 12.6);
  EXPECT_EQ(euler->state().counts.evaluations, 126U);
  EXPECT_EQ(corrected->state().counts.evaluations, 126U);
  EXPECT_GT(race.error(*euler), 20 * race.error(*corrected));
}

TEST(EnergyBowl, ExplicitClimbsAndImplicitSinks) {
  const Race race("energy-bowl");
  const double truth = energy_ratio(*race.run({.method = "rk4"}, 13));
  EXPECT_NEAR(truth, std::exp(-3 * 0.02 * 13), 0.02);
  EXPECT_GT(energy_ratio(*race.run(0, 13)), 4);
  EXPECT_LT(energy_ratio(*race.run(1, 13)), truth / 10);
  EXPECT_NEAR(energy_ratio(*Race("energy-bowl", {{"descent", 0}}).run(0, 13)), std::pow(1.02, 130), 1e-9);
}

TEST(AreaUnderCurve, NarrowRectanglesComeSixtyFourTimesCloser) {
  const Race race("area-under-curve");
  const double wide = race.run(0, 6)->position(0).y;
  EXPECT_NEAR(wide, 8, 1e-14);
  EXPECT_NEAR((wide - 24 / pi) / (race.run(1, 6)->position(0).y - 24 / pi), 64, 3);
  EXPECT_NEAR(race.run({.method = "rk4", .dt = 6}, 6)->position(0).y, 8,
              1e-14);  // Simpson: 6 (0 + 4·2 + 0) / 6.
}

TEST(Jerk, OnlyTheThirdsAreExact) {
  const Race race("jerk");
  EXPECT_NEAR(race.run(0, 4)->velocity(0).y, 8. / 3 - 2, 1e-13);  // Short by j h t / 2.
  EXPECT_NEAR(race.run(1, 4)->position(0).y, 1. / 6, 1e-13);      // Over by j h² t / 12.
  EXPECT_LT(race.error(*race.run(2, 4)), 1e-13);
  const Race steady("jerk", {{"j", 0}});
  EXPECT_LT(steady.error(*steady.run(0, 4)), 1e-13);
}

TEST(TwoSemiImplicits, OneKeepsTheOrbitAndTheOtherDrainsIt) {
  const Race race("two-semi-implicits");
  EXPECT_NEAR(energy_ratio(*race.run(0, 24)), 1, 0.02);
  EXPECT_NEAR(energy_ratio(*race.run(1, 24)), std::pow(1.0225, -160), 1e-12);
  EXPECT_GT(energy_ratio(*race.run({.method = "symplectic-euler", .dt = 2.1}, 42)), 1e6);
  EXPECT_LT(energy_ratio(*race.run({.method = "linearized-euler", .dt = 2.1}, 42)), 1);
}

TEST(AdaptiveOrbit, AdaptingIsCheaperAndBetter) {
  const Race race("adaptive-orbit");
  const auto adaptive = race.run(0, 6 * pi);
  const auto fixed = race.run(1, 6 * pi);
  const Vec3 start(-1.85, 0, 0);
  EXPECT_LT(glm::distance(adaptive->position(1), start), 1e-3);
  EXPECT_GT(glm::distance(fixed->position(1), start), 0.1);
  EXPECT_LT(adaptive->state().counts.evaluations, fixed->state().counts.evaluations);
}

TEST(LongOrbit, OnlyTheSymplecticMethodsKeepTheEnergy) {
  const Race race("long-orbit");
  const auto worst = [&](std::size_t which, double from, double until) {
    const auto lane = race.run(which, from);
    double largest = 0;
    while (lane->step(until)) largest = std::max(largest, std::abs(lane->energy().error()));
    return largest;
  };
  EXPECT_GT(worst(0, 380, 399), 30 * worst(0, 0, 6));
  EXPECT_NEAR(worst(0, 0, 6) / worst(1, 0, 6), 1, 0.8);
  for (const std::size_t lane : {1U, 2U}) {
    EXPECT_NEAR(worst(lane, 360, 399) / worst(lane, 0, 39), 1, 0.1);
    EXPECT_NEAR(static_cast<double>(race.run(lane, 399)->state().counts.evaluations), 9975, 5);
  }
  EXPECT_LT(race.run(0, 399)->energy().error(), 0);
}

TEST(StiffChain, StabilitySetsTheExplicitStepAndNotTheImplicitOne) {
  const auto steps = [](double k, std::size_t lane) {
    return static_cast<double>(Race("stiff-chain", {{"k", k}}).run(lane, 2)->state().counts.steps);
  };
  const Race race("stiff-chain");
  const double limit = *analysis::study_stability(race.scene(), race.scene().lanes).lanes[0].max_dt;
  EXPECT_NEAR(steps(1e5, 0) * limit / 2, 1, 0.1);
  EXPECT_NEAR(steps(1e6, 0) / steps(1e5, 0), std::sqrt(10.0), 0.3);
  EXPECT_LT(steps(1e6, 1), steps(1e6, 0) / 30);
  EXPECT_EQ(race.run(2, 10)->state().status, step::Status::ok);
  EXPECT_EQ(race.run({.method = "rk4", .dt = 0.02}, 2)->state().status, step::Status::diverged);
}

TEST(DoubleSpringPendulum, CloseRunsPartThoughBothKeepTheEnergy) {
  const Race race("double-spring-pendulum");
  EXPECT_NEAR(race.error(*race.run(0, 1)) / race.error(*race.run(1, 1)), 16, 4);
  EXPECT_LT(sim::ErrorNorm()(race.run(0, 2)->state().u, race.run(1, 2)->state().u), 0.01);
  const auto late = race.run(0, 30);
  EXPECT_GT(sim::ErrorNorm()(late->state().u, race.run(1, 30)->state().u), 1);
  EXPECT_NEAR(energy_ratio(*late), 1, 0.01);
}

TEST(WriteYourOwn, ExchangingTwoLinesStopsTheSpiral) {
  scene::Scene scene = Race("write-your-own").scene();
  EXPECT_NEAR(energy_ratio(*Race("write-your-own").run(0, 12)), std::pow(1.0225, 80), 1e-10);
  std::swap(scene.methods[0].step[1], scene.methods[0].step[2]);
  step::Lane mended(elements::make_model(scene), scene.lanes[0]);
  mended.run_until(1200);
  EXPECT_NEAR(energy_ratio(mended), 1, 0.02);
  EXPECT_TRUE(mended.method().symplectic);
}

}  // namespace
}  // namespace phasebox
