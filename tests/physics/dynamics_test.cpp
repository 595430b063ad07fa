#include "physics/dynamics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "base/parallel.hpp"
#include "elements/registry.hpp"
#include "ode/equation.hpp"
#include "physics/contacts/contacts.hpp"
#include "scene/document.hpp"

namespace phasebox::physics {
namespace {

scene::Scene parse(const std::string& text) { return elements::read(text, "test.toml").scene(); }

struct Rig {
  explicit Rig(const scene::Scene& scene)
      : model(*elements::make_model(scene)), dynamics(model, {}, support), u(model.start()) {}

  /// Moves every free particle off its start, so that no term is zero by accident.
  void shake(double amount) {
    std::mt19937_64 engine(7);
    for (std::size_t i = 0; i < u.size(); ++i) {
      if (!model.fixed(i % model.size()))
        u[i] += amount * (static_cast<double>(engine() >> 11U) * 0x1p-52 - 1);
    }
  }

  Slope slope() {
    Slope result;
    dynamics.evaluate(u, t, result);
    return result;
  }

  /// Compares every column of the Jacobian with central differences of f.
  void check_jacobian() {
    const std::size_t n = model.size();
    ode::Jacobian jacobian;
    dynamics.jacobian(u, t, jacobian);
    for (std::size_t column = 0; column < u.size(); ++column) {
      if (model.fixed(column % n)) continue;
      std::vector<double> analytic(3 * n);
      for (const ode::Jacobian::Entry& entry : jacobian.entries) {
        const ode::Block& block = column < 3 * n ? entry.by_x : entry.by_v;
        for (std::size_t axis = 0; entry.column == column % n && axis < 3; ++axis) {
          analytic[axis * n + entry.row] += block[3 * axis + column / n % 3];
        }
      }
      const double middle = std::exchange(u[column], u[column] + 1e-6);
      const ode::Vector above = slope().du;
      u[column] = middle - 1e-6;
      const ode::Vector below = slope().du;
      u[column] = middle;
      for (std::size_t row = 0; row < 3 * n; ++row) {
        const std::size_t at = u.size() - 3 * n + row;
        ASSERT_NEAR(analytic[row], (above[at] - below[at]) / 2e-6, 1e-6)
            << "row " << row << ", column " << column;
      }
    }
  }

  Model model;
  Support support;
  Dynamics dynamics;
  ode::Vector u;
  double t = 0.3;
};

const std::string conservative = R"(
particle = [{name = "a", position = [1, 0, 0], mass = 2}, {name = "b", position = [0, 1, 1]}, {name = "c", fixed = true}]
force = [{on = ["b"], value = ["-x^3", 0, 0], potential = "x^4/4"}]
)";

TEST(Jacobian, MatchesDifferencesForEveryKindOfForce) {
  Rig rig(parse(R"(
world = {gravity = [0, -3], drag = 0.4, attraction = 2, softening = 0.1}
particle = [{name = "a", position = [1, 0, 0], mass = 2}, {name = "b", position = [0, 1, 1]}, {name = "c", fixed = true}]
spring = [{from = "a", to = "b", stiffness = 7, rest_length = 0.6, damping = 1.3}, {from = "c", to = "b", stiffness = 3},
          {from = "a", to = [2, 2], stiffness = 5, rest_length = 0, damping = 0.2}]
force = [{value = ["-x^3*vy + t", "sin(a.x)*m", "b.vz*z"]}]
grid = [{name = "g", count = [10, 2], origin = [3, 3], across = [0.5, 0], down = [0, 0.5], stiffness = 4, damping = 0.5, pin = "first"}]
)"));
  rig.shake(0.1);
  rig.check_jacobian();
}

TEST(Jacobian, MatchesDifferencesInAFlow) {
  Rig rig(
      parse("flow = {velocity = ['y*z', '-sin(x) + p1.y', 'x*t']}\nparticle = [{position = [1, 2, 3]}, {}]"));
  rig.shake(0.1);
  rig.check_jacobian();
}

TEST(Jacobian, MatchesDifferencesWithRestingContacts) {
  Rig rig(parse(R"(
world = {gravity = [0, -9]}
contacts = {particles = true}
particle = [{position = [0, 0.5], velocity = [1, 0], radius = 0.5}, {position = [0.28, 1.46], velocity = [1, 0], radius = 0.5}]
spring = [{from = "p1", to = [2, 1], stiffness = 2, rest_length = 1}, {from = "p2", to = [-2, 0], stiffness = 1, rest_length = 1}]
wall = [{point = [0, 0], normal = [0, 1], friction = 0.1}]
)"));
  ContactReport report;
  Contacts(rig.dynamics, scene::ContactMode::caution, 0.01).settle(rig.u, rig.t, 0.01, rig.support, report);
  ASSERT_EQ(rig.support.clusters.at(0).contacts.size(), 2U);
  rig.check_jacobian();
}

TEST(Jacobian, IsRightInAnyUnitOfLength) {
  Rig rig(parse("particle = [{position = [2e-9, 0]}]\nforce = [{value = ['1e-27/x^2 - 1e-9', 0]}]"));
  ode::Jacobian jacobian;
  rig.dynamics.jacobian(rig.u, 0, jacobian);
  double slope = 0;
  for (const ode::Jacobian::Entry& entry : jacobian.entries) slope += entry.by_x[0];
  EXPECT_NEAR(slope, -0.25, 1e-8);
}

TEST(Forces, AreMinusTheGradientOfThePotential) {
  Rig rig(parse(conservative + "world = {gravity = [1, -3], attraction = 2, softening = 0.3}\n"
                               "spring = [{from = 'a', to = 'b', stiffness = 7, rest_length = 0.6}]"));
  rig.shake(0.1);
  const ode::Vector du = rig.slope().du;
  for (std::size_t i = 0; i < 9; ++i) {
    if (rig.model.fixed(i % 3)) continue;
    rig.u[i] += 1e-6;
    const double above = rig.slope().tally.potential;
    rig.u[i] -= 2e-6;
    const double below = rig.slope().tally.potential;
    rig.u[i] += 1e-6;
    EXPECT_NEAR(rig.model.mass(i % 3) * du[9 + i], (below - above) / 2e-6, 1e-7);
  }
}

const std::string cloth =
    "world = {gravity = [0, -9], drag = 0.1}\n"
    "grid = [{name = 'g', count = [101, 93], across = [0.5, 0], down = [0, 0, 0.25], mass = 2, stiffness = "
    "30, damping = 0.7}]";

TEST(Forces, OnALargeClothMatchAPlainLoopOverItsSprings) {
  Rig rig(parse(cloth));
  rig.shake(0.05);
  const ConstPoints x = rig.model.positions(rig.u);
  const ConstPoints v = rig.model.velocities(rig.u);
  std::vector<Vec3> forces(x.size(), Vec3(0));
  Tally expected;
  for (std::size_t a = 0; a < x.size(); ++a) {
    forces[a] += Vec3(0, -18, 0) - 0.1 * v[a];
    expected += {glm::dot(v[a], v[a]), 18 * x[a].y, 0.1 * glm::dot(v[a], v[a])};
    for (const std::size_t b : {a + 1, a + 100, a + 101, a + 102}) {
      if (b >= x.size()) continue;
      const double rest =
          glm::distance(rig.model.positions(rig.model.start())[a], rig.model.positions(rig.model.start())[b]);
      if (rest > 0.6) continue;
      const Vec3 n = glm::normalize(x[b] - x[a]);
      const double stretch = glm::distance(x[a], x[b]) - rest;
      const double rate = glm::dot(v[b] - v[a], n);
      forces[a] += (30 * stretch + 0.7 * rate) * n;
      forces[b] -= (30 * stretch + 0.7 * rate) * n;
      expected += {0, 15 * stretch * stretch, 0.7 * rate * rate};
    }
  }
  const Slope slope = rig.slope();
  for (std::size_t i = 0; i < x.size(); ++i) {
    ASSERT_LT(glm::distance(2.0 * rig.model.velocities(slope.du)[i], forces[i]), 1e-12) << i;
    ASSERT_EQ(rig.model.positions(slope.du)[i], v[i]);
  }
  EXPECT_NEAR(slope.tally.kinetic, expected.kinetic, 1e-9);
  EXPECT_NEAR(slope.tally.potential, expected.potential, 1e-9);
  EXPECT_NEAR(slope.tally.dissipation, expected.dissipation, 1e-9);
}

TEST(Forces, DoNotDependOnTheNumberOfThreads) {
  Rig rig(parse(cloth));
  rig.shake(0.05);
  const Slope together = rig.slope();
  const base::ThreadLimit one(1);
  const Slope alone = rig.slope();
  EXPECT_EQ(alone.du, together.du);
  EXPECT_EQ(alone.tally.energy(), together.tally.energy());
}

TEST(Forces, AtASumAreThoseAtItsValue) {
  Rig rig(parse(cloth));
  rig.shake(0.05);
  ode::Vector k = rig.slope().du;
  const ode::Vector start = rig.u;
  ode::Vector found(start.size());
  ASSERT_TRUE(rig.dynamics.derivative_of_sum((start + 0.01 * k).terms, rig.t, found));
  rig.u = start + 0.01 * k;
  EXPECT_EQ(found, rig.slope().du);

  ode::Equation f(rig.dynamics);
  k = f(start + 0.01 * k, rig.t);
  EXPECT_EQ(k, found) << "the result may replace a term";

  const auto [x, v] = split(start);
  ode::Vector a;
  ode::Vector guess;
  ode::Vector expected;
  a = f.a(x, v, rig.t);
  expected = f.a(x, guess = v + 0.01 * a, rig.t);
  found = f.a(x, v + 0.01 * a, rig.t);
  EXPECT_EQ(found, expected);
  a = f.a(x, v + 0.01 * a, rig.t);
  EXPECT_EQ(a, expected);
}

TEST(Flow, AtASumIsThatAtItsValue) {
  for (const std::string last : {"t", "mean(x)"}) {
    Rig rig(
        parse("cloud = [{count = 9001, min = [-1, -1], max = [1, 1], radius = 0}]\n"
              "particle = [{position = [1, 2], fixed = true}]\nflow.velocity = ['y', 'x - x^3 + " +
              last + "']"));
    ode::Vector k = rig.slope().du;
    const ode::Vector start = rig.u;
    rig.u = start + 0.01 * k;
    const ode::Vector expected = rig.slope().du;
    ode::Equation f(rig.dynamics);
    k = f(start + 0.01 * k, rig.t);
    EXPECT_EQ(k, expected) << last;
  }
}

TEST(Forces, AFirstSlopeIsTheKnownOneOnlyAtItsOwnStateAndTime) {
  Rig rig(parse(cloth));
  rig.shake(0.05);
  const Slope known = rig.slope();
  rig.dynamics.remember_slope(rig.u, rig.t, known);
  ode::Equation f(rig.dynamics);
  ode::FirstSlope k;
  EXPECT_EQ(ode::ConstSpan(k = f(rig.u, rig.t)).data(), known.du.data());
  EXPECT_NE(ode::ConstSpan(k = f(rig.u, rig.t + 1)).data(), known.du.data());
  EXPECT_TRUE(std::ranges::equal(ode::ConstSpan(k), known.du));
  EXPECT_EQ(f.evaluations(), 2U);
}

TEST(Walls, NoneThatIsNearIsOverlooked) {
  std::mt19937_64 engine(5);
  const auto random = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-53; };
  std::vector<scene::Wall> list{{.from = {0, 0, 0}, .to = {1, 0, 0}}, {.from = {0, 1, 0}, .to = {1, 1, 0}}};
  while (list.size() < 20) {
    std::vector<std::uint32_t> all(list.size());
    std::iota(all.begin(), all.end(), 0U);
    const Walls walls(list, all);
    for (int trial = 0; trial < 500; ++trial) {
      const Vec3 at(random(), random(), 0);
      std::vector<bool> visited(list.size());
      walls.near(at, 0.02, [&](std::uint32_t wall) { visited[wall] = true; });
      for (std::size_t i = 0; i < list.size(); ++i) {
        const Vec3 along = list[i].to - list[i].from;
        const double share =
            std::clamp(glm::dot(at - list[i].from, along) / glm::dot(along, along), 0.0, 1.0);
        const double gap = glm::distance(at, list[i].from + share * along) - list[i].thickness / 2;
        ASSERT_TRUE(visited[i] || gap > 0.02);
      }
    }
    const Vec3 from(random(), random(), 0);
    list.push_back(
        {.from = from, .to = from + 0.2 * Vec3(random(), random() - 0.5, 0), .thickness = 0.05 * random()});
  }
}

TEST(PairGrid, FindsWhatTryingEveryPairFinds) {
  std::mt19937_64 engine(3);
  const auto random = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-53; };
  for (const double depth : {0.0, 0.4}) {
    std::vector<PairGrid::Ball> balls{{{1e90, 0, 0}, 0.01, 0}, {{0.5, 0.5, 0}, 0.3, 1}};
    for (std::uint32_t i = 2; i < 900; ++i)
      balls.push_back({{random(), random(), depth * random()}, 0.03 * random(), i});
    std::vector<PairGrid::Pair> expected;
    for (const PairGrid::Ball& a : balls) {
      for (const PairGrid::Ball& b : balls) {
        if (a.id < b.id && glm::distance(a.center, b.center) <= a.radius + b.radius)
          expected.emplace_back(a.id, b.id);
      }
    }
    std::vector<PairGrid::Pair> found = PairGrid().overlaps(balls);
    std::ranges::sort(found);
    EXPECT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace phasebox::physics
