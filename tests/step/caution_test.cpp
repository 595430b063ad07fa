// Cautions as people type them: with counters, flags and staircases.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::Pointwise;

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
    EXPECT_THAT(times, Pointwise(DoubleNear(2e-5), expected)) << caution << ' ' << method;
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
  expect_firings("expr = 'mod(t, 3) == 0'", {0, 3, 6, 9});
  expect_firings("expr = 'mod(t, 3) == 0'\nat_start = false", {3, 6, 9});
  expect_firings("expr = 'mod(u, 2.5)'\ndirection = 'rising'", {2.5, 5, 7.5});
  expect_firings("expr = 'floor(u/4) > n'", {4, 8});
  expect_firings("expr = 'floor(u) >= 3'", {3});
  expect_firings("expr = 'floor(2*u)/2 >= 1'", {1});
  expect_firings("expr = 'min(u, 4) >= 4'", {4});
  expect_firings("expr = 'round(u) < 2'", {0, 1.5});
  expect_firings("expr = 'floor(u) == 2'\ndirection = 'rising'", {2});
  expect_firings("expr = 'mod(t, 4) == 1.25'\ndirection = 'falling'", {1.25, 5.25, 9.25});
  expect_firings("expr = 'mod(-u, 4) == 0'\ndirection = 'falling'", {4, 8});
  expect_firings("expr = 'mod(-u, 4) == 0'\ndirection = 'rising'", {});
  expect_firings("expr = 'mod(t, 2.4) <= 0'", {0, 2.4, 4.8, 7.2});
  expect_firings("expr = 't/4 == floor(t/4)'", {0, 4, 8});
}

TEST(Conditions, AnEqualityFiresOnlyWhereItsSidesMeet) {
  expect_firings("expr = 'q == 0 && q.v > 0'", {3 * pi / 2});
  expect_firings("expr = 'mod(t, 2) == 0 && n < 3'", {0, 2, 4});
  expect_firings("expr = 't < 5 && mod(t, 2) == 0'", {0, 2, 4});
  expect_firings("expr = 't == 3 || t == 7'\ndirection = 'rising'", {3, 7});
  expect_firings("expr = 'q == 0 || u == 2'\ndirection = 'falling'", {pi / 2, 5 * pi / 2});
  expect_firings("expr = '(n == 0)*(q < 0)'", {pi / 2});
}

TEST(Conditions, AThermostatKeepsSwitching) {
  // It warms towards 30 and cools towards 10, at a rate of 0.1, between 18 and 22.
  for (const char* caution : {"on ? T > 22 : T < 18", "T - (on ? 22 : 18)"}) {
    const testing_support::Ran run(
        fmt::format("variable = [{{name = 'T', value = 20, rate = '((on ? 30 : 10) - T)/10'}}, "
                    "{{name = 'on', value = 1}}]\ncaution = [{{expr = '{}', do = ['on = 1 - on']}}]",
                    caution),
        20);
    ASSERT_EQ(run.events.size(), 5U) << caution;
    EXPECT_NEAR(run.events.back().t, 10 * std::log(1.25) + 40 * std::log(1.5), 1e-9);
  }
}

TEST(Conditions, ABounceMayMoveItsOwnWall) {
  // Each bounce leaves it 0.01 outside the wall, which is no crossing on its way back in.
  const testing_support::Ran run(
      "particle = [{name = 'b', velocity = [1, 0]}]\nvariable = [{name = 'L', value = 1}]\n"
      "caution = [{expr = 'L - abs(b.x)', do = ['b.vx = -b.vx', 'L = L - 0.01']}]",
      10);
  ASSERT_EQ(run.events.size(), 5U);
  EXPECT_NEAR(run.events.back().t, 1 + 1.99 + 1.97 + 1.95 + 1.93, 1e-10);
}

TEST(Conditions, ATruthMayBeReckonedWithAsANumber) {
  for (const char* expr :
       {"(u < 1) == 0", "(u < 1) != 1", "u < 1 ? 0 : 1", "1 - (u < 1)", "(u > 1) != (t > 50)",
        "(u > 0.5) + (u > 1) >= 2", "t < 50 ? (u < 1 ? 0 : 1) : u < 0"}) {
    const testing_support::Ran run(
        fmt::format(
            "variable = [{{name = 'u', rate = '1'}}]\ncaution = [{{expr = '{}', direction = 'rising'}}]",
            expr),
        3, "dopri5");
    ASSERT_EQ(run.events.size(), 1U) << expr;
    EXPECT_NEAR(run.events[0].t, 1, 1e-10) << expr;
  }
}

TEST(Conditions, OneThatNeverChangesNeverFiresThoughItsPartsDo) {
  for (const char* expr : {"t > 1 ? t <= 1 : t > 1", "t > 1 || t <= 1"}) {
    const testing_support::Ran run(
        fmt::format("variable = [{{name = 'u', rate = '1'}}]\ncaution = [{{expr = '{}', at_start = false}}]",
                    expr),
        3, "dopri5");
    EXPECT_EQ(run.events.size(), 0U) << expr;
  }
}

TEST(Conditions, AStepMayEndOnAPole) {
  const testing_support::Ran run(
      "variable = [{name = 'u', value = -1000, rate = '1000'}]\ncaution = [{expr = '1000/u > 2', direction = "
      "'rising'}]",
      3, "rk4");
  ASSERT_EQ(run.events.size(), 1U);
  EXPECT_NEAR(run.events[0].t, 1, 1e-10);
}

TEST(Caution, AConditionBecomesTrueWhileOneOfItsPartsRestsOnItsEdge) {
  // The tank is empty two hours after each filling, so it is filled at six each day.
  for (const char* fills : {"q <= 0 && mod(t, 24) >= 6 && mod(t, 24) < 7",
                            "q == 0 && mod(t, 24) > 6 && mod(t, 24) < 7", "q == 0 && mod(t, 24) == 6"}) {
    for (const char* method : {"rk4", "dopri5", "radau5"}) {
      const Ran run(
          fmt::format("variable = [{{name = 'q', value = 1, rate = '-0.5'}}, {{name = 'n'}}]\ncaution = "
                      "[{{expr = 'q < 0', "
                      "do = ['q = 0']}}, {{expr = '{}', direction = 'rising', do = ['n = n + 1', 'q = 1']}}]",
                      fills),
          24 * 9 + 7, method);
      EXPECT_NEAR(run.state().variables[0], 0.5, 1e-9) << fills << method;
      EXPECT_EQ(run.state().variables[1], 10) << fills << method;
    }
  }
}

TEST(Caution, TwoEqualitiesAreMetInEitherOrder) {
  for (const char* empty : {"a == 0 && b == 0", "b == 0 && a == 0"}) {
    const Ran run(
        fmt::format(
            "variable = [{{name = 'a', value = 1, rate = '-1'}}, {{name = 'b', value = 5, rate = '-1'}}]\n"
            "caution = [{{expr = 'a < 0', do = ['a = 0']}}, {{expr = 'b < 0', do = ['b = 0']}}, {{expr = "
            "'{}', do = ['stop']}}]",
            empty),
        9, "dopri5");
    EXPECT_NEAR(run.state().t, 5, 1e-9) << empty;
  }
}

TEST(Caution, SidesThatHaveBeenEqualPart) {
  for (const char* parts : {"t != min(t, 1.5)", "q != clamp(q, -1.5, 1.5)"}) {
    for (const char* method : {"rk4", "dopri5"}) {
      const Ran run(
          fmt::format("variable = [{{name = 'q', rate = '-1'}}]\ncaution = [{{expr = '{}', do = ['stop']}}]",
                      parts),
          9, method);
      EXPECT_NEAR(run.state().t, 1.5, 1e-9) << parts << method;
    }
  }
}

TEST(Caution, AnImpactMakesAnEqualityTrueOrFalse) {
  for (const char* hit : {"a.vx == 0", "b.vx != 0"}) {
    const Ran run(fmt::format("contacts.particles = true\nparticle = [{{name = 'a', velocity = [1, 0]}}, "
                              "{{name = 'b', position = [1.1, 0]}}]\n"
                              "caution = [{{expr = '{}', do = ['stop']}}]",
                              hit),
                  9);
    EXPECT_NEAR(run.state().t, 1, 1e-4) << hit;
  }
}

TEST(Caution, AnEqualityBecomesTrueAsItsSidesComeToStayEqual) {
  for (const char* method : {"rk4", "dopri5"}) {
    const Ran run(
        "variable = [{name = 'q', value = 2, acceleration = '-q'}]\n"
        "caution = [{expr = 'max(abs(q) - 1, 0) == 0', direction = 'rising'}]",
        10, method);
    ASSERT_EQ(run.events.size(), 3U) << method;
    EXPECT_NEAR(run.events[0].t, std::acos(0.5), 1e-5) << method;
  }
}

TEST(Caution, ABlockThatStartsStuckDoesNotComeToRest) {
  for (const char* method : {"dopri5", "bs3", "radau5"}) {
    const Ran run(
        "variable = [{name = 'q', acceleration = 't/2 - sign(q.v)'}]\ncaution = [{expr = 'q.v == 0'}]", 5,
        method);
    EXPECT_TRUE(run.events.empty()) << method;
  }
}

TEST(Caution, ADoMeetsAnEqualityThatHasJustCrossedInVain) {
  const Ran run(R"(variable = [{name = 'q', value = 1, acceleration = '-2'}]
      caution = [{expr = 'q <= 0', do = ['q = 0', 'q.v = 0']}, {expr = 'q == 0 && q.v == 0', do = ['stop']}])",
                3, "dopri5");
  EXPECT_NEAR(run.state().t, 1, 1e-9);
}

TEST(Caution, ABlockThatStartsStuckMovesOnlyWhenItBreaksAway) {
  for (const char* method : {"dopri5", "radau5"}) {
    const Ran run(
        "variable = [{name = 'q', acceleration = 't/2 - sign(q.v)'}]\ncaution = [{expr = 'q.v != 0', do = "
        "['stop']}]",
        5, method);
    EXPECT_NEAR(run.state().t, 2, 1e-4) << method;
  }
}

}  // namespace
}  // namespace phasebox::step
