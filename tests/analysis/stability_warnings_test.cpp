// Scenes on which the eigenvalues alone give the wrong answer.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/stability.hpp"
#include "elements/registry.hpp"

namespace phasebox::analysis {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> cautions_on(const std::string& text, const scene::Lane& lane) {
  return study_stability(elements::read(text, "test.toml").scene(), std::span(&lane, 1)).lanes.at(0).warnings;
}

TEST(StabilityWarnings, AnUpwindSchemePastItsCflLimitGetsAWarning) {
  // Every eigenvalue is -50, which allows 0.04. The CFL limit is 0.02.
  std::string cells = "[[variable]]\nname = 'u0'\nvalue = 1\nrate = '-50*u0'\n";
  for (int i = 1; i < 50; ++i)
    cells += fmt::format("[[variable]]\nname = 'u{0}'\nrate = '-50*(u{0} - u{1})'\n", i, i - 1);
  EXPECT_THAT(cautions_on(cells, {.method = "euler", .dt = 0.03}), Contains(HasSubstr("CFL")));
  EXPECT_THAT(cautions_on(cells, {.method = "euler", .dt = 0.019}), IsEmpty());
}

TEST(StabilityWarnings, AStepThatDoesNotExistGetsAWarning) {
  // RATTLE's drift of h v must be no longer than the rod.
  const std::string whirl =
      "particle = [{name = 'p', position = [1, 0], velocity = [0, 10]}]\nrod = [{from = [0, 0], to = 'p'}]";
  EXPECT_THAT(cautions_on(whirl, {.method = "rattle", .dt = 0.15}), Contains(HasSubstr("Stalled at t = 0")));
}

}  // namespace
}  // namespace phasebox::analysis
