// [formulas] and rows in a file: reading them, their mistakes, and following their names.

#include "scene/formulas.hpp"

#include <gmock/gmock.h>

#include "elements/registry.hpp"
#include "scene/edit/things.hpp"
#include "scene/variables.hpp"

namespace phasebox::scene {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Formulas, StandWhereverTheirPartsDoInAnyOrder) {
  const Document document = elements::read(R"toml(
parameters = { n = 3, width = "twice(dx)", m = 2, e = 0.5 }
formulas = { x = "(i + 1) dx", dx = "1/(n + 1)", "twice(n)" = "2n" }
simulation.dt = "dx^2 e"
variable = [{ name = "u", count = "n", place = "x", value = "m x" }])toml",
                                           "file");
  EXPECT_EQ(document.scene().parameters[1].value, 0.5);
  EXPECT_EQ(document.scene().lanes[0].dt, 1.0 / 32);
  EXPECT_TRUE(document.scene().parameters[0].whole);
  EXPECT_THAT(document.scene().variables[0].row->places, ElementsAre(0.25, 0.5, 0.75));
  EXPECT_THAT(starting_values(document.scene_with({{"n", 1}})), ElementsAre(1));
  EXPECT_EQ(slots_of(document.scene()).back().name, "u[2]");
}

TEST(Formulas, MistakesNameTheirCause) {
  const std::string row = "[[variable]]\nname = 'u'\ncount = 5\n";
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"[formulas]\na = 'b'\nb = 'a'", "file:2: a = \"b\": in b: a is defined in terms of itself"},
           {"[formulas]\n'f(a' = 'a'", "or a function"},
           {"[formulas]\n'f(a, a)' = 'a'", "comes twice"},
           {"[formulas]\nf = '1'\n'f(a)' = 'a'", "duplicate name"},
           {"parameters.k = 1\nformulas.k = '2'", "a parameter has it too"},
           {"formulas.unused = 'kk'", "unknown name \"kk\""},
           {"formulas.s = 'x'\nparticle = [{}]\ncaution = [{ expr = 's' }]", "in s: unknown name \"x\""},
           {"formulas.s = 't'\nrule = [{ do = 's = 1' }]", "is a formula"},
           {"parameters.m = 1\nparticle = [{}]", "reserved"},
           {row + "rate = '-u'", "name an element"},
           {row + "rate = \"u[i]'\"", "only a row with an acceleration"},
           {row + "value = [1, 2]", "a list of 5"},
           {row + "value = '1/(i - 3)'", "at i = 3"},
           {row + "ends = 0", "two values"},
           {row + "ends = ['u[5]', 'u[-1]']", "in terms of itself"},
           {row + "ends = ['mean(u[i-1], u)', 0]", "can read only u[i]"},
           {row + "acceleration = \"u[i-1]'\"\nends = ['w', 0]\n[[variable]]\nname = 'w'",
            "this reaches u[-1].v"},
           {row + "[[plot]]\nname = 'p'\nexpr = 'u[i]'", "i is known only"},
           {row + "[[rule]]\ndo = 'u[5] = 1'", "within the row"},
           {row + "[[rule]]\ndo = 'u[i] = 1'", "i is known only"},
           {"parameters.i = 1\n" + row, "i is the index"},
           {row + "[[variable]]\nname = 'w'\ncount = 999_996", "the limit is 1,000,000"},
           {"variable = [{ name = 'q', ends = 'periodic' }]", "only to a row"},
           {"parameters.n = 2\nlane = [{ parameters.n = 3 }]\nvariable = [{ name = 'u', count = 'n' }]",
            "count"}}) {
    try {
      elements::read(text, "file");
      ADD_FAILURE() << text;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr(cause)) << text;
    }
  }
}

TEST(Formulas, FollowWhatIsRenamedOrErased) {
  const Document document = elements::read(R"toml(
parameters.k = 5
formulas = { "f(k)" = "k u[0]", g = "2k + k(1 - u[1]')", h = "f(1)", other = "k" }
variable = [{ name = "u", count = 3, acceleration = "-u[i]" }]
plot = [{ name = "p", expr = "h" }, { name = "all", expr = "sum(u[i], u)" }])toml",
                                           "file");
  const Scene& scene = document.scene();
  const Thing row{find_kind(scene, "variable"), 0};
  const auto after = [&](const auto& edit) {
    Draft draft(document.text());
    edit(draft);
    return elements::read(draft.text(), "edited").scene();
  };
  const Scene renamed = after([&](Draft& draft) {
    rename_parameter(draft, scene, "k", "e3");
    rename(draft, scene, row, "w");
  });
  EXPECT_EQ(renamed.formulas[0].text, "k w[0]");
  EXPECT_EQ(renamed.formulas[1].text, "2*e3 + e3*(1 - w[1]')");
  EXPECT_THAT(renamed.plots[1].expressions, ElementsAre("sum(w[i], w)"));
  EXPECT_EQ(after([&](Draft& draft) { erase_parameter(draft, scene, scene.parameters[0]); }).formulas[1].text,
            "2*5 + 5*(1 - u[1]')");
  EXPECT_THROW(after([&](Draft& draft) { rename(draft, scene, row, "k"); }), std::invalid_argument);

  const Scene erased = after([&](Draft& draft) { erase(draft, scene, std::array{row}); });
  EXPECT_THAT(erased.formulas, ElementsAre(expr::Definition{"other", {}, "k"}));
  EXPECT_TRUE(erased.plots.empty());
}

TEST(Formulas, EachClickedCurveHasItsOwn) {
  Scene scene =
      elements::read(
          "formulas = { 'f(s)' = 's g', g = 'q' }\nvariable = [{ name = 'q', acceleration = \"f(q')\" }]",
          "file")
          .scene();
  add_curve(scene, {1, 2, 0});
  add_curve(scene, {3, 4, 0});
  const std::string& name = scene.variables[2].name;
  EXPECT_THAT(parse_in(scene, *scene.variables[2].acceleration).names(),
              testing::UnorderedElementsAre(name, name + ".v"));
}

}  // namespace
}  // namespace phasebox::scene
