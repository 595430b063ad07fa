// The default tolerance suits quantities of any size.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using testing_support::Ran;

TEST(Sizes, ASwingOfAnySizeKeepsItsDigits) {
  for (const double size : {1e-30, 1e-9, 1.0, 1e12}) {
    for (const char* method : {"dopri5", "bs3", "radau5"}) {
      Ran run(fmt::format("variable = [{{name = 'q', value = {:e}, acceleration = '-q/1e-6'}}]", size), 0.02,
              method);
      EXPECT_NEAR(run.state().variables[0] / size, std::cos(20), 3e-4) << method << size;
      EXPECT_THAT(run.lane.warnings(), testing::IsEmpty()) << method << size;
    }
  }
}

TEST(Sizes, WhatStartsAtZeroIsSizedByWhatFeedsIt) {
  for (const char* method : {"dopri5", "bs3", "radau5"}) {
    const Ran charging(
        "variable = [{name = 'V', value = 5, rate = '0'}, {name = 'q', rate = '(V - q/1e-9)/1e3'}]", 2e-6,
        method);
    EXPECT_NEAR(charging.state().variables[1] / 5e-9, 1 - std::exp(-2), 1e-4) << method;
    const Ran dosed("variable = [{name = 'c', rate = '(t > 8 && t < 9)*1e-12 - c'}]", 11, method);
    EXPECT_NEAR(dosed.state().variables[0] / 1e-12, std::exp(-2) - std::exp(-3), 1e-5) << method;
    const Ran kicked(
        "variable = [{name = 'c', rate = '-c'}]\ncaution = [{expr = 't >= 50', do = ['c = 1e-12']}]", 53,
        method);
    EXPECT_NEAR(kicked.state().variables[0] / 1e-12, std::exp(-3), 1e-5) << method;
  }
}

TEST(Sizes, APopulationComesBackFromAnyDepth) {
  for (const char* method : {"dopri5", "radau5"}) {
    // log u = 50 (cos t - 1), which dips to 4e-44.
    const Ran run("variable = [{name = 'u', value = 1, rate = '-50*sin(t)*u'}]", 6, method);
    EXPECT_NEAR(std::log(run.state().variables[0]), 50 * (std::cos(6) - 1), 1e-3) << method;
  }
}

TEST(Sizes, CostLittleOnSmoothProblems) {
  for (const auto& [scene, until] :
       {std::pair("variable = [{name = 'a', value = 1, rate = '-a'}, {name = 'b', rate = 'a - b/2'}, {name = "
                  "'c', rate = 'b/2'}]",
                  20),
        {"variable = [{name = 'x', rate = '10*(y - x)'}, {name = 'y', value = 1, rate = 'x*(28 - z) - y'}, "
         "{name = 'z', rate = 'x*y - 8*z/3'}]",
         15},
        {"variable = [{name = 'x', value = 2, acceleration = '(1 - x^2)*x.v - x'}]", 20},
        {"variable = [{name = 'q', acceleration = '-sin(q) - q.v/2 + 1.2*cos(2*t/3)'}]", 50},
        {"variable = [{name = 'x', value = 10, rate = 'x*(1.1 - 0.4*y)'}, {name = 'y', value = 10, rate = "
         "'y*(0.1*x - 0.4)'}]",
         50},
        {"variable = [{name = 'S', value = 0.99, rate = '-0.5*S*I'}, {name = 'I', value = 0.01, rate = "
         "'0.5*S*I - 0.1*I'}, {name = 'R', rate = '0.1*I'}]",
         60},
        {"world.attraction = 1\nparticle = [{fixed = true}, {position = [0.5, 0], velocity = [0, 1.7]}]", 20},
        {"particle = [{position = [1, 0], velocity = [0, 0.8]}]\nforce = [{value = ['-x/hypot(x, y)^3', "
         "'-y/hypot(x, y)^3']}]",
         20}}) {
    for (const char* method : {"dopri5", "bs3", "radau5"}) {
      const Ran sized(scene, until, method);
      const Ran plain("simulation.absolute_tolerance = 1e-6\n" + std::string(scene), until, method);
      EXPECT_LE(4 * sized.state().counts.evaluations, 5 * plain.state().counts.evaluations)
          << scene << method;
    }
  }
}

TEST(Sizes, ALevelThatAnEventAsksAboutIsResolvedHoweverFine) {
  for (const auto& [variable, level] :
       {std::pair("value = 1, rate = '-q'", "q < 1e-9"), {"value = -1000, rate = '-q'", "abs(q) < 1e-6"}}) {
    for (const char* method : {"dopri5", "bs3", "radau5"}) {
      const Ran run(fmt::format("variable = [{{name = 'q', {}}}]\ncaution = [{{expr = '{}', do = ['stop']}}]",
                                variable, level),
                    60, method);
      EXPECT_NEAR(run.state().t, std::log(1e9), 0.01) << level << method;
    }
  }
}

TEST(Sizes, ABriefPulseLeavesASmallSize) {
  for (const char* method : {"dopri5", "bs3", "radau5"}) {
    const Ran run("variable = [{name = 'q', rate = '(t >= 1 && t < 1.000001) - q'}]", 9, method);
    EXPECT_NEAR(run.state().variables[0], 1e-6 * std::exp(-8), 1e-11) << method;
  }
}

}  // namespace
}  // namespace phasebox::step
