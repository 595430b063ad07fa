#include "sim/sandbox.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "elements/registry.hpp"
#include "sim/runner.hpp"

namespace phasebox::sim {
namespace {

sim::Setup setup_of(const std::string& text) { return sim::Setup(elements::read(text, "test.toml")); }

const std::string pendulum = R"(
parameters = {k = 40, m0 = 1, x0 = 1.5}
simulation = {dt = 0.02, methods = ["euler", "bdf2", "dopri5"]}
world = {gravity = [0, -9.8]}
particle = [{name = "bob", position = ["x0", 0], mass = "m0"}]
spring = [{from = "bob", to = [0, 0], stiffness = "k", rest_length = 1}]
wall = [{point = [0, -1.1], normal = [0, 1], restitution = 0.6, friction = 0.1}]
)";

const std::string oscillator = R"(
parameters = {k = 1}
simulation = {dt = 0.1, methods = ["euler"]}
particle = [{name = "bob", position = [1, 0]}]
spring = [{from = "bob", to = [0, 0], stiffness = "k", rest_length = 0}]
)";

/// All that shows of the lanes' present and of their past.
std::vector<double> fingerprint(Sandbox& sandbox) {
  std::vector<double> numbers;
  const Frame frame = sandbox.frame();
  for (std::size_t i = 0; i < sandbox.lane_count(); ++i) {
    const step::LaneState& state = sandbox.lane(i).state();
    numbers.insert(numbers.end(), state.u.begin(), state.u.end());
    numbers.insert(numbers.end(), {state.t, state.work, state.dissipated, frame.lanes[i].positions[0].x});
    for (const Sample& sample : frame.lanes[i].trace.samples) numbers.push_back(sample.energy.total);
  }
  return numbers;
}

TEST(Sandbox, ResultsDoNotDependOnHowTheClockMoves) {
  Sandbox leap(setup_of(pendulum));
  leap.advance(3);
  Sandbox creep(setup_of(pendulum));
  for (int i = 1; i < 431; ++i) creep.advance(3.0 * i / 431);
  creep.advance(3);
  EXPECT_EQ(fingerprint(leap), fingerprint(creep));
}

TEST(Sandbox, RewindsBitForBitThroughEveryKindOfCommand) {
  const std::vector<Command> commands{
      SetParameter{"k", 60},
      SetStep{0, 0.003},
      Hold{0, {1, 1, 0}},
      Hold{0, {1.2, 1, 0}},
      Release{{2, 0, 0}},
      AddLane{{.method = "verlet"}, 1},
      ChangeLane{0, {.method = "rk4"}},
      RemoveLane{1},
      SetThreshold{{}, 1e-3},
      SetEqualCost{true},
      EditScene{elements::read(pendulum + "[[variable]]\nname = 'n'\nvalue = 1", "test.toml")}};
  Sandbox sandbox(setup_of(pendulum));
  std::vector<std::pair<double, std::vector<double>>> past;
  for (const Command& command : commands) {
    sandbox.advance(sandbox.clock() + 0.613);
    sandbox.apply(command);
    sandbox.advance(sandbox.clock() + 0.111);
    past.emplace_back(sandbox.clock(), fingerprint(sandbox));
  }
  for (const std::size_t i : {3, 10, 0, 9, 7, 8, 1, 6, 2, 5, 4, 10}) {
    sandbox.seek(past[i].first);
    EXPECT_EQ(fingerprint(sandbox), past[i].second) << "after command " << i;
  }
}

TEST(Sandbox, AChangeInThePastReplacesTheFuture) {
  Sandbox rewound(setup_of(pendulum));
  rewound.advance(20);
  rewound.apply(SetParameter{"k", 5});
  rewound.seek(1);
  Sandbox straight(setup_of(pendulum));
  straight.advance(1);
  for (Sandbox* sandbox : {&rewound, &straight}) {
    sandbox->apply(SetParameter{"k", 80});
    EXPECT_EQ(sandbox->end(), 1);
    sandbox->advance(22);
  }
  EXPECT_EQ(fingerprint(rewound), fingerprint(straight));
}

TEST(Sandbox, StepsForwardsAndBackOneWholeStep) {
  Sandbox sandbox(setup_of(oscillator));
  for (int i = 0; i < 3; ++i) sandbox.advance(sandbox.next_step_end(0));
  EXPECT_NEAR(sandbox.lane(0).energy().total, std::pow(1.01, 3) / 2, 1e-15);
  sandbox.step_back(0);
  sandbox.step_back(0);
  EXPECT_EQ(sandbox.clock(), 0.1);
  EXPECT_EQ(sandbox.lane(0).velocity(0).x, -0.1);
}

TEST(Sandbox, HistoryAndTracesStayWithinTheirBounds) {
  constexpr std::size_t budget = 100'000;
  Sandbox sandbox(setup_of(oscillator), {.history_bytes = budget});
  sandbox.apply(ChangeLane{0, {.method = "verlet", .dt = 0.1}});
  sandbox.advance(1234);
  const ode::Vector early = sandbox.lane(0).state().u;
  sandbox.advance(20'000);
  EXPECT_LE(sandbox.history_bytes(), budget);
  const Trace trace = sandbox.frame().lanes[0].trace;
  EXPECT_LT(trace.samples.size(), 10'000U);
  EXPECT_EQ(trace.samples.front().t, 0);
  sandbox.seek(1234);
  EXPECT_EQ(sandbox.lane(0).state().u, early);
}

TEST(Sandbox, SlidersActAtOnceButStartingValuesWaitForAReset) {
  Sandbox sandbox(setup_of(pendulum));
  sandbox.advance(0.1);
  const Vec3 x = sandbox.lane(0).position(0);
  const double error = sandbox.lane(0).energy().error();
  sandbox.apply(SetParameter{"x0", 3});
  sandbox.apply(SetParameter{"k", 50});
  EXPECT_EQ(sandbox.lane(0).position(0), x);
  EXPECT_NEAR(sandbox.lane(0).energy().work, 5 * std::pow(glm::length(x) - 1, 2), 1e-12);
  EXPECT_NEAR(sandbox.lane(0).energy().error(), error, 1e-12);
  sandbox.reset();
  EXPECT_EQ(sandbox.lane(0).position(0).x, 3);
}

TEST(Sandbox, ASpringThatCanMoveNothingIsStillDrawn) {
  Sandbox pinned{
      sim::Setup(elements::read("particle = [{position = [3, 4], fixed = true}, {}]\nspring = [{from = "
                                "'p1', to = [0, 0], stiffness = 1}]",
                                "test"))};
  const auto shape = pinned.frame().shape;
  ASSERT_EQ(shape->links.size(), 1U);
  EXPECT_EQ(shape->links[0].rest_length, 5);
  EXPECT_EQ(shape->anchors.size(), 1U);
}

TEST(Sandbox, ARefusedCommandChangesNothing) {
  Sandbox sandbox(setup_of(pendulum));
  sandbox.advance(1);
  const std::vector<double> before = fingerprint(sandbox);
  EXPECT_THROW(sandbox.apply(SetParameter{"m0", 0}), scene::Error);
  EXPECT_THROW(sandbox.apply(SetStep{0, -1}), std::invalid_argument);
  EXPECT_THROW(sandbox.apply(ChangeLane{0, {.method = "none"}}), std::invalid_argument);
  EXPECT_THROW(sandbox.apply(RemoveLane{7}), std::invalid_argument);
  EXPECT_EQ(fingerprint(sandbox), before);
}

TEST(Sandbox, AWallOrRadiusEditedUnderAParticleLiftsItWithoutSpeed) {
  Sandbox sandbox(setup_of(R"(
parameters = {r = 0.1, level = 0}
world = {gravity = [0, -10]}
particle = [{position = [0, 0.1], radius = "r"}]
wall = [{point = [0, "level"], normal = [0, 1]}])"));
  sandbox.advance(1);
  sandbox.apply(SetParameter{"r", 0.3});
  sandbox.apply(SetParameter{"level", 2});
  sandbox.advance(2);
  EXPECT_NEAR(sandbox.lane(0).position(0).y, 2.3, 1e-9);
  EXPECT_NEAR(sandbox.lane(0).energy().work, 22, 1e-8);
  EXPECT_EQ(sandbox.lane(0).state().counts.events, 0U);
}

TEST(Sandbox, ACommandReachesAnAdaptiveLaneAtTheClock) {
  Sandbox sandbox(
      setup_of("parameters = {g = 0}\nsimulation = {methods = ['dopri5']}\nworld = {gravity = ['g', "
               "0]}\n[[particle]]"));
  sandbox.advance(10);
  sandbox.apply(SetParameter{"g", 2});
  sandbox.advance(13);
  EXPECT_NEAR(sandbox.frame().lanes[0].positions[0].x, 9, 1e-5);
}

TEST(Sandbox, TheReferenceCatchesUpAndMeasuresEachStepsError) {
  Sandbox sandbox(setup_of(oscillator));
  sandbox.advance(2);
  sandbox.watch({.reference = true});
  const Frame frame = sandbox.frame();
  ASSERT_EQ(frame.lanes[0].trace.samples.size(), 21U);
  for (const Sample& sample : frame.lanes[0].trace.samples) {
    const double expected = std::max(std::abs(sample.position.x - std::cos(sample.t)),
                                     std::abs(sample.velocity.x + std::sin(sample.t)));
    EXPECT_NEAR(sample.error, expected, 1e-11);
  }
  EXPECT_FALSE(frame.reference_unreliable_from);
}

TEST(Sandbox, ChaosMakesTheReferenceUnreliable) {
  Sandbox sandbox(
      setup_of("flow = {velocity = ['10*(y - x)', 'x*(28 - z) - y', 'x*y - 8/3*z']}\nparticle = [{position = "
               "[1, 1, 20]}]"));
  sandbox.watch({.reference = true});
  sandbox.advance(45);
  // Errors grow as exp(0.9 t), and have eleven orders of magnitude to cover.
  EXPECT_NEAR(sandbox.frame().reference_unreliable_from.value_or(0), 27, 12);
}

constexpr const char* treacle =
    "world = {drag = 1e9}\nparticle = [{velocity = [1, 0]}]\nforce = [{value = ['1e9*cos(t)', 0]}]\n";

TEST(Sandbox, TheReferenceKeepsUpWithAStiffScene) {
  Sandbox stiff{sim::Setup(elements::read(
      std::string("simulation = {dt = 0.1, methods = ['backward-euler']}\n") + treacle, "test"))};
  stiff.watch({.reference = true});
  stiff.advance(1);
  EXPECT_NEAR(stiff.lane(0).velocity(0).x, std::cos(1), 1e-6);
  EXPECT_FALSE(stiff.frame().reference_unreliable_from);
  EXPECT_NEAR(stiff.frame().reference->positions[0].x, std::sin(1), 1e-6);
}

TEST(Runner, AStepThatAnotherLaneCannotKeepUpWithBlocksNoCommand) {
  sim::Runner runner(
      sim::Setup(elements::read(
          std::string("simulation = {dt = 1e4, methods = ['backward-euler']}\n") + treacle, "test")),
      {});
  runner.send(sim::AddLane{{.method = "backward-euler", .dt = 1e-9}});
  runner.step_forward(0);
  runner.send(sim::RemoveLane{1});
  runner.wait();
  EXPECT_EQ(runner.frame()->lanes.size(), 1U);
}

TEST(Runner, PausesAtTheFirstEvent) {
  Runner runner(setup_of(oscillator + "caution = [{expr = '0.55 - t'}]"), {});
  runner.pause_at_events(true);
  runner.advance_by(5);
  runner.wait();
  EXPECT_TRUE(runner.take_paused());
  EXPECT_NEAR(runner.frame()->clock, 0.55, 1e-4);
  runner.send(SetStep{0, 0});
  runner.wait();
  EXPECT_EQ(runner.take_error(), "dt must be a number greater than 0");
}

}  // namespace
}  // namespace phasebox::sim
