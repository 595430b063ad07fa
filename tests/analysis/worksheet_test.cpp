// The numbers are worked by hand, mostly for x'' = -x from x = 1 at rest.

#include <gmock/gmock.h>

#include "analysis/inspected.hpp"

namespace phasebox::analysis {
namespace {

using testing::ElementsAre;

const std::string unit_spring = "[[particle]]\nposition = [1, 0]\n[[force]]\nvalue = ['-x', '0']\n";

std::vector<std::string> as_written(const WorkedLine& line) {
  std::vector<std::string> rows{line.formula};
  rows.insert(rows.end(), line.steps.begin(), line.steps.end());
  return rows;
}

TEST(Worksheet, WritesOutAStageOfRk4) {
  const Inspected step(unit_spring, {.method = "rk4", .dt = 0.8});
  EXPECT_THAT(
      as_written(step.stages[3].working.at(0)),
      ElementsAre("k₃ = f(u + h k₂/2)", "f((1, 0) + 0.8 · (−0.4, −1)/2)", "f(0.84, −0.4)", "(−0.4, −0.84)"));
  // 1 - h²/2 + h⁴/24 and -h + h³/6.
  EXPECT_EQ(step.stages.back().working.at(0).steps.back(), "(0.697067, −0.714667)");
}

TEST(Worksheet, KeepsTheTimeWhereTheSlopeDependsOnIt) {
  const Inspected step("[[variable]]\nname = 'y'\nvalue = 1\nrate = 't - y'",
                       {.method = "midpoint", .dt = 0.5});
  EXPECT_THAT(
      as_written(step.stages[2].working.at(0)),
      ElementsAre("k₂ = f(u + h k₁/2, t + h/2)", "f(1 + 0.5 · (−1)/2, 0 + 0.5/2)", "f(0.75, 0.25)", "−0.5"));
}

TEST(Worksheet, ShowsAnUnknownThatOnlyTheTruePathMoves) {
  const Inspected step("variable = [{name = 'p', rate = '1'}, {name = 'q', rate = 'p'}]",
                       {.method = "euler"});
  EXPECT_THAT(moving_axes(step.record), ElementsAre(0, 1));
}

TEST(Worksheet, ChecksAnImplicitStepWithItsOwnAnswer) {
  const Inspected step(unit_spring, {.method = "backward-euler", .dt = 1});
  EXPECT_THAT(as_written(step.stages.back().working.at(0)),
              ElementsAre("u₁ = u + h f(u₁)", "(1, 0) + 1 · f(0.5, −0.5)", "(1, 0) + 1 · (−0.5, −0.5)",
                          "(0.5, −0.5)"));
}

TEST(Worksheet, WorksLinesThatNameTheScenesFormulas) {
  const Inspected step(R"toml(parameters.k = 3
formulas = {share = "k/4", "part(k)" = "k*share", "blend(p, q)" = "part(p) + (1 - share)*q"}
variable = [{name = "y", value = 2, rate = "-y"}]
method = [{name = "mine", step = ["k1 = f(x, t)", "k2 = f(x + part(h)*k1, t)", "x = x + h*blend(k2, k1)*share"]}])toml",
                       {.method = "mine", .dt = 0.4});
  EXPECT_THAT(as_written(step.stages[2].working.at(0)),
              ElementsAre("k2 = f(x + part(h)*k1)", "f(2 + part(0.4) · (−2))", "f(1.4)", "−1.4"));
  EXPECT_THAT(as_written(step.stages.back().working.at(0)),
              ElementsAre("x = x + h*blend(k2, k1)*share", "2 + 0.4 · blend(−1.4, −2) · 0.75",
                          "2 + 0.4 · (−1.55) · 0.75", "1.535"));
}

TEST(Worksheet, WritesOutATypedMethodWithACallInsideAFormula) {
  const Inspected step(
      unit_spring + "[[method]]\nname = 'mine'\nstep = ['v = v + h*a(x, v, t)', 'x = x + h*v']",
      {.method = "mine", .dt = 0.5});
  const std::vector<WorkedLine>& lines = step.stages.back().working;
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_THAT(as_written(lines[0]),
              ElementsAre("v = v + h*a(x, v)", "0 + 0.5 · a(1, 0)", "0 + 0.5 · (−1)", "−0.5"));
  EXPECT_THAT(as_written(lines[1]), ElementsAre("x = x + h*v", "1 + 0.5 · (−0.5)", "0.75"));
}

TEST(Worksheet, UsesWhatATypedMethodRemembers) {
  const Inspected step(
      unit_spring +
          "[[method]]\nname = 'stormer'\nstart = ['old = x - h*v']\n"
          "step = ['new = 2*x - old + h^2*a(x, v, t)', 'v = (new - x)/h', 'old = x', 'x = new']",
      {.method = "stormer", .dt = 0.5}, 1);
  EXPECT_EQ(step.stages.back().working.at(0).steps.front(), "2 · 0.75 − 1 + 0.5^2 · a(0.75, −0.5)");
  EXPECT_EQ(step.stages.back().working.back().steps.back(), "0.3125");
}

TEST(Worksheet, EveryMethodsFormulaArrivesWhereItsCodeDoes) {
  const std::string driven =
      "[[particle]]\nposition = [1, 0.5]\nvelocity = [0.3, 0]\n[[force]]\nvalue = ['-sin(x) + t', '-x*y']";
  for (const integrators::Method& method : integrators::builtin_methods()) {
    const Inspected step(driven, {.method = method.id, .dt = 0.2, .tolerance = 1}, 2);
    ASSERT_FALSE(step.stages.back().working.empty()) << method.id;
    // A formula that misses is not shown, which leaves no line that assigns.
    const auto assigns_result = [](const WorkedLine& line) {
      return line.formula.starts_with("u₁ =") || line.formula.starts_with("v₁ =");
    };
    EXPECT_TRUE(std::ranges::any_of(step.stages, [&](const Page& page) {
      return std::ranges::any_of(page.working, assigns_result);
    })) << method.id;
  }
}

TEST(Worksheet, AFormulaThatTheCodeDoesNotFollowIsNotShown) {
  const Inspected step(unit_spring, {.method = "euler", .dt = 0.5});
  integrators::Method misprinted = step.lane.method();
  misprinted.formula = "u₁ = u + 2h f(u, t)";
  EXPECT_THAT(as_written(method_pages(step.record, misprinted).back().working.at(0)),
              ElementsAre("u₁", "(1, −0.5)"));
}

}  // namespace
}  // namespace phasebox::analysis
