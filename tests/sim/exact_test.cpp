#include "sim/exact.hpp"

#include <gmock/gmock.h>

#include "support/runs.hpp"

namespace phasebox::sim {
namespace {

TEST(ExactSolution, OfARowSeesTheIndex) {
  const auto model = testing_support::model_of(R"toml(parameters.k = 10
variable = [{name = "u", count = 3, value = "i", rate = "k*i", exact_value = "i + k*i*t"},
            {name = "q", rate = "1", exact_value = "t"},
            {name = "w", count = 2, acceleration = "2*i", exact_value = "i*t^2", exact_velocity = "2*i*t"},
            {name = "still", count = 2, value = 5, rate = "0", exact_value = "5"}])toml");
  const ode::Vector u = exact_state(*model, 3).value();
  EXPECT_THAT(std::vector(u.begin(), u.end()), testing::ElementsAre(0, 9, 0, 6, 0, 31, 62, 3, 5, 5));
}

}  // namespace
}  // namespace phasebox::sim
