// Variables with a rate or an acceleration, against closed forms and published results.

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "sim/open.hpp"
#include "step/methods.hpp"
#include "support/runs.hpp"

namespace phasebox::sim {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing_support::Ran;

std::string complaint_about(const std::string& text) {
  try {
    checked_document(text, "test.toml");
  } catch (const scene::Error& error) {
    return error.what();
  }
  return "";
}

TEST(Equations, EveryMethodStepsAVariableAsItDoesAParticle) {
  const std::string as_variable = R"toml(
variable = [{ name = "q", value = 1, velocity = 0.5, acceleration = "-sin(q) - 0.3*q.v + cos(t)" }]
simulation = { dt = 0.05, tolerance = 1e-9 })toml";
  const std::string as_particle = R"toml(
particle = [{ position = [1, 0], velocity = [0.5, 0] }]
force = [{ value = ["-sin(x) - 0.3*vx + cos(t)", "0"] }]
simulation = { dt = 0.05, tolerance = 1e-9 })toml";
  for (const integrators::Method& method : integrators::builtin_methods()) {
    Ran particle(as_particle, 3, method.id);
    const double near = method.adaptive() ? 1e-6 : 1e-11;
    EXPECT_THAT(Ran(as_variable, 3, method.id).state().variables,
                ElementsAre(DoubleNear(particle.x().x, near), DoubleNear(particle.v().x, near)))
        << method.id;
  }
}

TEST(Equations, ParticlesAndBothOrdersAreSteppedTogether) {
  // x'' = -w with w' = x' is a spring in disguise; q'' = x adds up its motion twice.
  const std::string text = R"toml(
particle = [{ name = "p", position = [1, 0] }]
force = [{ value = ["-w", "0"] }]
variable = [{ name = "w", value = 1, rate = "p.vx" }, { name = "q", acceleration = "p.x" }]
simulation = { dt = 0.5 })toml";
  // Backward Euler divides x + iv by 1 + ih at each step, and is linear, so one linear solve is exact too.
  for (const char* method : {"backward-euler", "linearized-euler"}) {
    Ran one(text, 0.5, method);
    EXPECT_NEAR(one.x().x, 0.8, 1e-12) << method;
    EXPECT_THAT(one.state().variables,
                ElementsAre(DoubleNear(0.8, 1e-12), DoubleNear(0.2, 1e-12), DoubleNear(0.4, 1e-12)));
  }
  for (const char* method : {"dopri5", "radau5"}) {
    EXPECT_THAT(Ran(text, 4, method).state().variables,
                ElementsAre(DoubleNear(std::cos(4), 1e-4), DoubleNear(1 - std::cos(4), 1e-4),
                            DoubleNear(std::sin(4), 1e-4)));
  }
}

TEST(Equations, APendulumHasThePeriodOfTheEllipticIntegral) {
  Ran ran(R"toml(
variable = [{ name = "theta", value = 2, acceleration = "-sin(theta)" }]
caution = [{ expr = "theta.v", direction = "falling", threshold = 1e-10 }]
simulation = { dt = 0.01, methods = ["yoshida4"], energy = "theta.v^2/2 - cos(theta)" })toml",
          9);
  double mean = 1;
  for (double other = std::cos(1); std::abs(mean - other) > 1e-15;)
    other = std::sqrt(other * std::exchange(mean, (mean + other) / 2));
  ASSERT_EQ(ran.events.size(), 1U);
  EXPECT_NEAR(ran.events[0].t, 2 * std::numbers::pi / mean, 1e-7);
  EXPECT_EQ(ran.lane.energy().initial, -std::cos(2));
  EXPECT_NEAR(ran.lane.energy().work, 0, 1e-14);
}

TEST(Equations, AnEpidemicEndsAtItsFinalSize) {
  Ran ran(R"toml(
variable = [{ name = "S", value = 0.999, rate = "-3*S*I" }, { name = "E", rate = "3*S*I - E/2" },
            { name = "I", value = 0.001, rate = "E/2 - I" }, { name = "R", rate = "I" }]
simulation = { dt = 0.02 })toml",
          150);
  const std::vector<double>& end = ran.state().variables;
  EXPECT_NEAR(std::log(end[0] / 0.999), -3 * end[3], 1e-8);  // Kermack and McKendrick.
  EXPECT_NEAR(end[0] + end[3], 1, 1e-12);
}

TEST(Equations, RobertsonsProblemHasItsPublishedValues) {
  Ran ran(R"toml(
variable = [{ name = "x", value = 1, rate = "-0.04*x + 1e4*y*z" },
            { name = "y", rate = "0.04*x - 1e4*y*z - 3e7*y^2" }, { name = "z", rate = "3e7*y^2" }]
simulation = { dt = 1e-6, tolerance = 1e-10, methods = ["radau5"] })toml",
          40);
  // Hairer and Wanner, Solving Ordinary Differential Equations II.
  EXPECT_THAT(ran.state().variables,
              ElementsAre(DoubleNear(0.7158270687, 1e-8), DoubleNear(9.185534765e-6, 1e-12),
                          DoubleNear(0.2841637457, 1e-8)));
  EXPECT_LT(ran.trials(), 2000U);
}

TEST(Equations, TheArenstorfOrbitCloses) {
  Ran ran(R"toml(
parameters = { mu = 0.012277471 }
simulation = { tolerance = 1e-12, methods = ["dopri5"] }
[[variable]]
name = "x"
value = 0.994
acceleration = "x + 2*y.v - (1 - mu)*(x + mu)/((x + mu)^2 + y^2)^1.5 - mu*(x - 1 + mu)/((x - 1 + mu)^2 + y^2)^1.5"
[[variable]]
name = "y"
velocity = -2.00158510637908252
acceleration = "y - 2*x.v - (1 - mu)*y/((x + mu)^2 + y^2)^1.5 - mu*y/((x - 1 + mu)^2 + y^2)^1.5")toml",
          17.0652165601579626);
  EXPECT_NEAR(ran.state().variables[0], 0.994, 1e-7);
  EXPECT_NEAR(ran.state().variables[1], 0, 1e-7);
}

TEST(Equations, DampingIsBookedAsWorkAndNotAsError) {
  const std::string settings = "simulation = { tolerance = 1e-11, energy = '(q^2 + q.v^2)/2 + t' }\n";
  const std::string second = settings + "variable = [{ name = 'q', value = 1, acceleration = '-q - 2*q.v' }]";
  const std::string first = R"toml(
simulation = { tolerance = 1e-11, energy = "(q^2 + p^2)/2 + t" }
variable = [{ name = "q", value = 1, rate = "p" }, { name = "p", rate = "-q - 2*p" }])toml";
  for (const std::string& text : {second, first}) {
    for (const char* method : {"rk4", "dopri5"}) {
      // Critically damped: q = (1 + t) exp(-t).
      const step::Energy energy = Ran(text, 3, method).lane.energy();
      EXPECT_NEAR(energy.work, 3 + (16 + 9) * std::exp(-6) / 2 - 0.5, 1e-9) << method;
      EXPECT_NEAR(energy.error(), 0, method == std::string("rk4") ? 1e-9 : 1e-10) << method;
    }
  }
  const std::string undamped = settings + "variable = [{ name = 'q', value = 1, acceleration = '-q' }]";
  EXPECT_NEAR(Ran(undamped, 3, "euler").lane.energy().error(), (std::pow(1.0001, 300) - 1) / 2, 1e-12);
}

TEST(Equations, APotentialThatAVariableMovesDoesWork) {
  Ran ran(R"toml(
particle = [{ position = [1, 0] }]
variable = [{ name = "k", value = 1, rate = "k/2" }]
force = [{ value = ["-k*x", "0"], potential = "k*x^2/2" }])toml",
          3);
  EXPECT_GT(ran.lane.energy().work, 0.3);
  EXPECT_NEAR(ran.lane.energy().error(), 0, 1e-8);
}

TEST(Equations, ACautionCanAssignToThem) {
  Ran ran(R"toml(
variable = [{ name = "y", value = 5, acceleration = -10 }, { name = "bounces" }]
caution = [{ expr = "y", direction = "falling", threshold = 1e-9, do = ["y.v = -y.v/2", "bounces = bounces + 1"] }]
simulation = { dt = 0.03, energy = "y.v^2/2 + 10*y" })toml",
          1.5);
  EXPECT_THAT(ran.state().variables, ElementsAre(DoubleNear(1.25, 1e-7), 1, DoubleNear(0, 1e-7)));
  EXPECT_NEAR(ran.lane.energy().work, -37.5, 1e-7);
}

TEST(Equations, SymplecticEulerTakesTurnsInTheFilesOrder) {
  const std::string three = R"toml(
variable = [{ name = "c", value = 1, rate = "a" }, { name = "a", value = 2, rate = "c" }, { name = "b", rate = "a*c" }]
simulation = { dt = 0.5 })toml";
  Ran ran(three, 0.5, "symplectic-euler");
  EXPECT_THAT(ran.state().variables, ElementsAre(2, 3, 3));
  EXPECT_EQ(ran.state().counts.evaluations, 1U);

  const std::string flow = R"toml(
variable = [{ name = "w", rate = 2 }]
particle = [{ name = "a", position = [1, 0] }, { name = "b", position = [0, 1] }, { name = "c" }]
flow = { velocity = ["b.y + w", "x"] }
simulation = { dt = 0.5 })toml";
  Ran tracers(flow, 0.5, "symplectic-euler");
  EXPECT_EQ(tracers.x(0), Vec3(2, 1, 0));
  EXPECT_EQ(tracers.x(1), Vec3(1, 1.5, 0));
  EXPECT_EQ(tracers.x(2), Vec3(1.25, 0.625, 0));
}

TEST(Equations, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"variable = [{ name = 'q', rate = 1, acceleration = 1 }]", "one or the other"},
      {"variable = [{ name = 'q', rate = 1, velocity = 1 }]", "only to a variable with an acceleration"},
      {"variable = [{ name = 'q', rate = 'q.v' }]", "only a variable with an acceleration has a velocity"},
      {"variable = [{ name = 'q', acceleration = 'q.vx' }]", "velocity is q.v"},
      {"variable = [{ name = 'x', rate = 1 }]\n[[particle]]", "reserved where there are particles"},
      {"variable = [{ name = 't', rate = 1 }]", "reserved"},
      {"variable = [{ name = 'q', rate = 1 }]\nsimulation.methods = ['verlet']", "\"q\" has only a rate"},
      {"variable = [{ name = 'q', rate = 1 }]\nsimulation.methods = ['symplectic-euler']\n[[particle]]",
       "only a rate"},
      {"variable = [{ name = 'q', rate = 1 }]\nsimulation.reverse_at = 1", "no velocity to turn round"},
      {"variable = [{ name = 'q', rate = 'p1.vx' }]\nflow.velocity = [1, 0]\n[[particle]]",
       "tracer's velocity"},
      {"marker = [{ name = 'a', position = [0, 0], from = 'b' }]", "there is no marker \"b\""}};
  for (const auto& [text, message] : cases) EXPECT_THAT(complaint_about(text), HasSubstr(message)) << text;
}

TEST(Precision, SingleRoundsTheStateAfterEachStep) {
  Ran ran(
      "variable = [{ name = 'q', value = 1, acceleration = '-q' }]\nsimulation = { dt = 0.125, precision = "
      "'single' }",
      50, "verlet");
  double q = 1;
  double v = 0;
  for (int i = 0; i < 400; ++i) {
    const double next = q + (v / 8 - q / 128);
    v = static_cast<float>(v - (q + next) / 16);
    q = static_cast<float>(next);
  }
  EXPECT_THAT(ran.state().variables, ElementsAre(q, v));
}

TEST(Precision, ABallInSinglePrecisionStillComesToRest) {
  Ran ran(R"toml(
particle = [{ position = [0.3, 1.1] }]
wall = [{ point = [0, 0.1], normal = [0, 1], restitution = 0.5 }]
world = { gravity = [0, -10] }
simulation = { precision = "single" })toml",
          5);
  EXPECT_EQ(ran.state().status, step::Status::ok);
  EXPECT_NEAR(ran.x().y, 0.15, 2e-4);
  EXPECT_LT(ran.trials(), 2000U);
}

TEST(Reversal, VerletRetracesItsStepsAndEulerDoesNot) {
  const std::string text = R"toml(
particle = [{ position = [1, 0], velocity = [0, 1] }]
spring = [{ from = [0, 0], to = "p1", stiffness = 1, rest_length = 0 }]
variable = [{ name = "q", value = 2, velocity = 0.25, acceleration = "-sin(q) + p1.x" }]
simulation = { dt = 0.25, reverse_at = 5 })toml";
  Ran verlet(text, 10, "verlet");
  EXPECT_THAT(verlet.state().variables, ElementsAre(DoubleNear(2, 1e-12), DoubleNear(-0.25, 1e-12)));
  EXPECT_LT(glm::distance(verlet.v(), Vec3(0, -1, 0)), 1e-13);
  EXPECT_NEAR(Ran(text, 10, "euler").x().x, std::pow(1.0625, 20), 1e-12);
  // A method that kept its last slope across the turn would be first order.
  EXPECT_NEAR(Ran(text, 10, "adams-bashforth2").v().x, 0, 0.02);
}

}  // namespace
}  // namespace phasebox::sim
