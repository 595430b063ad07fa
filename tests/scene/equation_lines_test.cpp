#include "scene/edit/equation_lines.hpp"

#include <gmock/gmock.h>

#include "elements/registry.hpp"

namespace phasebox::scene {
namespace {

Document with_lines(const Document& before, const std::vector<EquationLine>& lines) {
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
  EXPECT_EQ(scene.variables[0].acceleration, "-sin(q) - c*q.v");
  EXPECT_EQ(scene.variables[0].velocity, 0.5);
  EXPECT_EQ(scene.variables[1].rate, "c*q.v^2");
  EXPECT_EQ(scene.parameters.size(), 1U);

  std::vector<EquationLine> lines = equation_lines(Draft(document.text()), scene);
  EXPECT_EQ(lines[0], (EquationLine{"q'' = -sin(q) - c*q'", "pi/2", "0.5", 0}));
  EXPECT_EQ(with_lines(document, lines).text(), document.text());

  lines = {{"x' = -x", "2", "0.5", 0}};
  EXPECT_EQ(with_lines(document, lines).scene().variables,
            (std::vector<Variable>{{.name = "x", .value = 2, .rate = "-x", .before_particles = true}}));
}

TEST(EquationLines, MistakesHaveTheirPlaceAndNewNamesAreOffered) {
  const std::vector<EquationLine> lines{{"S' = -b*S*I"}, {"q'' = q′ + (1"}, {"S = 2"},
                                        {"S' = 1"},      {"r' = q′*S′"},    {"p' = m"}};
  const LinesCheck check = check_lines(lines, elements::read("", "new").scene());
  const auto marked = [&](std::size_t i) {
    return lines[i].text.substr(check.mistakes[i]->offset, check.mistakes[i]->length);
  };
  EXPECT_THAT(check.new_names, testing::ElementsAre("b", "I"));
  EXPECT_THAT(check.lacks_only_names, testing::ElementsAre(true, false, false, false, false, true));
  EXPECT_EQ(marked(0), "b");
  EXPECT_EQ(marked(2), "S ");
  EXPECT_THAT(check.mistakes[3]->what(), testing::HasSubstr("already has an equation"));
  EXPECT_EQ(marked(4), "S′");
  EXPECT_THAT(check.mistakes[5]->what(), testing::HasSubstr("a slider cannot have that name"));
}

}  // namespace
}  // namespace phasebox::scene
