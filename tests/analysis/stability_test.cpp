#include "analysis/stability.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>

#include "analysis/charts.hpp"
#include "analysis/scenes.hpp"
#include "elements/registry.hpp"

namespace phasebox::analysis {
namespace {

using std::numbers::pi;

std::string spring(double k, double drag = 0) {
  return fmt::format(
      "world.drag = {}\n[[particle]]\nposition = [1, 0]\n"
      "[[spring]]\nfrom = 'p1'\nto = [0, 0]\nstiffness = {}\nrest_length = 0\n",
      drag, k);
}

std::string flow(const std::string& dx, const std::string& dy) {
  return fmt::format("flow.velocity = ['{}', '{}']\n[[particle]]\nposition = [1, 0]\n", dx, dy);
}

Stability study(const std::string& text, const std::string& method, double dt = 0.01, int corrections = 1) {
  const scene::Lane lane{.method = method, .dt = dt, .corrections = corrections};
  return study_stability(scene_of(text), {&lane, 1});
}

LaneStability verdict(const std::string& text, const std::string& method, double dt = 0.01,
                      int corrections = 1) {
  return study(text, method, dt, corrections).lanes[0];
}

constexpr double unlimited = -1;
constexpr std::array stable_at_any_step{
    "backward-euler", "linearized-euler", "trapezoid", "implicit-midpoint", "bdf2", "gauss4", "radau5"};

double limit(const std::string& text, const std::string& method) {
  return verdict(text, method).max_dt.value_or(unlimited);
}

TEST(Stability, VariablesHaveNoModesButTheirOwn) {
  const std::string mixed =
      "variable = [{ name = 'q', acceleration = '-q' }, { name = 'w', rate = 'q.v - 50*w' }]";
  const std::vector<Complex> found = study(mixed, "euler").eigenvalues;
  ASSERT_EQ(found.size(), 3U);
  EXPECT_LT(std::abs(found[0] + 50.0) + std::abs(found[1] - Complex(0, 1)), 1e-10);
}

TEST(Stability, TakingTurnsIsJudgedOnTheCoordinatesAsTheyAre) {
  EXPECT_NEAR(limit(flow("-4*y", "x"), "symplectic-euler"), 1, 1e-6);
  // On the heat equation it is over-relaxation by the factor 2h, which converges below 2.
  std::string heat = "parameters = { u0 = 0, u401 = 0 }\n";
  for (int i = 1; i <= 400; ++i)
    heat += fmt::format("[[variable]]\nname = 'u{0}'\nrate = 'u{1} - 2*u{0} + u{2}'\n", i, i - 1, i + 1);
  EXPECT_NEAR(limit(heat, "symplectic-euler"), 1, 1e-3);
}

TEST(Stability, LimitsOnAnUndampedSpring) {
  // Dormand-Prince: |R(iy)|² = 1 - y⁶/1800 + y⁸/1600 - y¹⁰/14400 + y¹²/360000.
  const std::map<std::string, double> limits{{"euler", 0},
                                             {"taylor", 0},
                                             {"midpoint", 0},
                                             {"heun", 0},
                                             {"step-doubling", 0},
                                             {"adams-bashforth2", 0},
                                             {"symplectic-euler", 2},
                                             {"verlet", 2},
                                             {"rk4", std::sqrt(8.0)},
                                             {"bs3", std::sqrt(3.0)},
                                             {"dopri5", 0.99718900},
                                             {"yoshida4", 1.57340195},
                                             {"predictor-corrector", 2}};
  for (const double omega : {0.03, 4000.0}) {
    const std::string text = spring(omega * omega);
    for (const auto& [id, expected] : limits)
      EXPECT_NEAR(limit(text, id) * omega, expected, 1e-7 * expected) << id;
    for (const char* id : stable_at_any_step) EXPECT_EQ(limit(text, id), unlimited) << id;
  }
}

TEST(Stability, CountsWhatATypedMethodRemembers) {
  const std::string methods = R"toml(method = [
  {name = "stormer", start = ["a0 = a(x, v, t)", "old = x - h*v + h^2/2*a0"], step = [
   "new = 2*x - old + h^2*a(x, v, t)", "v = (new - x)/h", "old = x", "x = new"]},
  {name = "two-step", start = ["old = x - h*f(x, t)"], step = ["new = old + 2*h*f(x, t)", "old = x", "x = new"]},
  {name = "adams3", start = ["k1 = f(x, t)", "k2 = k1"], step = [
   "k = f(x, t)", "x = x + h/12*(23*k - 16*k1 + 5*k2)", "k2 = k1", "k1 = k"]}]
)toml";
  EXPECT_NEAR(limit(methods + spring(100), "stormer"), 0.2, 1e-6);
  EXPECT_NEAR(limit(methods + spring(100), "two-step"), 0.1, 1e-6);
  EXPECT_EQ(limit(methods + flow("-x", "-y"), "two-step"), 0);  // Its second root spoils any decay.
  EXPECT_NEAR(limit(methods + flow("-x", "-y"), "adams3"), 6.0 / 11, 1e-6);
}

TEST(Stability, LimitsOnADecay) {
  const std::map<std::string, double> limits{
      {"euler", 2},         {"midpoint", 2},         {"heun", 2},
      {"step-doubling", 4}, {"adams-bashforth2", 1}, {"rk4", 2.785293563},
      {"bs3", 2.512745327}, {"dopri5", 3.306567893}};
  const std::string text = flow("-50*x", "-y");
  for (const auto& [id, expected] : limits) EXPECT_NEAR(limit(text, id), expected / 50, 1e-9) << id;
  for (const char* id : stable_at_any_step) EXPECT_EQ(limit(text, id), unlimited) << id;
}

TEST(Stability, GrowthOnASpring) {
  const Stability euler = study(spring(4), "EULER", 0.1);
  ASSERT_EQ(euler.eigenvalues.size(), 6U);
  EXPECT_LT(std::abs(euler.eigenvalues.front() - Complex(0, 2)), 1e-14);
  EXPECT_EQ(euler.lanes[0].settings.method, "euler");
  EXPECT_NEAR(euler.lanes[0].growth, std::sqrt(1.04), 1e-14);
  EXPECT_FALSE(euler.lanes[0].stable);
  EXPECT_NEAR(verdict(spring(4), "backward-euler", 0.1).growth, 1 / std::sqrt(1.04), 1e-14);
  EXPECT_NEAR(verdict(spring(4), "taylor", 0.1).growth, std::sqrt(1.02), 1e-14);
  EXPECT_NEAR(verdict(spring(4), "verlet", 1.25).growth, 4, 1e-12);
  EXPECT_TRUE(verdict(spring(4), "verlet", 0.99).stable);
  EXPECT_NEAR(verdict(spring(4), "predictor-corrector", 0.5, scene::Lane::until_converged).growth, 1, 1e-12);
  EXPECT_EQ(verdict(spring(4), "predictor-corrector", 1.5, scene::Lane::until_converged).growth, HUGE_VAL);
  // (3 - 2z) μ² - 4μ + 1 = 0 at z = i.
  EXPECT_NEAR(verdict(spring(4), "bdf2", 0.5).growth,
              std::abs((2.0 + std::sqrt(Complex(1, 2))) / Complex(3, -2)), 1e-13);
}

TEST(Stability, DampingLightAndHeavy) {
  for (const double drag : {1e-3, 0.5, 6.0})
    EXPECT_NEAR(limit(spring(100, drag), "euler") * 100 / drag, 1, 1e-6) << drag;
  // Symplectic Euler needs h²k + 2hd < 4, which involves both roots even when they are real.
  for (const double drag : {0.5, 20.0, 300.0}) {
    EXPECT_NEAR(limit(spring(100, drag), "symplectic-euler"), (std::sqrt(drag * drag + 400) - drag) / 100,
                1e-9)
        << drag;
  }
}

TEST(Stability, LeavesOutModesThatGrowOrStandStill) {
  EXPECT_NEAR(verdict(flow("3*x", "-2*y"), "euler", 0.1).growth, 0.8, 1e-9);
  EXPECT_NEAR(verdict(flow("-1e-7*x", "-2*y"), "euler", 0.1).growth, 0.8, 1e-9);
  EXPECT_NEAR(verdict("world.drag = 2\n[[particle]]", "symplectic-euler", 0.1).growth, 0.8, 1e-12);

  const LaneStability saddle = verdict("[[particle]]\n[[force]]\nvalue = ['x', '0']", "verlet", 1.5);
  EXPECT_NEAR(saddle.growth, 0.25, 1e-9);
  EXPECT_EQ(saddle.max_dt, std::nullopt);

  const LaneStability falling = verdict("world.gravity = [0, -10]\n[[particle]]", "taylor");
  EXPECT_TRUE(falling.stable);
  EXPECT_EQ(falling.max_dt, std::nullopt);
}

TEST(Stability, AFreeTiltedPairHasOneVibration) {
  const std::string pair =
      "[[particle]]\nmass = 3\n[[particle]]\nposition = [0.3, 0.7, 0.2]\n"
      "[[spring]]\nfrom = 'p1'\nto = 'p2'\nstiffness = 75\n";
  EXPECT_NEAR(limit(pair, "verlet"), 0.2, 1e-9);
  EXPECT_TRUE(verdict(pair, "verlet").stable);
  EXPECT_NEAR(limit(pair + "damping = 0.75", "euler"), 0.01, 1e-9);
}

TEST(Stability, FollowsModesThatDampingMixes) {
  const std::string text =
      "[[particle]]\nvelocity = [1e-3, 0]\nposition = [1, 0]\n[[particle]]\nposition = [2, 0]\n"
      "[[spring]]\nfrom = 'p1'\nto = [0, 0]\nstiffness = 10\ndamping = 12\n"
      "[[spring]]\nfrom = 'p1'\nto = 'p2'\nstiffness = 60\n";
  // Symplectic Euler has the multiplier -1 where 4 - 2hD - h²K is singular.
  const double h = limit(text, "symplectic-euler");
  EXPECT_NEAR((4 - 24 * h - 70 * h * h) * (4 - 60 * h * h), 3600 * std::pow(h, 4), 1e-7);
  EXPECT_GT(4 - 60 * h * h, 0);
  EXPECT_FALSE(verdict(text, "symplectic-euler", 1.001 * h).stable);
  EXPECT_TRUE(verdict(text, "symplectic-euler", 0.999 * h).stable);
}

TEST(Stability, ChainsSmallAndLarge) {
  for (const int count : {12, 2000}) {
    const std::string chain =
        fmt::format("[[grid]]\nname = 'c'\ncount = [{}, 1]\nacross = [1, 0, 0]\nstiffness = 100\n", count);
    const Stability found = study(chain, "verlet");
    const double omega = 20 * std::cos(pi / (2 * count));
    EXPECT_EQ(found.extremes_only, count > 1000);
    EXPECT_NEAR(*found.lanes[0].max_dt * omega, 2, found.extremes_only ? 2e-3 : 1e-9);
    EXPECT_TRUE(found.lanes[0].stable);
    EXPECT_EQ(limit(chain, "midpoint"), 0);
  }
}

TEST(Stability, WorksForMethodsOfOnesOwn) {
  const std::string own =
      spring(100) +
      "[[method]]\nname = 'dkd'\nstep = ['x = x + h/2*v', 'b = a(x, v, t)', 'v = v + h*b', 'x = x + h/2*v']\n"
      "[[tableau]]\nname = 'kutta'\na = [[0, 0, 0], [0.5, 0, 0], [-1, 2, 0]]\nb = ['1/6', '2/3', '1/6']\n"
      "[[tableau]]\nname = 'lobatto'\na = [[0, 0], [0.5, 0.5]]\nb = [0.5, 0.5]\n";
  EXPECT_NEAR(limit(own, "dkd"), 0.2, 1e-9);
  EXPECT_NEAR(limit(own, "kutta"), std::sqrt(0.03), 1e-9);
  EXPECT_EQ(limit(own, "lobatto"), unlimited);
}

TEST(Stability, ARestingContactTakesAwayTheMotionIntoTheFloor) {
  const std::string text =
      "world.gravity = [0, -10]\n[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\n"
      "[[particle]]\nposition = [0, 0.05]\n[[force]]\nvalue = ['-4*x', '-100*(y - 0.05)']";
  EXPECT_NEAR(limit(text, "verlet"), 1, 1e-8);
}

TEST(Stability, RefusesAHugeSceneAndCanBeCancelled) {
  EXPECT_THROW(study("[[grid]]\nname = 'c'\ncount = [600, 600]\nstiffness = 1", "rk4"), std::runtime_error);
  const scene::Scene scene = scene_of(spring(1));
  EXPECT_THROW(study_stability(scene, scene.lanes, Progress([](double) { return false; })), Cancelled);
}

double area_within(const StabilityRegion& region, double reach) {
  double area = 0;
  const auto length = [&](output::Range range) {
    return std::clamp(range.max, -reach, reach) - std::clamp(range.min, -reach, reach);
  };
  for (const output::Box& box : region.boxes) area += length(box.x) * length(box.y);
  return area;
}

TEST(Region, HasTheTextbookShapes) {
  const auto region = [](const char* id) { return stability_region(*integrators::find_builtin(id), 1); };
  const StabilityRegion euler = region("euler");
  EXPECT_NEAR(area_within(euler, 10), pi, 0.01);
  for (std::size_t i = 0; i < euler.edge_x.size(); ++i) {
    if (std::isnan(euler.edge_x[i])) continue;
    EXPECT_NEAR(std::hypot(euler.edge_x[i] + 1, euler.edge_y[i]), 1, 1e-3);
  }
  EXPECT_NEAR(area_within(region("backward-euler"), 10), 400 - pi, 0.01);
  EXPECT_NEAR(area_within(region("trapezoid"), 1000), 2e6, 10);
  EXPECT_NEAR(region("rk4").extent.x.min, -2.785, 1e-2);
  EXPECT_NEAR(region("adams-bashforth2").extent.y.max, 1, 1e-2);
  // |z|² - 4 Re z < 4 on the left: the part of a disc of radius √8 beyond a chord at distance 2.
  EXPECT_NEAR(area_within(region("symplectic-euler"), 10), 2 * pi - 4, 0.01);
}

TEST(StabilityChart, PutsTheScenesModesOnTheRegion) {
  const scene::Scene scene = scene_of(spring(4));
  const output::Chart chart = stability_chart(scene, {.method = "euler", .dt = 0.25}, 0, std::nullopt);
  EXPECT_EQ(chart.caption, "no h is small enough");
  EXPECT_THAT(chart.series.back().y,
              testing::ElementsAre(testing::DoubleNear(0.5, 1e-12), testing::DoubleNear(-0.5, 1e-12)));
  EXPECT_EQ(stability_chart(scene, {.method = "rk4"}, 0, std::nullopt).caption, "stable up to h = 1.41");
}

const std::string robertson =
    "simulation = {dt = 0.01, methods = ['euler']}\n[[particle]]\nposition = [1, 0, 0]\n[flow]\n"
    "velocity = ['-0.04*x + 1e4*y*z', '0.04*x - 1e4*y*z - 3e7*y^2', '3e7*y^2']";

TEST(Stability, UntilFindsTheStiffestMoment) {
  // y soon levels off where 3e7 y² = 0.04, and then λ = -6e7 y.
  const scene::Scene scene = scene_of(robertson);
  const Stability early = study_stability(scene, scene.lanes, {}, 1);
  EXPECT_NEAR(early.lanes[0].max_dt.value_or(0), 2 / (6e7 * std::sqrt(0.04 / 3e7)), 1e-6);
  EXPECT_FALSE(early.lanes[0].stable);
  EXPECT_GT(early.t, 0);
  EXPECT_LT(early.t, 0.1);

  const Stability start = study_stability(scene, scene.lanes);
  EXPECT_FALSE(start.lanes[0].stable) << "its second step ruins it";
  EXPECT_EQ(start.lanes[0].warnings.size(), 1U);
}

TEST(Stability, ALaneThatBlewUpIsJudgedByTheStepThatDidIt) {
  // Euler's first step gives y = 4e-4, where λ is about -24,000.
  const auto model = elements::make_model(scene_of(robertson));
  step::Lane lane(model, model->scene().lanes[0]);
  step::Lane scout(model, model->scene().lanes[0]);
  lane.run_until(1);
  StabilityWatch watch;
  watch.follow(scout, lane.state(), true);
  EXPECT_TRUE(watch.blown_up());
  EXPECT_EQ(watch.present().t, 0.01);
  EXPECT_NEAR(watch.present().growth, 239, 0.1);
}

TEST(Stability, TheWorstStepIsKeptAsTheLaneMovesOn) {
  // λ = -(1 + 150 exp(-(t - 1)²/0.01)) peaks at t = 1.
  const auto model = elements::make_model(scene_of(
      "flow.velocity = ['-x*(1 + 150*exp(-(t - 1)^2/0.01))', '0']\n[[particle]]\nposition = [1, 0]"));
  step::Lane lane(model, {.method = "euler"});
  step::Lane scout(model, {.method = "euler"});
  StabilityWatch watch;
  for (const double t : {0.5, 2.0}) {
    lane.run_until(t);
    watch.follow(scout, lane.state(), true);
    EXPECT_NEAR(watch.present().lambda.real(), -1, 1e-6);
  }
  EXPECT_NEAR(watch.worst().t, 1, 1e-9);
  EXPECT_NEAR(verdict_of(lane.method(), lane.settings(), watch).safe_dt().value_or(0), 2.0 / 151, 1e-9);
}

TEST(Stability, SaysWhenTheTrueSolutionLeavesNothingToJudge) {
  const scene::Scene growing =
      scene_of("simulation.methods = ['euler']\nvariable = [{name = 'y', value = 1, rate = 'y'}]");
  EXPECT_THAT(study_stability(growing, growing.lanes).lanes[0].warnings,
              testing::Contains(testing::HasSubstr("nothing to judge")));
}

/// u' = -u, by a typed method that has RK4's result in `rk` and the last four slopes in f0 to f3.
std::string decay_by(const std::string& new_x) {
  return R"toml(variable = [{ name = 'u', value = 1, rate = '-u' }]
[[method]]
name = 'mine'
start = ['n = 0', 'f1 = f(x, t)', 'f2 = f1', 'f3 = f1']
step = ['f0 = f(x, t)', 'k2 = f(x + h/2*f0, t + h/2)', 'k3 = f(x + h/2*k2, t + h/2)', 'k4 = f(x + h*k3, t + h)',
        'rk = h/6*(f0 + 2*k2 + 2*k3 + k4)', 'ab = h/24*(55*f0 - 59*f1 + 37*f2 - 9*f3)',
        'x = )toml" +
         new_x + "', 'f3 = f2', 'f2 = f1', 'f1 = f0', 'n = n + 1']";
}

TEST(Stability, AMethodIsJudgedByWhatItBecomesAfterItsStart) {
  // Adams-Bashforth 4 has the root -1 where 2 = h (55 + 59 + 37 + 9) / 24.
  for (const std::string starting : {"(n < 3)", "(n < 40)", "(t < 2.5*h)"}) {
    const LaneStability found =
        verdict(decay_by(fmt::format("x + {0}*rk + (1 - {0})*ab", starting)), "mine", 0.5);
    EXPECT_FALSE(found.stable) << starting;
    EXPECT_NEAR(found.growth, 1.4373, 1e-4) << starting;
    EXPECT_NEAR(found.max_dt.value(), 0.3, 1e-6) << starting;
  }
}

TEST(Stability, AMethodThatTakesTurnsIsJudgedByAWholeRound) {
  // Euler steps of h/2 and 3h/2 multiply u by (1 - h/2)(1 - 3h/2), which is 1 at h = 8/3.
  const LaneStability found = verdict(decay_by("x + h*(0.5 + n - 2*floor(n/2))*f0"), "mine", 3);
  EXPECT_NEAR(found.growth, std::sqrt(1.75), 1e-9);
  EXPECT_NEAR(found.max_dt.value(), 8.0 / 3, 1e-6);
}

/// u[i]' = left u[i-1] + middle u[i] + right u[i+1], with 0 beyond the ends.
std::string stencil(int count, double left, double middle, double right) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += fmt::format("[[variable]]\nname = 'u{}'\nvalue = 1\nrate = '{}*u{}", i, middle, i);
    if (i > 0) text += fmt::format(" + {}*u{}", left, i - 1);
    if (i + 1 < count) text += fmt::format(" + {}*u{}", right, i + 1);
    text += "'\n";
  }
  return text;
}

TEST(Stability, AnUpwindSchemeHasItsCflLimit) {
  // The shortest wave is multiplied by |1 - 2 c h / dx|, though every eigenvalue is -c / dx.
  for (const int count : {20, 60, 200, 500}) {
    for (const std::string& scene : {stencil(count, 40, -40, 0), stencil(count, 0, -40, 40)}) {
      const LaneStability found = verdict(scene, "euler", 1.5 / 40);
      EXPECT_FALSE(found.stable) << count;
      EXPECT_NEAR(found.growth, 2, 0.03) << count;
      EXPECT_NEAR(found.max_dt.value() * 40, 1, 0.01) << count;
    }
  }
  const std::string upwind = stencil(60, 1, -1, 0);
  EXPECT_TRUE(verdict(upwind, "euler", 1).stable);
  EXPECT_NEAR(verdict(upwind, "rk4").max_dt.value(), 2.7853 / 2, 0.002);
  EXPECT_EQ(verdict(upwind, "backward-euler").max_dt, std::nullopt);
  EXPECT_THAT(study(upwind, "euler").eigenvalues, testing::Each(Complex(-1)));
}

TEST(Stability, ConvectionWithDiffusionHasVonNeumannsLimit) {
  // Central differences with c = dx = 1: Euler needs h <= 1 / (2D) and h <= 2D.
  for (const double d : {0.2, 1.0}) {
    EXPECT_NEAR(verdict(stencil(80, d + 0.5, -2 * d, d - 0.5), "euler").max_dt.value(),
                std::min(1 / (2 * d), 2 * d), 0.03);
  }
  // Diffusion alone is symmetric, and its eigenvalues say all.
  const LaneStability heat = verdict(stencil(20, 1, -2, 1), "euler");
  EXPECT_NEAR(heat.max_dt.value(), 1 / (1 + std::cos(pi / 21)), 1e-9);
  EXPECT_THAT(heat.warnings, testing::IsEmpty());
}

TEST(Stability, RunsDecideWhereTheNumericalRangeCannot) {
  // Taken in turn, each unknown hands on h times what it was given.
  for (const double dt : {0.5, 1.2}) {
    const LaneStability found = verdict(stencil(60, 1, -1, 0), "symplectic-euler", dt);
    EXPECT_EQ(found.stable, dt < 1);
    EXPECT_NEAR(found.max_dt.value(), 1, 0.1);
  }
}

TEST(Stability, ARunThatBlowsUpAtOnceIsNotCalledStable) {
  // The rate of decay is 1 at the start, and 100 by t = 1.
  const LaneStability found =
      verdict("variable = [{ name = 'u', value = 1, rate = '-(1 + 99*min(t, 1))*u' }]", "euler", 0.2);
  EXPECT_FALSE(found.stable);
  EXPECT_LT(found.max_dt.value(), 0.2);
}

}  // namespace
}  // namespace phasebox::analysis
