// Forces that a step could pass over without feeling them: short ones, and ones that jump.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>
#include <regex>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using std::numbers::pi;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing_support::Ran;

/// The first of two equal masses runs into the second, and so should hand over all its speed.
std::string head_on(double apart, const std::string& more) {
  return fmt::format(
      "particle = [{{name = 'a', velocity = [1, 0]}}, {{name = 'b', position = [{}, 0]}}]\n{}\n", apart,
      more);
}

std::vector<std::string> doubts_of(Ran& run) { return sentences_of(run.lane.warnings()); }

TEST(Leaps, AnAdaptiveStepNeverPassesThroughACutoff) {
  for (const char* pair : {"pair = [{potential = '10*(1 - r)^2', cutoff = 1}]",
                           "pair = [{potential = '4*(r^-12 - r^-6)', cutoff = 2.5}]"}) {
    for (const char* method : {"dopri5", "bs3", "radau5", "step-doubling"}) {
      for (const double apart : {20.0, 1e4}) {
        Ran run(head_on(apart, pair), 2 * apart, method);
        // Step doubling is Euler's method, whose many short steps each add a little energy.
        const bool first_order = run.lane.method().order == 1;
        EXPECT_NEAR(run.v(1).x, 1, first_order ? 0.05 : 0.02) << pair << method << apart;
        EXPECT_LT(run.trials(), first_order ? 4000U : 2000U) << pair << method << apart;
      }
    }
  }
}

constexpr std::array adaptive{"dopri5", "bs3", "radau5"};

TEST(Leaps, AnAdaptiveStepFeelsAPulseOfAnyShapeAtAnyTime) {
  const std::pair<const char*, double> pulses[] = {
      {"exp(-z^2)", std::sqrt(pi)},
      {"exp(-z*z)", std::sqrt(pi)},
      {"1/cosh(z)^2", 2},
      {"max(0, 1 - abs(z))", 1},
      {"tanh(z + 3) - tanh(z - 3)", 12},
      {"1/(1 + exp(-z - 3))/(1 + exp(z - 3))", 6 / (1 - std::exp(-6))},
      {"1/(1 + z^4)", pi / std::sqrt(2)}};
  for (const auto& [shape, area] : pulses) {
    for (const auto& [when, width] : {std::pair(5.0, 0.1), {777.7, 0.003}, {3e-7, 1e-10}, {4e8, 1e3}}) {
      for (const char* background : {"0", "cos(t/T)/T"}) {
        for (const char* method : adaptive) {
          std::string rate = shape;
          for (std::size_t at = 0; (at = rate.find('z')) != std::string::npos;)
            rate.replace(at, 1, "((t - T)/W)");
          const Ran run(
              fmt::format(
                  "parameters = {{T = {:e}, W = {:e}}}\nvariable = [{{name = 'u', rate = '({})/W + {}'}}]",
                  when, width, rate, background),
              3 * when, method);
          EXPECT_NEAR(run.state().variables[0], area + (background[0] == '0' ? 0 : std::sin(3)), 2e-3 * area)
              << shape << " at " << when << ' ' << background << ' ' << method;
        }
      }
    }
  }
}

TEST(Leaps, ABarrierTurnsAParticleBackInASceneOfAnySize) {
  for (const double size : {1e-10, 1.0, 1e10}) {
    for (const char* method : adaptive) {
      Ran run(
          fmt::format("parameters.L = {:e}\nparticle = [{{position = ['-20*L', 0], velocity = ['L', 0]}}]\n"
                      "force = [{{value = ['100*x*exp(-(x/L)^2/0.1)', 0]}}]",
                      size),
          40, method);
      EXPECT_NEAR(run.v().x / size, -1, 1e-3) << method << size;
    }
  }
}

TEST(Leaps, AtomsThatMeetHeadOnReboundFromAnyDistance) {
  for (const char* law : {"pair = [{potential = '4*(r^-12 - r^-6)'}]", "world.attraction = -1e-3",
                          "spring = [{from = 'a', to = 'b', potential = '9*exp(-r^2)'}]"}) {
    for (const double apart : {100.0, 1e7}) {
      for (const char* method : adaptive) {
        Ran run(head_on(apart, law), 2 * apart, method);
        EXPECT_NEAR(run.v(1).x, 1, 0.01) << law << method << apart;
      }
    }
  }
}

TEST(Leaps, NoStageFeelsAJumpThatItsStepDoesNotReach) {
  // It meets x = 0 at t = 0.013, and is thrown back in 2/100.
  for (const char* method : {"rk4", "midpoint", "heun", "verlet", "boris", "yoshida4", "gauss4", "dopri5"}) {
    Ran run(
        "simulation = {dt = 0.05, switches = true}\nparticle = [{position = [0.013, 0], velocity = [-1, "
        "0]}]\n"
        "force = [{value = ['x < 0 ? 100 : 0', '0']}]",
        1, method);
    EXPECT_NEAR(run.x().x, 1 - 0.013 - 0.02, 1e-7) << method;
    EXPECT_NEAR(run.v().x, 1, 1e-7) << method;
  }
}

TEST(Leaps, StepsLandOnTheSwitchesOfAPotential) {
  for (const char* table : {"pair = [{", "spring = [{from = 'a', to = 'b', "}) {
    for (const char* method : {"verlet", "rk4", "dopri5"}) {
      Ran run(
          head_on(
              2.013,
              fmt::format(
                  "simulation = {{dt = 0.05, switches = true}}\n{}potential = 'r < 1 ? 50*(1 - r) : 0'}}]",
                  table)),
          3, method);
      // They meet at t = 1.013, and a relative acceleration of 100 turns them round in 0.02.
      EXPECT_NEAR(run.x(1).x, 2.013 + 0.01 + (3 - 1.033), 1e-7) << table << method;
      EXPECT_THAT(doubts_of(run), IsEmpty());
    }
  }
}

TEST(Leaps, APulseIsFeltHoweverItIsWritten) {
  // Each with its area, for Z from far below zero to far above.
  const std::pair<std::string, double> pulses[] = {{"1 - tanh(Z)^2", 2},
                                                   {"max(Z, 0)*exp(-max(Z, 0))", 1},
                                                   {"clamp(Z, 0, 1)*(1 - clamp(Z, 0, 1))", 1.0 / 6},
                                                   {"max(Z, 0)*max(1 - Z, 0)", 1.0 / 6},
                                                   {"Z^2*exp(-Z^2)", std::sqrt(pi) / 2},
                                                   {"max(0, 1 - Z^2)", 4.0 / 3}};
  std::mt19937 random(1);
  const auto share = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
  for (const auto& [pulse, area] : pulses) {
    for (int k = 0; k < 12; ++k) {
      const double width = std::pow(10, -4 * share()) / 2;
      const double middle = 20 + 50 * share();
      const auto of = [&](const char* name) {
        return fmt::format(
            "({})/{}",
            std::regex_replace(pulse, std::regex("Z"), fmt::format("(({} - {})/{})", name, middle, width)),
            width);
      };
      const char* method = adaptive.at(k % 3);
      const Ran timed(fmt::format("variable = [{{name = 'q', value = 1, rate = '{}'}}]", of("t")), 100,
                      method);
      EXPECT_NEAR(timed.state().variables[0], 1 + area, 5e-3) << of("t") << method;
      const Ran summed(
          fmt::format("particle = [{{velocity = [1, 0]}}, {{position = [-10, 1], velocity = [1, 0]}}]\n"
                      "variable = [{{name = 'q', value = 1, rate = 'sum({})'}}]",
                      of("x")),
          100, method);
      EXPECT_NEAR(summed.state().variables[0], 1 + 2 * area, 1e-2) << of("x") << method;
    }
  }
}

/// Far from each other, and from what is being tested.
std::string bystanders(int count) {
  return fmt::format("grid = [{{name = 'idle', count = [{}, 1], origin = [0, 100], across = [30, 0]}}]\n",
                     count);
}

TEST(Leaps, ANarrowBarrierTurnsAPairRoundInASceneOfAnySize) {
  // They have an energy of 1/4, and so turn where U is that.
  const std::pair<const char*, double> barriers[] = {
      {"100*exp(-((r - 1)/0.005)^2)", 1 + 0.005 * std::sqrt(std::log(400))},
      {"abs(r - 1) < 0.01 ? 1000*(0.01 - abs(r - 1)) : 0", 1.01 - 0.25e-3},
      {"1 - tanh((r - 1)/1e-4)", 1 + 1e-4 * std::atanh(0.75)}};
  for (const auto& [potential, turn] : barriers) {
    for (const int others : {2, 40, 500}) {
      Ran run(head_on(5.3, bystanders(others) +
                               fmt::format("pair = [{{potential = '{}', cutoff = 3}}]", potential)),
              6, "dopri5");
      EXPECT_NEAR(run.v(1).x, 1, 1e-3) << potential << others;
      EXPECT_NEAR(run.x(1).x - run.x(0).x, turn + (6 - (5.3 - turn)), 5e-3) << potential << others;
      EXPECT_THAT(doubts_of(run), IsEmpty());
    }
  }
}

TEST(Leaps, APulseInAPotentialIsFeltInASceneOfAnySize) {
  // Over the pulse a force of 1000/r² gives an impulse of 0.1 √π. All but the first two are too far to
  // matter.
  for (const int others : {2, 40}) {
    Ran run("particle = [{}, {position = [10, 0]}]\n" + bystanders(others) +
                "pair = [{potential = '1000*exp(-((t - 37)/0.01)^2)/r', cutoff = 20}]",
            60, "dopri5");
    EXPECT_NEAR(run.v(1).x, 0.1 * std::sqrt(pi), 2e-4) << others;
  }
}

TEST(Leaps, APairCrossesAJumpInItsPotentialOnlyIfItHasTheEnergy) {
  for (const char* method : {"dopri5", "radau5", "verlet"}) {
    for (const int others : {2, 30}) {
      const auto scene = [&](const char* potential) {
        return head_on(2, bystanders(others) + fmt::format("pair = [{{potential = '{}'}}]\n", potential) +
                              (method[0] == 'v' ? "simulation.switches = true" : ""));
      };
      Ran wall(scene("r < 1 ? 5 : 0"), 2, method);
      EXPECT_NEAR(wall.x(0).x, 1, 1e-9) << method;
      EXPECT_NEAR(wall.x(1).x, 3, 1e-9) << method;
      EXPECT_THAT(doubts_of(wall), IsEmpty());

      // In the well their energy of 1/4 becomes 1, so they close at 2, and reach its hard core in 1/4.
      Ran well(scene("r < 0.5 ? 1000 : r < 1 ? -0.75 : 0"), 1.1, method);
      EXPECT_NEAR(well.v(0).x, 1.5, 1e-9) << method;
      EXPECT_NEAR(well.v(1).x, -0.5, 1e-9) << method;
      well.go_to(2.5);
      EXPECT_NEAR(well.x(1).x - well.x(0).x, 2, 1e-9) << method;
      EXPECT_NEAR(well.lane.energy().error(), 0, 1e-9) << method;
      EXPECT_NEAR(well.lane.energy().work, 0, 1e-9) << method;
    }
  }
}

TEST(Leaps, NothingSinksThroughAJumpInAPotential) {
  const Ran run(
      "world.gravity = [0, -1]\nparticle = [{position = [0, 1]}]\n"
      "spring = [{from = 'p1', to = [0, 0], potential = 'r < 1 ? 10 : 0'}]",
      3, "dopri5");
  EXPECT_THAT(run.state().message, HasSubstr("comes to rest on the jump"));
  EXPECT_NEAR(run.x().y, 1, 1e-9);
}

TEST(Leaps, APotentialThatJumpsOrHasNoValueGetsAWarning) {
  const auto doubts = [](const char* potential) {
    Ran run(head_on(2, fmt::format("pair = [{{potential = '{}'}}]", potential)), 0.1);
    return doubts_of(run);
  };
  EXPECT_THAT(doubts("r < 1.5 ? 5 : 0"), Contains(HasSubstr("jumps at r = 1.5")));
  EXPECT_THAT(doubts("abs(r - 1) < 0.01 ? 0.01 - abs(r - 1) : 0"), IsEmpty());
  EXPECT_THAT(doubts("(r - round(r))^2"), IsEmpty());
  EXPECT_THAT(doubts("log(r - 3)"), Contains(HasSubstr("not a number")));
  EXPECT_THAT(doubts("r < 1.122 ? 4*(r^-12 - r^-6) + 1 : 0"), IsEmpty());
}

TEST(Leaps, SweepsThatFallFarShortGetAWarning) {
  const auto doubts = [](const char* dt, const char* stiffness) {
    Ran run(fmt::format("simulation.dt = '{}'\nworld.gravity = [0, -9.81]\ngrid = [{{count = [16, 16], "
                        "across = [0.03, 0, 0], "
                        "down = [0, 0, 0.03], mass = 0.001, stiffness = {}, pin = 'corners'}}]",
                        dt, stiffness),
            0.5, "xpbd");
    return doubts_of(run);
  };
  EXPECT_THAT(doubts("1/60", "1e4"), Contains(HasSubstr("more iterations")));
  EXPECT_THAT(doubts("1/1200", "20"), IsEmpty());
}

}  // namespace
}  // namespace phasebox::step
