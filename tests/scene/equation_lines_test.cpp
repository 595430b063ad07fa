#include "scene/edit/equation_lines.hpp"

#include <gmock/gmock.h>

#include "elements/registry.hpp"

namespace phasebox::scene {
namespace {

Document with_lines(const Document& before, std::vector<EquationLine> lines) {
  follow_new_names(lines);
  EXPECT_TRUE(check_lines(lines, before.scene()).passed());
  Draft draft(before.text());
  write_lines(draft, before.scene(), lines);
  return elements::read(draft.text(), "edited");
}

TEST(EquationLines, BecomeVariablesAndComeBackAsTyped) {
  const Document document =
      with_lines(elements::read("[parameters]\nc = 1\nheat = 3\n", "new"),
                 {{"q″ = -sin(q) - c*q’", "pi/2", "0,5"}, {" "}, {"dheat/dt = c*q'^2", "0"}});
  const Scene& scene = document.scene();
  ASSERT_EQ(scene.variables.size(), 2U);
  EXPECT_EQ(scene.variables[0].acceleration, "-sin(q) - c*q’");
  EXPECT_EQ(scene.variables[0].velocity, 0.5);
  EXPECT_EQ(scene.variables[1].rate, "c*q'^2");
  EXPECT_EQ(scene.parameters.size(), 1U);

  std::vector<EquationLine> lines = equation_lines(Draft(document.text()), scene);
  EXPECT_EQ(lines[0], (EquationLine{"q'' = -sin(q) - c*q’", "pi/2", "0.5", "q"}));
  EXPECT_EQ(with_lines(document, lines).text(), document.text());

  lines = {{"x' = -x", "2", "0.5", "q"}};
  EXPECT_EQ(with_lines(document, lines).scene().variables,
            (std::vector<Variable>{{.name = "x", .value = 2, .rate = "-x", .before_particles = true}}));
}

TEST(EquationLines, NewNamesBecomeSlidersUntilALineTakesThemOver) {
  const auto lines_of = [](const Document& document) {
    return equation_lines(Draft(document.text()), document.scene());
  };
  const auto sliders = [](const Document& document) { return Draft(document.text()).keys({"parameters"}); };
  Document document = with_lines(elements::read("", "new"), {{"x'' = -kk x/m + drive"}});
  EXPECT_THAT(sliders(document), testing::UnorderedElementsAre("kk", "m", "drive"));

  std::vector<EquationLine> lines = lines_of(document);
  lines[0].text = "x'' = -k x/m + drive";
  lines.insert(lines.end(), {{"drive = f(t)"}, {"f(s) = sin(w s)"}, {"m = 2.5"}});
  document = with_lines(document, lines);
  EXPECT_THAT(sliders(document), testing::UnorderedElementsAre("k", "m", "w"));
  EXPECT_EQ(Draft(document.text()).number({"parameters", "m"}), 2.5);

  lines = lines_of(document);
  lines[2].text = "wave(s) = sin(w s)";
  lines[1].text = "push = f(t)";
  lines = lines_of(with_lines(document, lines));
  EXPECT_EQ(lines[0].text, "x'' = -k x/m + push");
  EXPECT_EQ(lines[1].text, "push = wave(t)");
}

TEST(EquationLines, ARowHasItsCountAndEnds) {
  const EquationLine typed{
      .text = "du[i]/dt = D (u[i-1] - u[i])", .value = "i", .count = "n", .ends = {"sin(t)", "u[n - 1]"}};
  const Document document = with_lines(elements::read("", "new"), {typed});
  EXPECT_EQ(document.scene().variables[0].row->shape, (expr::RowShape{50, typed.ends}));
  std::vector<EquationLine> lines = equation_lines(Draft(document.text()), document.scene());
  EXPECT_EQ(lines[0].text, "u[i]' = D (u[i-1] - u[i])");
  EXPECT_EQ(with_lines(document, lines).text(), document.text());
  lines[0].periodic = true;
  EXPECT_FALSE(with_lines(document, lines).scene().variables[0].row->shape.ends);
}

TEST(EquationLines, MistakesHaveTheirPlaceAndSomeWaitForAnotherLine) {
  const std::vector<EquationLine> lines{{"S' = -b*S*I"}, {"q'' = q′ + (1"}, {"S(1) = 2"},     {"S' = 1"},
                                        {"r' = q′*S′"},  {"p' = qS"},       {"u[i]' = w[i]"}, {"z' = sin^2"}};
  const LinesCheck check = check_lines(lines, elements::read("", "new").scene());
  const auto marked = [&](std::size_t i) {
    return lines[i].text.substr(check.mistakes[i]->offset, check.mistakes[i]->length);
  };
  EXPECT_THAT(check.new_sliders, testing::ElementsAre(testing::Key("I"), testing::Key("b")));
  EXPECT_THAT(check.waits, testing::ElementsAre(false, false, false, false, false, true, true, false));
  EXPECT_FALSE(check.mistakes[0]);
  EXPECT_EQ(marked(2), "S(1) ");
  EXPECT_THAT(check.mistakes[3]->what(), testing::HasSubstr("already has an equation"));
  EXPECT_EQ(marked(4), "S′");
  EXPECT_THAT(check.mistakes[5]->what(), testing::HasSubstr("names run together"));
  EXPECT_EQ(marked(6), "w");
  EXPECT_THAT(check.mistakes[7]->what(), testing::HasSubstr("needs brackets"));
}

TEST(EquationLines, AStartingValueGoesToItsEquation) {
  std::vector<EquationLine> lines{{"q ′(1) = 3"}, {"q'' = -q"}, {"q(1) = 2k"},
                                  {"q(2) = 5"},   {"y' = y"},   {"y'(1) = 4"}};
  const LinesCheck check = check_lines(lines, elements::read("simulation.start = 1", "new").scene());
  EXPECT_FALSE(check.mistakes[0] || check.mistakes[2]);
  EXPECT_THAT(check.mistakes[3]->what(), testing::HasSubstr("t = 1"));
  EXPECT_THAT(check.mistakes[5]->what(), testing::HasSubstr("y'' has no equation"));
  take_starting_values(lines, 1);
  EXPECT_EQ(lines[1], (EquationLine{"q'' = -q", "2k", "3"}));
  EXPECT_EQ(lines[0].text + lines[2].text, "");
  EXPECT_EQ(lines[3].text, "q(2) = 5");
  EXPECT_EQ(lines[4], EquationLine{"y' = y"});
}

}  // namespace
}  // namespace phasebox::scene
