#include "integrators/multistep.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "integrators/measure.hpp"
#include "support/plane_system.hpp"

namespace phasebox::integrators {
namespace {

using testing::HasSubstr;

Multistep started(std::vector<double> alpha, std::vector<double> beta, const char* starter = "rk4") {
  return {std::move(alpha), std::move(beta), *find_builtin(starter)};
}

const Multistep adams4 = started({0, 0, 0, -24, 24}, {-9, 37, -59, 55, 0});
const Multistep too_good{{-5, 4, 1}, {2, 4, 0}};

/// Σ ∇ʲ u / j = h f, for j up to k.
Multistep backward_differences(std::size_t k) {
  Multistep method{std::vector<double>(k + 1), std::vector<double>(k + 1)};
  method.beta.back() = 1;
  for (std::size_t j = 1; j <= k; ++j) {
    double term = 1 / static_cast<double>(j);
    for (std::size_t i = 0; i <= j; ++i) {
      method.alpha[k - i] += term;
      term *= -static_cast<double>(j - i) / static_cast<double>(i + 1);
    }
  }
  return method;
}

TEST(Multistep, GivesWhatTheBuiltInMethodsGive) {
  const auto system = test::PlaneSystem::motion(
      [](test::Point x, test::Point v, double t) { return -x * std::abs(x) - 0.3 * v + t; }, true);
  const auto end = [&](const Method& method) {
    return test::Stepper(method.make({}), system, test::state({1, 0.2}, {-0.4, 0.9})).run(0.125, 16).u;
  };
  for (const auto& [id, coefficients] : {std::pair("euler", started({-1, 1}, {1, 0})),
                                         {"trapezoid", started({-2, 2}, {1, 1})},
                                         {"adams-bashforth2", started({0, -1, 1}, {-0.5, 1.5, 0}, "heun")},
                                         {"bdf2", started({1, -4, 3}, {0, 0, 2}, "trapezoid")}}) {
    const Method method = multistep_method("mine", coefficients);
    EXPECT_LT(ode::scaled_error(end(method), end(*find_builtin(id)), 1), 1e-11) << id;
    EXPECT_EQ(method.order, find_builtin(id)->order);
    EXPECT_EQ(method.implicit, find_builtin(id)->implicit);
  }
}

TEST(Multistep, BackwardDifferencesHaveTheirOrderAndConvergeUpToSixSteps) {
  for (std::size_t k = 1; k <= 12; ++k) {
    EXPECT_EQ(backward_differences(k).order(), static_cast<int>(k));
    EXPECT_EQ(backward_differences(k).offending_root().has_value(), k > 6) << k;
  }
}

TEST(Multistep, RunsAtTheOrderThatItsCoefficientsAndItsStarterAllow) {
  const auto measured = [](const Multistep& method) {
    return measure_order(multistep_method("mine", method), Forces::of_velocity_too);
  };
  EXPECT_EQ(measured(adams4), 4);
  EXPECT_EQ(measured(started(backward_differences(5).alpha, backward_differences(5).beta)), 5);
  const Multistep rough = started(adams4.alpha, adams4.beta, "euler");
  EXPECT_EQ(measured(rough), 2);
  EXPECT_THAT(rough.findings(), HasSubstr("holds it to order 2"));
}

TEST(Multistep, JudgesTheRootCondition) {
  EXPECT_EQ(too_good.order(), 3);
  EXPECT_NEAR(too_good.offending_root().value().real(), -5, 1e-13);
  EXPECT_THAT(too_good.findings(), HasSubstr("are −5, 1. It breaks the root condition: z = −5"));
  // (z - 1)(z + 1)², (z - 1)³, and (z - 1)(z - 1/2)².
  EXPECT_THAT(started({-1, -1, 1, 1}, {0, 2, 2, 0}).findings(), HasSubstr("z = −1 is repeated"));
  EXPECT_TRUE(started({-1, 3, -3, 1}, {0, 0, 0, 0}).offending_root());
  EXPECT_FALSE(started({-0.25, 1.25, -2, 1}, {0, 0, 0.25, 0}).offending_root());
  const Multistep milne = started({-3, 0, 3}, {1, 4, 1});
  EXPECT_EQ(milne.order(), 4);
  EXPECT_THAT(milne.findings(), HasSubstr("more than one root on the unit circle"));
  EXPECT_EQ(started({-1, 1}, {2, 0}).order(), 0);
}

TEST(Multistep, RootsFollowTheStep) {
  EXPECT_NEAR(std::abs(adams4.roots(-0.3).front() + 1.0), 0, 1e-13);
  EXPECT_TRUE(std::isinf(backward_differences(1).roots(1).front().real()));
}

TEST(Multistep, RefusesAStarterThatCannotStartIt) {
  for (const char* starter : {"bdf2", "dopri5", "verlet"})
    EXPECT_THROW(multistep_method("mine", started(adams4.alpha, adams4.beta, starter)),
                 std::invalid_argument);
}

}  // namespace
}  // namespace phasebox::integrators
