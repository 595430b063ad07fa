#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <complex>

#include "scene/edit/names.hpp"
#include "support/runs.hpp"

namespace phasebox::elements {
namespace {

using testing_support::model_of;
using testing_support::Ran;

const std::string crowd = R"(
particle = [{name = "a", position = [1, 2, 1], velocity = [1, 0], mass = 2}, {name = "post", position = [50, 0], fixed = true}]
grid = [{name = "g", count = [2, 1], origin = [4, 1], across = [3, 1], velocity = [0, 1]}]
)";

TEST(Sums, RunOverWhatMovesAndSeeEarlierAssignments) {
  Ran run(crowd + R"toml(
emitter = [{name = "late", rate = 0.001, velocity = [0, 0]}]
variable = [{name = "n"}, {name = "center"}, {name = "spread"}, {name = "after"}, {name = "g2"}]
rule = [{do = ["n = sum(1) - sum(1, late)", "center = mean(x, g)", "spread = mean((x - mean(x, g))^2, g)",
               "a.vx = 5", "g2 = 3", "after = sum(g2*m*vx)"]}])toml",
          0.01);
  EXPECT_THAT(run.state().variables, testing::ElementsAre(3, 5.5, 2.25, 30, 3));
}

TEST(Sums, PullTowardsTheMeanAndKeepTheLedger) {
  // Each of two unit masses swings about their middle as cos(2t).
  Ran run(R"toml(particle = [{position = [1, 0], velocity = [1, 0]}, {position = [-1, 0], velocity = [1, 0]}]
force = [{value = ["4*(mean(x) - x)", 0], potential = "2*(x - mean(x))^2"}]
caution = [{expr = "mean(x) - 0.505", threshold = 1e-9}])toml",
          1);
  EXPECT_NEAR(run.x().x, 1 + std::cos(2.0), 1e-8);
  EXPECT_NEAR(run.lane.energy().work, 0, 1e-12);
  EXPECT_NEAR(run.lane.energy().error(), 0, 1e-8);
  EXPECT_NEAR(run.events.at(0).t, 0.505, 1e-8);
}

/// Compares the Jacobian, times a direction, with central differences.
void expect_exact_jacobian(const std::string& text) {
  const auto model = model_of(text);
  const physics::Support support;
  physics::Dynamics dynamics(*model, {}, support);
  const ode::Layout layout = model->layout();
  const ode::Vector& u = model->start();
  ode::Jacobian jacobian;
  dynamics.jacobian(u, 0.3, jacobian);
  jacobian.write_out(layout);
  ode::Vector direction(u.size());
  for (std::size_t i = 0; i < u.size(); ++i) direction[i] = std::cos(static_cast<double>(i * i));
  for (std::size_t i = 0; i < model->size(); ++i) {
    if (!model->fixed(i)) continue;
    model->positions(direction).set(i, Vec3(0));
    model->set_velocity(direction, i, Vec3(0));
  }
  const auto slope = [&](double step) {
    ode::Vector at(u.size());
    at = u + step * direction;
    physics::Slope result;
    dynamics.evaluate(at, 0.3, result);
    return result.du;
  };
  ode::Vector rest(u.size());
  rest = 0.5e6 * (slope(1e-6) - slope(-1e-6));
  for (const ode::Jacobian::Entry& entry : jacobian.entries) {
    const ode::Node row = layout.node(entry.row);
    const ode::Node column = layout.node(entry.column);
    for (std::size_t r = 0; r < row.width; ++r) {
      for (std::size_t c = 0; c < column.width; ++c) {
        rest[row.highest(r)] -= entry.by_x[3 * r + c] * direction[column.index(c)] +
                                entry.by_v[3 * r + c] * direction[column.highest(c)];
      }
    }
  }
  EXPECT_LT(ode::max_norm(ode::ConstSpan(rest).subspan(layout.second_order.size())), 1e-6) << text;
}

TEST(Sums, HaveExactJacobians) {
  expect_exact_jacobian(crowd + R"toml(
variable = [{name = "q", value = 0.7, velocity = 2, acceleration = "-q*mean(x*vy, g)"}, {name = "s", value = 1, rate = "sum(sin(y*s))"}]
force = [{value = ["mean(vx*q.v) - vx", "y*sqrt(mean((y - mean(y*a.z))^2))", "sum(m*x*s, g)*mean(vx*q.v)"]}])toml");
  expect_exact_jacobian(R"toml(particle = [{position = [1, 0]}, {position = [2, 1]}, {position = [0.3, 4]}]
flow = {velocity = ["mean(sin(x))*cos(x) - mean(cos(x))*sin(x)", "sum(x*y)"]})toml");
  expect_exact_jacobian(R"toml(
variable = [{name = "u", count = 9, value = "sin(i)", velocity = "cos(i)", ends = ["q", "u[8]^2"], acceleration = "u[i-1]*w[i+2] - q*u[i+1].v*mean(u[i]*w[i-1]*q, u)"},
            {name = "w", count = 9, value = "1 + i/9", ends = "periodic", rate = "w[i+1]*u[i].v - u[3]*sum(w[i]*mean(u[i].v, u), w)"},
            {name = "q", value = 0.7, rate = "sum(u[i]^2, u)"}])toml");
}

/// A cloud that is pulled towards its own middle, which drifts: each particle swings about that with ω = 2.
std::string huddle(int count, const std::string& damping = "0") {
  return fmt::format(R"toml(simulation.dt = 0.25
cloud = [{{name = "c", count = {0}, min = [-50, -50], max = [70, 70], speed = 1}}]
force = [{{value = ["4*(mean(x) - x) + {1}*(mean(vx) - vx)", "4*(mean(y) - y)"]}}])toml",
                     count, damping);
}

/// The first particle's x less the middle's, and its rate over ω, as one number.
std::complex<double> swing_of(Ran& run) {
  const std::size_t count = run.lane.model().size();
  std::complex<double> swing(run.x().x, run.v().x / 2);
  for (std::size_t i = 0; i < count; ++i)
    swing -= std::complex(run.x(i).x, run.v(i).x / 2) / static_cast<double>(count);
  return swing;
}

TEST(Sums, AreSolvedForExactlyByImplicitMethodsInACrowdOfAnySize) {
  const std::complex<double> z(0, -0.5);
  for (const int count : {5, 3000}) {
    for (const auto& [method, factor] :
         {std::pair("backward-euler", 1.0 / (1.0 - z)),
          {"linearized-euler", 1.0 / (1.0 - z)},
          {"gauss4", (1.0 + z / 2.0 + z * z / 12.0) / (1.0 - z / 2.0 + z * z / 12.0)}}) {
      Ran run(huddle(count), 0, method);
      const std::complex<double> start = swing_of(run);
      run.go_to(1);
      EXPECT_LT(std::abs(swing_of(run) - std::pow(factor, 4) * start), 1e-10) << method << count;
      // Only the exact matrix solves a linear equation in one iteration.
      EXPECT_LE(run.state().counts.evaluations, 4 * 4U) << method << count;
    }
  }
}

TEST(Sums, OfVelocitiesAreSolvedForInAKick) {
  Ran few(huddle(5, "30"), 1, "boris");
  Ran many(huddle(300, "30"), 1, "boris");
  EXPECT_EQ(many.state().status, step::Status::ok);
  EXPECT_EQ(many.state().counts.evaluations, few.state().counts.evaluations);
}

// A chain along x, pulled along itself, moves as one body: its middle has x'' = -100 x.
TEST(Sums, PullOnManyRodsAsOnOneBody) {
  Ran run(R"toml(simulation.dt = 0.1
grid = [{name = "g", count = [21, 1], origin = [0, 0], across = [0.1, 0], rods = true}]
force = [{on = ["g_0"], value = ["-2100*mean(x)", 0]}])toml",
          0.1, "linearized-euler");
  EXPECT_NEAR(run.x(10).x, 0.5, 1e-6);
  EXPECT_NEAR(run.v(10).x, -5, 1e-5);
}

TEST(Sums, CountInADeclaredEnergyAndInAPotential) {
  Ran run(crowd + R"toml(
simulation = {energy = "sum(m*vx^2)*mean(y*t)"}
force = [{on = ["g"], value = ["-x*mean(y + t)", 0], potential = "x^2/2*mean(y + t)"}, {value = ["-vx", 0]}])toml",
          1);
  EXPECT_GT(std::abs(run.lane.energy().work), 1);
  EXPECT_NEAR(run.lane.energy().error(), 0, 1e-5);
}

TEST(Sums, SayWhatIsWrong) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"caution = [{expr = 'sum(x, gg)'}]", "did you mean"},
           {"caution = [{expr = 'sum(x, 2)'}]", "name of a row, a grid"},
           {"caution = [{expr = 'sum(x) + y'}]", "say whose"},
           {"caution = [{expr = 'mean(w)'}]", "unknown name"},
           {"world = {drag = 'sum(1)'}", "while the scene runs"}}) {
    const auto open = [&, more = text] { read(crowd + more, "test.toml"); };
    EXPECT_THAT(open, testing::ThrowsMessage<scene::Error>(testing::HasSubstr(cause)));
  }
}

TEST(Sums, FollowTheirGeneratorsNewName) {
  const scene::Document document =
      read(crowd + "parameters = {g = 2, sum = 3}\ncaution = [{expr = 'sum(max(sum, g), g)'}]", "test.toml");
  scene::Draft draft(document.text());
  rename(draft, document.scene(), {find_kind(document.scene(), "grid"), 0}, "row");
  rename_parameter(draft, document.scene(), "sum", "total");
  EXPECT_THAT(draft.text(), testing::HasSubstr("sum(max(total, g), row)"));
}

}  // namespace
}  // namespace phasebox::elements
