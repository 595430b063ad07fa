#include "analysis/landmarks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/sweep.hpp"

namespace phasebox::analysis {
namespace {

std::vector<Landmark> landmarks_of(const std::function<double(double)>& curve, double from, double to,
                                   int count = 50) {
  const std::vector<double> x = spaced_values(from, to, count, false);
  std::vector<double> y(x.size());
  std::ranges::transform(x, y.begin(), curve);
  std::vector<Landmark> found;
  for (const Bracket& bracket : brackets_of(x, y)) {
    if (const auto landmark = locate(bracket, curve)) found.push_back(*landmark);
  }
  std::ranges::sort(found, {}, &Landmark::x);
  return found;
}

TEST(Landmarks, FindsTheZerosAndExtremesOfADampedWaveInAnyUnits) {
  for (const double unit : {1.0, 1e-9, -1e12}) {
    const auto found =
        landmarks_of([&](double x) { return std::abs(unit) * std::exp(-x / unit) * std::sin(x / unit); },
                     0.1 * unit, 5 * unit);
    ASSERT_EQ(found.size(), 3U);
    EXPECT_NEAR(found[1].x / unit, std::numbers::pi, 1e-10);
    const Landmark peak = unit > 0 ? found[0] : found[2];
    EXPECT_EQ(peak.kind, Landmark::Kind::maximum);
    EXPECT_NEAR(peak.x / unit, std::numbers::pi / 4, 1e-5);
  }
}

TEST(Landmarks, FindsThoseThatLieOnAPointOrMidwayOrAreSharp) {
  EXPECT_EQ(landmarks_of([](double x) { return x; }, -1, 1, 5).at(0).x, 0);
  EXPECT_NEAR(landmarks_of([](double x) { return 2 - x * x; }, -1, 1, 4).at(0).y, 2, 1e-9);
  EXPECT_NEAR(landmarks_of([](double x) { return 1 / std::hypot(x - 0.3, 1e-3); }, 0, 1).at(0).y, 1000, 1e-3);
  EXPECT_NEAR(landmarks_of([](double x) { return 1 + std::abs(x - 0.3); }, 0, 1).at(0).x, 0.3, 1e-5);
  EXPECT_NEAR(landmarks_of([](double x) { return std::expm1(300 * (x - 0.3)); }, 0, 1).at(0).x, 0.3, 1e-9);
}

TEST(Landmarks, TakesNoPoleJumpGapOrNoiseForOne) {
  EXPECT_TRUE(landmarks_of([](double x) { return std::tan(x); }, 0.5, 2.5).empty());
  EXPECT_TRUE(landmarks_of([](double x) { return x < 0.3 ? x + 1 : x - 2; }, 0, 1).empty());
  EXPECT_TRUE(landmarks_of([](double x) { return std::abs(x) < 0.1 ? NAN : x; }, -1, 1).empty());
  EXPECT_TRUE(landmarks_of([](double x) { return (x + 0.1) - x; }, 0, 9).empty());
  EXPECT_TRUE(landmarks_of([](double x) { return std::sin(1e6 * x * x); }, 0, 1, 200).empty());
}

}  // namespace
}  // namespace phasebox::analysis
