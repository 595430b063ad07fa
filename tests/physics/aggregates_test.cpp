// Sums that are kept up to date while unknowns take turns, against plain loops that add them up afresh.

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "support/runs.hpp"

namespace phasebox::physics {
namespace {

using testing::DoubleNear;
using testing::Pointwise;
using testing_support::Ran;

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

TEST(Aggregates, EachElementsTurnSeesTheSumsAsTheTurnsBeforeLeftThem) {
  const Ran run(R"toml(
simulation = { dt = 0.25, methods = ["symplectic-euler"] }
formulas = { product = "mean(u[i] u[i+1], u)", scaled = "mean(w u[i], u)", spread = "mean((u[i] - mean(u[i], u))^2, u)" }
variable = [{ name = "w", value = 1, rate = "product" },
            { name = "u", count = 37, ends = "periodic", value = "sin(i)", rate = "product - scaled + spread - u[i-1]" }])toml",
                1);
  double w = 1;
  std::vector<double> u(37);
  for (std::size_t i = 0; i < 37; ++i) u[i] = std::sin(static_cast<double>(i));
  const auto mean = [](const auto& term) {
    double sum = 0;
    for (std::size_t i = 0; i < 37; ++i) sum += term(i);
    return sum / 37;
  };
  const auto product = [&] { return mean([&](std::size_t i) { return u[i] * u[(i + 1) % 37]; }); };
  for (int step = 0; step < 4; ++step) {
    w += product() / 4;
    for (std::size_t k = 0; k < 37; ++k) {
      const double spread = mean([&](std::size_t i) { return std::pow(u[i] - mean_of(u), 2); });
      u[k] += (product() - w * mean_of(u) + spread - u[(k + 36) % 37]) / 4;
    }
  }
  u.insert(u.begin(), w);
  EXPECT_THAT(run.state().variables, Pointwise(DoubleNear(1e-13), u));
}

TEST(Aggregates, AHugeTermLeavesNoRoundingBehind) {
  // The first turn takes the first element to 0, and the second sees a sum of 2.
  const Ran run(R"toml(
simulation = { dt = 1, methods = ["symplectic-euler"] }
variable = [{ name = "u", count = 3, value = [1e30, 1, 1], rate = "i == 0 ? -u[i] : sum(u[i], u)" }])toml",
                1);
  EXPECT_THAT(run.state().variables, testing::ElementsAre(0, 3, 5));
}

TEST(Aggregates, EachTracersTurnSeesTheSumsAsTheTurnsBeforeLeftThem) {
  const Ran run(R"toml(
simulation = { dt = 0.25, methods = ["symplectic-euler"] }
particle = [{ position = [1, 2] }, { position = [9, 9], fixed = true }, { name = "b", position = [3, -1] }, { position = [-2, 5] }]
flow.velocity = ["mean(y) - x", "mean(x - b.x) - y"])toml",
                1);
  std::vector<double> x{1, 3, -2};
  std::vector<double> y{2, -1, 5};
  for (int step = 0; step < 4; ++step) {
    for (std::size_t i = 0; i < 3; ++i) {
      x[i] += (mean_of(y) - x[i]) / 4;
      y[i] += (mean_of(x) - x[1] - y[i]) / 4;
    }
  }
  EXPECT_EQ(run.x(1), Vec3(9, 9, 0));
  for (std::size_t i = 0; i < 3; ++i)
    EXPECT_LT(glm::distance(run.x(i == 0 ? 0 : i + 1), Vec3(x[i], y[i], 0)), 1e-14) << i;
}

}  // namespace
}  // namespace phasebox::physics
