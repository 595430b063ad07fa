#include <fmt/format.h>
#include <gtest/gtest.h>

#include "analysis/spectrum.hpp"
#include "support/runs.hpp"

namespace phasebox::analysis {
namespace {

Complex stiffest_of(const std::string& text) {
  const auto model = testing_support::model_of(text);
  const physics::Support support;
  physics::Dynamics dynamics(*model, {}, support);
  return spectrum_of(dynamics, model->start(), 0).stiffest();
}

// In each, the stiffest mode is the one in which all move alike.
TEST(Linearization, KeepsWhatASumAddsAtAnySize) {
  for (const int count : {3, 30, 5000}) {
    const auto row = [count](const char* equation, const char* more = "") {
      return fmt::format("variable = [{{name = 'u', count = {}, {}}}, {}]", count, equation, more);
    };
    EXPECT_NEAR(stiffest_of(row("rate = '-u[i] - 6*mean(u[i], u)'")).real(), -7, 1e-9);
    EXPECT_NEAR(stiffest_of(row("rate = '-6*mean(u[i], u)'")).real(), -6, 1e-9);
    EXPECT_NEAR(stiffest_of(row("acceleration = '-u[i] - 8*mean(u[i], u)'")).imag(), 3, 1e-9);
    // λ² + 5λ + 4 = 0
    EXPECT_NEAR(stiffest_of(row("acceleration = '-5*mean(u[i].v, u) - 4*q'",
                                "{name = 'q', rate = 'mean(u[i].v, u)'}"))
                    .real(),
                -4, 1e-6);
    EXPECT_NEAR(stiffest_of(fmt::format("cloud = [{{count = {}, min = [0, 0], max = [50, 50], mass = 4}}]\n"
                                        "force = [{{value = ['-4*x - 32*mean(x)', 0]}}]",
                                        count))
                    .imag(),
                3, 1e-9);
  }
}

}  // namespace
}  // namespace phasebox::analysis
