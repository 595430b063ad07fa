#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/running.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

TEST(Warnings, ReachJsonStandardErrorAndCheck) {
  const ScratchFolder folder;
  const WorkingIn inside(folder.path());
  std::ofstream("step.toml")
      << "particle = [{}, {position = [2, 0]}]\npair = [{potential = 'r < 1.5 ? 5 : 0'}]\n";
  for (const char* command : {"simulate", "converge"}) {
    const Outcome run = run_words({command, "step.toml", "--until", "1", "--json"});
    EXPECT_EQ(run.status, 0);
    const std::string warning = nlohmann::json::parse(run.out).at("lanes").at(0).at("warnings").at(0);
    EXPECT_THAT(warning, testing::HasSubstr("jumps at r = 1.5"));
    EXPECT_THAT(run.err, testing::HasSubstr(warning));
  }
  const Outcome checked = run_words({"check", "step.toml"});
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.err, testing::HasSubstr("jumps at r = 1.5"));
}

TEST(Warnings, StabilityUntilGivesTheMomentThatItJudged) {
  const ScratchFolder folder;
  const WorkingIn inside(folder.path());
  // λ = -(1 + t), so Euler's limit at t = 3 is 2/4.
  std::ofstream("decay.toml") << "variable = [{name = 'y', value = 1, rate = '-(1 + t)*y'}]\n";
  const auto found = nlohmann::json::parse(
      run_words({"stability", "decay.toml", "--until", "3", "--method", "euler", "--json"}).out);
  EXPECT_EQ(found.at("t"), 3);
  EXPECT_NEAR(found.at("lanes").at(0).at("max_dt").get<double>(), 0.5, 1e-9);
  EXPECT_TRUE(found.at("lanes").at(0).at("warnings").empty());
}

TEST(Sweep, ALaneWithItsOwnParameterShowsItsOwnValue) {
  const ScratchFolder folder;
  const WorkingIn inside(folder.path());
  std::ofstream("own.toml") << "parameters.L = 1\nparticle = [{}]\nlane = [{method = 'rk4'}, {method = "
                               "'euler', parameters = {L = 4}}]\n";
  const Outcome run = run_words({"sweep", "own.toml", "--until", "1", "--over", "L", "--from", "1", "--to",
                                 "2", "--count", "2", "--csv", "-"});
  EXPECT_THAT(run.out, testing::HasSubstr("rk4,ok,2,"));
  EXPECT_THAT(run.out, testing::HasSubstr("euler,ok,4,"));
  EXPECT_THAT(run.out, testing::Not(testing::HasSubstr("euler,ok,2,")));
}

}  // namespace
}  // namespace phasebox::cli
