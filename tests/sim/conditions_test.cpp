// Cautions as people type them: with counters, flags and staircases.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "support/runs.hpp"

namespace phasebox::sim {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

constexpr double pi = std::numbers::pi;

/// When a caution fires, beside q = cos t, u = t, and a counter n that it raises from 0.
void expect_firings(const std::string& caution, const std::vector<double>& expected) {
  for (const char* method : {"rk4", "dopri5"}) {
    const testing_support::Ran run(fmt::format("simulation.dt = 0.03\n"
                                               "variable = [{{name = 'q', value = 1, acceleration = '-q'}}, "
                                               "{{name = 'u', rate = '1'}}, {{name = 'n'}}]\n"
                                               "[[caution]]\ndo = ['n = n + 1']\n{}\n",
                                               caution),
                                   9.5, method);
    std::vector<double> times;
    times.reserve(run.events.size());
    for (const Event& event : run.events) times.push_back(event.t);
    EXPECT_THAT(times, Pointwise(DoubleNear(4e-4), expected)) << caution << ' ' << method;
  }
}

TEST(Conditions, ACounterArmsAndDisarmsACaution) {
  expect_firings("expr = 'n == 0 && q < 0'", {pi / 2});
  expect_firings("expr = 'n == 1 && q < 0'", {});
  expect_firings("expr = 'n != 9 && q < 0'\ndirection = 'rising'", {pi / 2, 5 * pi / 2});
  expect_firings("expr = 'n <= 0 && q < 0'", {pi / 2});
  expect_firings("expr = 'n == 9 || q < 0'", {pi / 2, 3 * pi / 2, 5 * pi / 2});
  expect_firings("expr = 'q < 0 && (n == 0 || n == 1)'", {pi / 2, 3 * pi / 2});
}

TEST(Conditions, APeriodIsNeverMissed) {
  expect_firings("expr = 'mod(t, 3) == 0'", {3, 6, 9});
  expect_firings("expr = 'mod(u, 2.5)'\ndirection = 'rising'", {2.5, 5, 7.5});
  expect_firings("expr = 'floor(u/4) > n'", {4, 8});
  expect_firings("expr = 'floor(u) >= 3'", {3});
  expect_firings("expr = 'round(u) < 2'", {1.5});
}

}  // namespace
}  // namespace phasebox::sim
