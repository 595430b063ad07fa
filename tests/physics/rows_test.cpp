// The two solvers and the test for being crushed, on rows alone.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "elements/registry.hpp"
#include "physics/rows/energy.hpp"
#include "physics/rows/sweeps.hpp"
#include "scene/document.hpp"

namespace phasebox::physics {
namespace {

constexpr Vec3 right(1, 0, 0);
constexpr Vec3 up(0, 1, 0);

Mobility with_masses(const std::vector<double>& masses) {
  std::string text;
  for (const double mass : masses) text += fmt::format("[[particle]]\nmass = {}\n", mass);
  return {*elements::make_model(elements::read(text, "test.toml").scene()), {}};
}

std::vector<std::uint32_t> all_of(const Mobility& mobility) {
  std::vector<std::uint32_t> particles(mobility.mass.size());
  std::iota(particles.begin(), particles.end(), 0U);
  return particles;
}

bool are_crushed(std::span<const Row> rows, const Mobility& mobility) {
  ode::Vector changes(3 * mobility.mass.size());
  give_pushes(rows, mobility, Points(changes));
  return is_crushed(work_against(rows), all_of(mobility), mobility, Points(changes), 1);
}

/// b + A p, by way of the particles.
std::vector<Vec3> rates_after(std::span<const Row> rows, const Mobility& mobility) {
  ode::Vector changes(3 * mobility.mass.size());
  give_pushes(rows, mobility, Points(changes));
  std::vector<Vec3> rates;
  for (const Row& row : rows)
    rates.push_back(row.rate * row.normal + row.slip + row.relative(Points(changes)));
  return rates;
}

void expect_solved(std::span<const Row> rows, const Mobility& mobility, double tolerance) {
  const std::vector<Vec3> rates = rates_after(rows, mobility);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double rate = glm::dot(rates[i], rows[i].normal);
    ASSERT_GT(rate, -tolerance) << i;
    ASSERT_TRUE(rows[i].two_sided || rows[i].push >= 0) << i;
    ASSERT_TRUE(rate < tolerance || (rows[i].push == 0 && !rows[i].two_sided)) << i << ": " << rate;
  }
}

/// A zigzag of rods over a floor, in any order, with the rates of random velocities.
std::vector<Row> random_chain(std::uint32_t beads, std::mt19937_64& random) {
  const auto number = [&] { return static_cast<double>(random() >> 11U) * 0x1p-52 - 1; };
  std::vector<Row> rows;
  Vec3 last(0);
  for (std::uint32_t i = 0; i < beads; ++i) {
    const Vec3 v(number(), number(), 0);
    const Vec3 along = glm::normalize(Vec3(1, number(), 0));
    if (i > 0) rows.push_back({{i, i - 1}, true, along, 0, glm::dot(along, v - last)});
    if (number() > -0.5) rows.push_back({{i}, false, up, 0, v.y});
    last = v;
  }
  std::ranges::shuffle(rows, random);
  return rows;
}

/// Balls in a column on the floor, all falling at 1.
std::vector<Row> column(std::uint32_t balls) {
  std::vector<Row> rows{{.normal = up, .rate = -1}};
  for (std::uint32_t i = 1; i < balls; ++i) rows.push_back({{i, i - 1}, false, up});
  return rows;
}

TEST(RowMatrix, SolvesForRowsThatSlide) {
  std::mt19937_64 random(1);
  const Mobility mobility = with_masses(std::vector(30, 2.0));
  const std::vector<Row> rows = random_chain(30, random);
  std::vector<Vec3> directions;
  std::vector<double> b;
  for (const Row& row : rows) {
    directions.push_back(row.two_sided ? row.normal : row.normal + 0.2 * right);
    b.push_back(row.rate);
  }
  RowMatrix matrix(mobility.inverse_mass);
  matrix.assemble(rows, directions);
  matrix.factor([](std::size_t /*row*/, double pivot) { return pivot; });
  matrix.solve(b);
  ode::Vector changes(90);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Points(changes).add(rows[i].particle, b[i] / 2 * directions[i]);
    if (rows[i].is_pair()) Points(changes).add(rows[i].other, -b[i] / 2 * directions[i]);
  }
  for (const Row& row : rows)
    EXPECT_NEAR(glm::dot(row.normal, row.relative(Points(changes))), row.rate, 1e-8);
}

TEST(ExactSolver, StopsAColumnWhateverItsMasses) {
  const Mobility mobility = with_masses({1, 1, 1e6});
  std::vector<Row> rows = column(3);
  ExactSolver(mobility).solve(rows);
  EXPECT_NEAR(rows[0].push, 1e6 + 2, 1e-3);
  EXPECT_NEAR(rows[2].push, 1e6, 1e-3);
}

TEST(ExactSolver, LetsGoOfAContactThatWouldPull) {
  // Both are closing, but the push on the floor opens the steep slope.
  const Mobility mobility = with_masses({1});
  std::vector<Row> rows{{.normal = up, .rate = -1}, {.normal = {0.6, 0.8, 0}, .rate = -0.5}};
  ExactSolver(mobility).solve(rows);
  EXPECT_NEAR(rows[0].push, 1, 1e-14);
  EXPECT_EQ(rows[1].push, 0);
}

TEST(ExactSolver, IsNotTroubledByRowsThatRepeatOthers) {
  const Mobility mobility = with_masses({1, 3});
  const Row rod{{1, 0}, true, right, 0, 2};
  std::vector<Row> rows{rod, rod, {.normal = up, .rate = -1}, {.normal = up, .rate = -1}};
  ExactSolver(mobility).solve(rows);
  EXPECT_NEAR(rows[0].push + rows[1].push, -2 * 0.75, 1e-14);
  EXPECT_NEAR(rows[2].push + rows[3].push, 1, 1e-14);
}

TEST(ExactSolver, SolvesChainsOfAnyLengthInAnyOrder) {
  std::mt19937_64 random(2);
  for (const std::uint32_t beads : {2, 5, 9, 30, 60, 500, 20'000}) {
    std::vector<double> masses;
    masses.reserve(beads);
    for (std::uint32_t i = 0; i < beads; ++i) masses.push_back(static_cast<double>(1 + random() % 100));
    const Mobility mobility = with_masses(masses);
    std::vector<Row> rows = random_chain(beads, random);
    ExactSolver(mobility).solve(rows);
    expect_solved(rows, mobility, 1e-9);
  }
}

TEST(SweepSolver, FindsWhatTheExactSolverFinds) {
  std::mt19937_64 random(3);
  const Mobility mobility = with_masses(std::vector(200, 1.0));
  for (std::vector<Row> rows : {random_chain(200, random), column(200)}) {
    EXPECT_LE(SweepSolver(mobility).relax(rows, all_of(mobility), {.tolerance = 1e-11, .sweeps = 20'000}),
              1e-11);
    expect_solved(rows, mobility, 1e-8);
  }
}

TEST(SweepSolver, HasCoulombsFrictionThroughRods) {
  // Ten masses in a line of rods slide at 1, and only the first is pressed down, with an impulse of 8.
  const Mobility mobility = with_masses(std::vector(10, 1.0));
  for (const auto& [friction, speed] : {std::pair(0.5, 0.6), std::pair(2.0, 0.0)}) {
    std::vector<Row> rows{{.normal = up, .rate = -8, .friction = friction, .slip = right}};
    for (std::uint32_t i = 1; i < 10; ++i) rows.push_back({{i, i - 1}, true, right});
    SweepSolver(mobility).relax(rows, all_of(mobility), {.tolerance = 1e-12, .sweeps = 1000});
    EXPECT_LT(glm::distance(rates_after(rows, mobility)[0], speed * right), 1e-9);
  }
}

TEST(SweepSolver, AddsNoEnergyWhenItIsCutShortOrStartsFromABadGuess) {
  const Mobility mobility = with_masses(std::vector(100, 1.0));
  std::vector<Row> rows = column(100);
  for (Row& row : rows) row.push = 1000;
  SweepSolver(mobility).relax(rows, all_of(mobility), {.sweeps = 2, .serious = HUGE_VAL});
  ode::Vector changes(300);
  give_pushes(rows, mobility, Points(changes));
  double energy = 0;
  for (std::size_t i = 0; i < 100; ++i) energy += std::pow(Points(changes)[i].y - 1, 2) / 2;
  EXPECT_LE(energy, 50);
}

TEST(CrushTest, TellsAViceFromAWedgeThatSqueezesABallOut) {
  const Mobility mobility = with_masses({3});
  // One jaw closes at 1, and the ball has to leave at 1 / sin(angle).
  for (const auto& [angle, wedged] : {std::pair(0.0, true), {0.005, true}, {0.02, false}, {1.0, false}}) {
    std::vector<Row> rows{{.normal = up, .rate = -1}, {.normal = {std::sin(angle), -std::cos(angle), 0}}};
    ExactSolver(mobility).solve(rows);
    EXPECT_EQ(are_crushed(rows, mobility), wedged) << angle;
  }
}

TEST(CrushTest, IsNotMisledByAHugeLoadOrByRounding) {
  const Mobility mobility = with_masses({1, 1, 1e8});
  std::vector<Row> rows = column(3);
  ExactSolver(mobility).solve(rows);
  EXPECT_FALSE(are_crushed(rows, mobility));
  rows = {{.normal = up, .rate = -1e-16}, {.normal = -up}};
  ExactSolver(mobility).solve(rows);
  EXPECT_FALSE(are_crushed(rows, mobility));
}

}  // namespace
}  // namespace phasebox::physics
