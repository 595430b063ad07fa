#include "ode/newton_matrix.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "base/parallel.hpp"
#include "ode/linear/dissection.hpp"
#include "ode/linear/envelope.hpp"

namespace phasebox::ode {
namespace {

using Edges = std::vector<Place>;

Edges mesh(std::uint32_t across, std::uint32_t down) {
  Edges edges;
  for (std::uint32_t i = 0; i < across * down; ++i) {
    const bool right = (i + 1) % across != 0;
    if (right) edges.push_back({i, i + 1});
    if (i + across >= across * down) continue;
    edges.push_back({i, i + across});
    if (right) edges.insert(edges.end(), {{i, i + across + 1}, {i + 1, i + across}});
  }
  return edges;
}

/// A linear system with random blocks on a graph: unsymmetric, and for a large γ indefinite.
class RandomSystem final : public System {
 public:
  RandomSystem(std::uint32_t nodes, const Edges& edges, bool second)
      : RandomSystem(second ? Layout{.second_order = {nodes}} : Layout{.first_order = {nodes}}, edges) {}

  RandomSystem(const Layout& unknowns, const Edges& edges) : layout_(unknowns) {
    for (std::uint32_t i = 0; i < layout_.nodes(); ++i)
      j.weights.push_back(i % 11 == 5 ? 0 : std::exp(6 * next()));
    for (const auto& [from, to] : edges) {
      for (const Place place : {Place{from, to}, Place{to, from}, Place{from, from}}) {
        if (j.weights[place.row] == 0 || j.weights[place.column] == 0) continue;
        const Node row = layout_.node(place.row);
        const Node column = layout_.node(place.column);
        const auto fill = [&](Block& block) {
          for (std::size_t k = 0; k < 9; ++k)
            block[k] = k / 3 < row.width && k % 3 < column.width ? next() : 0;
        };
        Jacobian::Entry entry{place.row, place.column, {}, {}};
        fill(entry.by_x);
        if (column.second_order()) fill(entry.by_v);
        j.entries.push_back(entry);
      }
    }
  }

  Layout layout() const override { return layout_; }
  bool depends_on_velocity() const override { return true; }
  void jacobian(ConstSpan /*u*/, double /*t*/, Jacobian& out) override { out = j; }
  void acceleration(ConstSpan /*x*/, ConstSpan /*v*/, double /*t*/, Span /*a*/) override { FAIL(); }

  void derivative(const ConstSpan& u, double /*t*/, const Span& du) override {
    std::ranges::fill(du, 0);
    for (std::size_t i = 0; i < layout_.nodes(); ++i) {
      const Node node = layout_.node(i);
      if (!node.second_order() || j.weights[i] == 0) continue;
      for (std::size_t axis = 0; axis < node.width; ++axis) du[node.index(axis)] = u[node.highest(axis)];
    }
    for (const Jacobian::Entry& entry : j.corner(layout_, 0, layout_.nodes())) {
      const Node row = layout_.node(entry.row);
      const Node column = layout_.node(entry.column);
      for (std::size_t k = 0; k < 9; ++k) {
        du[row.highest(k / 3)] +=
            entry.by_x[k] * u[column.index(k % 3)] + entry.by_v[k] * u[column.highest(k % 3)];
      }
    }
  }

  Vector random_vector() {
    Vector vector(dimension());
    for (double& value : vector) value = next();
    return vector;
  }

  Jacobian j;

 private:
  double next() { return static_cast<double>(random_()) / std::mt19937::max() - 0.5; }

  Layout layout_;
  std::mt19937 random_{7};
};

/// Picks a solution, works out its right side by multiplying, and says how far the solver lands from it.
double solution_error(NewtonMatrix& matrix, RandomSystem& system, const std::vector<double>& gamma,
                      std::size_t stages) {
  std::vector<Vector> y(stages);
  for (Vector& stage : y) stage = system.random_vector();
  std::vector<Vector> b = y;
  Vector product(system.dimension());
  for (std::size_t j = 0; j < stages; ++j) {
    matrix.linearize_stage(system, y[j], 0, j);
    system.derivative(y[j], 0, product);
    for (std::size_t i = 0; i < stages; ++i) b[i] = b[i] - gamma[i * stages + j] * product;
  }
  if (!matrix.factor(gamma, stages) || !matrix.solve(b)) return HUGE_VAL;
  double error = 0;
  for (std::size_t i = 0; i < stages; ++i) error += max_norm(b[i] = b[i] - y[i]);
  return error;
}

TEST(NewtonMatrix, SolvesOnEveryShapeOfGraph) {
  Edges star;
  Edges complete;
  Edges scattered;
  for (std::uint32_t i = 1; i < 40; ++i) {
    star.push_back({0, i});
    for (std::uint32_t k = 0; k < i; ++k) complete.push_back({k, i});
    scattered.insert(scattered.end(), {{i * 37 % 150, i * i % 150}, {i, i * 7 % 150}});
  }
  Edges wheel;
  for (std::uint32_t i = 1; i < 200; ++i) wheel.insert(wheel.end(), {{0, i}, {i, i % 199 + 1}});
  const std::vector<std::pair<std::uint32_t, Edges>> graphs{
      {2, mesh(2, 1)}, {12, mesh(4, 3)},       {200, mesh(200, 1)}, {13 * 17, mesh(13, 17)},
      {40, star},      {40, complete},         {150, scattered},    {30, {}},
      {200, wheel},    {50 * 50, mesh(50, 50)}};
  NewtonMatrix matrix;  // One for all, so that it must notice each change of pattern.
  for (const auto& [nodes, edges] : graphs) {
    const std::size_t half = nodes / 2;
    const std::size_t quarter = nodes / 4;
    for (const Layout& layout : {Layout{.second_order = {nodes}}, Layout{.first_order = {nodes}},
                                 Layout{.first_order = {0, nodes}}, Layout{{0, half}, {0, nodes - half}},
                                 Layout{{quarter, half - quarter}, {quarter, nodes - half - quarter}}}) {
      RandomSystem system(layout, edges);
      EXPECT_LT(solution_error(matrix, system, {0.05}, 1), 1e-12) << nodes;
      EXPECT_LT(solution_error(matrix, system, {3}, 1), 1e-7) << nodes;
      EXPECT_LT(solution_error(matrix, system, {0.1, -0.02, 0.2, 0.1}, 2), 1e-11) << nodes;
    }
  }
}

TEST(NewtonMatrix, ExchangesRowsWhenAPivotIsZeroOrTiny) {
  for (const double pivot : {0.0, 1e-15}) {
    RandomSystem system(50, {}, false);
    system.j.weights.assign(50, 1);
    for (std::uint32_t i = 0; i < 50; ++i)
      system.j.entries.push_back({i, i, {1 - pivot, 0.7, 0.3, 0.9, 1, 0.4, 0.2, 0.6, 0.1}, {}});
    NewtonMatrix matrix;
    EXPECT_LT(solution_error(matrix, system, {1}, 1), 1e-12) << pivot;
  }
}

TEST(NewtonMatrix, ExchangesRowsOfABandWhenAPivotIsZeroOrTiny) {
  for (const double pivot : {0.0, 1e-15}) {
    RandomSystem system(Layout{.first_order = {0, 50}}, {});
    system.j.weights.assign(50, 1);
    system.j.slopes.assign(50, 1 - pivot);
    system.j.diagonals = {{0, 0, 50, 1, false, 0}, {0, 1, 49, 1, false, 0}, {1, 0, 49, 1, false, 0}};
    NewtonMatrix matrix;
    EXPECT_LT(solution_error(matrix, system, {1}, 1), 1e-12) << pivot;
  }
}

TEST(NewtonMatrix, SolvesWithDiagonalsAndProducts) {
  for (const std::uint32_t points : {0U, 3U}) {
    for (const std::uint32_t n : {4U, 150U}) {
      const Layout layout{{points, n}, {0, n}};
      RandomSystem system(layout, {});
      Jacobian& j = system.j;
      j.weights.assign(layout.nodes(), 2);
      const Vector slopes = system.random_vector();
      j.slopes.assign(slopes.begin(), slopes.end());
      const std::uint32_t x = points;
      const std::uint32_t y = points + n;
      j.diagonals = {{x, x + 1, n - 1, 1, false, 0}, {x + 1, x, n - 1, 1, true, 1},
                     {x, y, n, 1, false, 2},         {y, x, n, 1, true, 3},
                     {y, x + 2, n, 0, false, 4},     {y, y + 2, n - 2, 1, false, 5}};
      for (int k = 0; k < 2; ++k) {
        j.products.push_back({system.random_vector(), system.random_vector()});
        std::ranges::fill(split(j.products.back().effect, layout).x, 0);
      }
      NewtonMatrix matrix;
      EXPECT_LT(solution_error(matrix, system, {0.3}, 1), 1e-12) << points << ' ' << n;
      EXPECT_LT(solution_error(matrix, system, {0.1, -0.02, 0.2, 0.1}, 2), 1e-12) << points << ' ' << n;
    }
  }
}

TEST(Envelope, IsNarrowForRingsCoupledRowsAndHubsButNotForAPlane) {
  constexpr std::uint32_t n = 5000;
  Edges edges;
  for (std::uint32_t i = 0; i < n; ++i)
    edges.insert(edges.end(), {{i, (i + 1) % n}, {n + i, n + (i + 2) % n}, {i, n + i}, {i, 7}});
  EXPECT_TRUE(Envelope::is_narrow(pattern_of(2 * n, edges)));
  EXPECT_FALSE(Envelope::is_narrow(pattern_of(70 * 70, mesh(70, 70))));
}

TEST(NewtonMatrix, ReportsASingularMatrixAndUnstableAxes) {
  for (const std::uint32_t nodes : {2U, 50U}) {
    RandomSystem system(nodes, {}, false);
    system.j.entries.push_back({1, 1, {-1, 0, 0, 0, 2, 0, 0, 0, 0}, {}});
    NewtonMatrix matrix;
    matrix.linearize(system, system.random_vector(), 0);
    EXPECT_FALSE(matrix.factor(0.5));
    ASSERT_TRUE(matrix.factor(0.4));
    EXPECT_EQ(matrix.unstable_axes(), Axes("000"));
    ASSERT_TRUE(matrix.factor(0.6));
    EXPECT_EQ(matrix.unstable_axes(), Axes("010"));
  }
}

TEST(NewtonMatrix, ReportsAMatrixOfZerosAsSingular) {
  RandomSystem system(Layout{.first_order = {0, 50}}, {});
  system.j.weights.assign(50, 1);
  system.j.slopes.assign(50, 1);
  system.j.diagonals = {{0, 0, 50, 1, false, 0}};
  NewtonMatrix matrix;
  matrix.linearize(system, system.random_vector(), 0);
  EXPECT_FALSE(matrix.factor(1));
}

TEST(NewtonMatrix, GivesTheSameBitsOnOneThreadAsOnMany) {
  RandomSystem system(40 * 40, mesh(40, 40), true);
  const Vector b = system.random_vector();
  const auto solve = [&] {
    NewtonMatrix matrix;
    Vector y = b;
    matrix.linearize(system, b, 0);
    EXPECT_TRUE(matrix.factor(0.3) && matrix.solve(y));
    return y;
  };
  const Vector on_many = solve();
  const base::ThreadLimit limit(1);
  EXPECT_TRUE(solve() == on_many);
}

TEST(Dissection, CutsAMeshStraightAcrossHoweverItIsNumbered) {
  for (const std::uint32_t stride : {1U, 977U}) {
    Edges edges = mesh(50, 50);
    for (auto& [from, to] : edges)
      from = (from * stride + stride / 2) % 2500, to = (to * stride + stride / 2) % 2500;
    Dissection dissection = dissect(pattern_of(2500, edges));
    const Dissection::Part& first_cut = dissection.parts[dissection.parts.back().children.at(0)];
    EXPECT_EQ(first_cut.end - first_cut.begin, 50U);

    std::vector<std::uint32_t> all(2500);
    std::iota(all.begin(), all.end(), 0U);
    std::ranges::sort(dissection.order);
    EXPECT_EQ(dissection.order, all);
  }
}

}  // namespace
}  // namespace phasebox::ode
