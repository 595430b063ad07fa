// Where a run starts and ends, and which of its times are written.

#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/running.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Times : public testing::Test {
 protected:
  Outcome run(const std::string& scene, const std::string& command, const std::string& options) {
    folder.write("scene.toml", scene);
    return run_words(split_words(command + " scene.toml " + options));
  }

  json lane_of(const std::string& scene, const std::string& command, const std::string& options) {
    const Outcome outcome = run(scene, command, options + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out)["lanes"][0];
  }

  /// One column of the CSV that the command prints.
  std::vector<double> column(const std::string& name, const Outcome& outcome) const {
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const std::vector<std::string> lines = split(outcome.out, '\n');
    const std::vector<std::string> header = split(lines.at(0), ',');
    const auto index = static_cast<std::size_t>(std::ranges::find(header, name) - header.begin());
    std::vector<double> values;
    for (const std::string& line : std::span(lines).subspan(1))
      values.push_back(std::stod(split(line, ',').at(index)));
    return values;
  }

  ScratchFolder folder;
  WorkingIn there{folder.path()};
};

/// y' = y/t + 1 cannot start at 0. From y(1) = 2 it is t ln t + 2t.
constexpr const char* from_one = R"(
simulation = { start = 1, dt = 0.05 }
variable = [{ name = "y", value = 2, rate = "y/t + 1" }]
)";

TEST_F(Times, AReversalMayComeAtAnyTimeAfterAStartThatWasSet) {
  const json lane = lane_of("parameters.t0 = 0\nsimulation.start = 't0'\nparticle = [{velocity = [1, 0]}]",
                            "simulate", "--set t0=-3 --reverse-at -1 --until 0");
  EXPECT_NEAR(lane["particles"][0]["position"][0], 1, 1e-12);
}

TEST_F(Times, ARunStartsWhereItsSceneSays) {
  for (const std::string method : {"rk4", "dopri5", "radau5", "gauss4"}) {
    const json lane = lane_of(from_one, "simulate", "--until 2 --method " + method);
    EXPECT_NEAR(lane["variables"]["y"], 2 * std::log(2) + 4, 1e-5) << method;
  }
  EXPECT_EQ(lane_of(from_one, "simulate", "--until 2")["steps"], 20);
  EXPECT_NEAR(lane_of(from_one, "converge", "--until 2 --method heun")["order"], 2, 0.05);
  EXPECT_EQ(column("t", run(from_one, "table", "--until 2 --table error --out -")).front(), 1);
  EXPECT_THAT(run(from_one, "simulate", "--until 0.5").err, HasSubstr("must be 1 or more"));
  EXPECT_THAT(run(from_one, "stability", "").out, HasSubstr("Judged at the start"));
}

TEST_F(Times, EverythingThatReadsTheTimeFollowsANegativeStart) {
  const std::string scene = R"toml(
simulation = { start = -3, dt = 0.25, reverse_at = -1 }
particle = [{ name = "free", velocity = [1, 0] }, { name = "led", path = ["t^2", "9"] }]
variable = [{ name = "n" }]
caution = [{ expr = "mod(t, 1) == 0", do = ["n = n + 1"] }]
)toml";
  EXPECT_EQ(lane_of(scene, "simulate", "--until -3")["particles"][1]["position"][0], 9);
  const json lane = lane_of(scene, "simulate", "--until -0.5");
  EXPECT_NEAR(lane["particles"][0]["position"][0], 1.5, 1e-12);
  EXPECT_EQ(lane["variables"]["n"], 3);
  EXPECT_EQ(lane["steps"], 10);
}

TEST_F(Times, EveryWritesTheMultiplesOnlyAndChangesNoStep) {
  const std::string scene = "variable = [{ name = 'q', value = 1, acceleration = '-q' }]";
  for (const std::string method : {"rk4 --dt 0.07", "dopri5", "radau5"}) {
    const std::string options = "--until 5.1 --method " + method;
    const Outcome rows = run(scene, "simulate", options + " --every 0.25 --csv -");
    const std::vector<double> t = column("t", rows);
    const std::vector<double> q = column("q", rows);
    ASSERT_EQ(t.size(), 21U) << method;
    for (std::size_t i = 0; i < t.size(); ++i) {
      EXPECT_EQ(t[i], 0.25 * static_cast<double>(i));
      EXPECT_NEAR(q[i], std::cos(t[i]), 2e-5) << method;
    }
    EXPECT_EQ(lane_of(scene, "simulate", options + " --every 0.25 --csv rows.csv")["variables"],
              lane_of(scene, "simulate", options)["variables"]);
  }
}

TEST_F(Times, EveryFollowsABounceAndEndsWithAStop) {
  const std::string scene = R"(
simulation = { methods = ["dopri5"], start = 0.05 }
variable = [{ name = "y", value = 1, acceleration = "-2" }]
caution = [{ expr = "y", do = ["y.v = -y.v"] }, { expr = "t - 2.57", do = ["stop"] }]
)";
  const Outcome rows = run(scene, "simulate", "--until 10 --every 0.1 --csv -");
  const std::vector<double> t = column("t", rows);
  const std::vector<double> y = column("y", rows);
  ASSERT_EQ(t.size(), 25U);
  for (std::size_t i = 0; i < t.size(); ++i) {
    EXPECT_EQ(t[i], static_cast<double>(i + 1) / 10);
    EXPECT_NEAR(y[i], 1 - std::pow(std::remainder(t[i] - 0.05, 2), 2), 1e-9) << t[i];
  }
}

TEST_F(Times, ATableHasTheStepsThatSimulateTakes) {
  const std::string scene = "world.gravity = [0, -9.8]\nparticle = [{ velocity = [3, 4] }]";
  for (const std::string method : {"dopri5", "euler --dt 0.7"}) {
    const std::string options = "--until 60 --method " + method;
    const std::vector<double> t = column("t", run(scene, "table", options + " --out -"));
    EXPECT_EQ(t, column("t", run(scene, "simulate", options + " --csv -"))) << method;
    EXPECT_EQ(t.back(), 60) << method;
  }
}

}  // namespace
}  // namespace phasebox::cli
