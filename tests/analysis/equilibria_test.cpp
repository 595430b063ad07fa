#include "analysis/equilibria.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "base/number.hpp"
#include "elements/registry.hpp"
#include "sim/open.hpp"

namespace phasebox::analysis {
namespace {

using testing::ElementsAre;

/// Of x' = f and, if it is given, y' = g.
std::vector<Equilibrium> equilibria_of(const std::string& f, const std::string& g,
                                       PhaseBox box = {{-4.1, -3.3}, {4.3, 3.2}}) {
  const scene::Document document =
      elements::read("variable = [{ name = 'x', rate = '" + f + "' }" +
                         (g.empty() ? "" : ", { name = 'y', rate = '" + g + "' }") + "]",
                     "test.toml");
  PhaseField field(document.scene());
  return find_equilibria(field, box);
}

std::vector<std::string> told(const std::vector<Equilibrium>& all) {
  std::vector<std::string> lines;
  lines.reserve(all.size());
  const auto rounded = [](double value) { return base::format_number(std::round(value * 1e4) / 1e4 + 0.0); };
  for (const Equilibrium& each : all)
    lines.push_back(each.isolated ? rounded(each.state.x) + " " + rounded(each.state.y) + " " +
                                        std::string(word_for(each.kind))
                                  : "many");
  return lines;
}

std::optional<std::vector<Equilibrium>> in_view_of(const scene::Document& document) {
  return equilibria_in_view(elements::make_model(document.scene()), document.scene().lanes[0]);
}

TEST(Equilibria, CompetingSpeciesHaveFour) {
  const std::vector<Equilibrium> all = in_view_of(sim::open_builtin("competing-species")).value();
  EXPECT_THAT(told(all),
              ElementsAre("0 0 unstable node", "0 2 stable node", "1 1 saddle", "3 0 stable node"));
  EXPECT_NEAR(all.at(2).eigenvalues[0].real(), std::numbers::sqrt2 - 1, 1e-13);
  EXPECT_NEAR(all.at(2).eigenvalues[1].real(), -std::numbers::sqrt2 - 1, 1e-13);
}

TEST(Equilibria, NamesEachKind) {
  EXPECT_THAT(told(equilibria_of("y", "-sin(x)")),
              ElementsAre("-3.1416 0 saddle", "0 0 centre", "3.1416 0 saddle"));
  EXPECT_THAT(told(equilibria_of("y", "-x - y")), ElementsAre("0 0 stable spiral"));
  EXPECT_THAT(told(equilibria_of("y", "(1 - x^2)*y - x")), ElementsAre("0 0 unstable spiral"));
  EXPECT_THAT(told(equilibria_of("y", "-0.01*x - 0.2*y")), ElementsAre("0 0 stable node"));
  EXPECT_THAT(told(equilibria_of("1 - x", "1e9*(x - y)")), ElementsAre("1 1 stable node"));
  EXPECT_THAT(told(equilibria_of("x - x^3", "")),
              ElementsAre("-1 0 stable node", "0 0 unstable node", "1 0 stable node"));
}

TEST(Equilibria, FollowsAFoldThroughItsDegeneratePoint) {
  EXPECT_THAT(told(equilibria_of("x^2 - 2*x + 0.9999", "-y")),
              ElementsAre("0.99 0 stable node", "1.01 0 saddle"));
  EXPECT_THAT(told(equilibria_of("x^2 - 2*x + 1", "-y")), ElementsAre("1 0 degenerate"));
  EXPECT_THAT(told(equilibria_of("x^2 - 2*x + 1.0001", "-y")), ElementsAre());
  EXPECT_THAT(told(equilibria_of("y", "-(x - 1)^3")), ElementsAre("1 0 degenerate"));
}

TEST(Equilibria, IsNotMisledByPolesJumpsTailsOrLines) {
  for (const char* none : {"1/(x - 1)", "x > 1 ? -1 : 1", "exp(-x^2)", "1"})
    EXPECT_THAT(told(equilibria_of(none, "-y")), ElementsAre()) << none;
  EXPECT_THAT(told(equilibria_of("-x*y", "x*y - y")), ElementsAre("many"));
  EXPECT_THAT(told(equilibria_of("y - x", "x - y")), ElementsAre("many"));
  EXPECT_THAT(told(equilibria_of("-sqrt(x)", "")), ElementsAre("0 0 degenerate"));
}

TEST(Equilibria, WorksInAnyUnitsAndFindsMany) {
  const auto all = equilibria_of("1e-9*x*(1 - y/2e-7)", "1e5*y*(x/3e8 - 1)", {{1e7, 1e-8}, {1e9, 1e-6}});
  ASSERT_EQ(all.size(), 1U);
  EXPECT_EQ(all[0].kind, Equilibrium::Kind::centre);
  EXPECT_NEAR(all[0].eigenvalues[0].imag(), 1e-2, 1e-14);
  EXPECT_EQ(equilibria_of("y", "-sin(x) - y", {{-100, -3}, {100, 3}}).size(), 63U);
}

TEST(Equilibria, NeedOneOrTwoUnknownsAndNoTime) {
  const auto of = [](const char* text) { return in_view_of(elements::read(text, "test.toml")); };
  EXPECT_THAT(told(of("variable = [{ name = 'n', value = 10, rate = 'n*(1 - n/500)' }]").value()),
              ElementsAre("0 0 unstable node", "500 0 stable node"));
  EXPECT_FALSE(of("variable = [{ name = 'x', rate = 't - x' }]"));
  EXPECT_FALSE(in_view_of(sim::open_builtin("lorenz-twins")));
  EXPECT_FALSE(in_view_of(sim::open_builtin("spiral")));
}

}  // namespace
}  // namespace phasebox::analysis
