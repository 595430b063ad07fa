// No command spells out a hidden method.

#include "scene/mystery.hpp"

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "cli/running.hpp"
#include "share/link.hpp"
#include "sim/open.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

constexpr const char* hidden_swing = "variable = [{ name = 'q', value = 1, acceleration = '-q' }]\n";

auto names_a_method() { return testing::ContainsRegex("[Vv]erlet|[Hh]eun"); }

TEST(Mystery, NoCommandNamesItUnlessAskedTo) {
  const ScratchFolder folder;
  const WorkingIn here(folder.path());
  folder.write("a.toml", std::string(hidden_swing) +
                             "simulation = { methods = ['verlet'] }\n"
                             "lane = [{ mystery = true }, { method = 'heun', mystery = true }]");
  for (const std::string command :
       {"simulate --until 1", "simulate --until 1 --json", "simulate --until 0.1 --csv -",
        "converge --until 1", "converge --until 1 --json", "stability", "stability --json",
        "sweep --until 1 --over dt --from 0.1 --to 1", "sweep --until 1 --over dt --from 0.1 --to 1 --json",
        "table --until 1 --out -", "table --until 1 --table convergence --out -", "save --out -"}) {
    const Outcome hidden = run_words(split_words(command + " a.toml"));
    EXPECT_EQ(hidden.status, 0) << hidden.err;
    EXPECT_THAT(hidden.out + hidden.err, testing::Not(names_a_method())) << command;
    EXPECT_THAT(hidden.out, testing::ContainsRegex("Mystery B|mystery")) << command;
    EXPECT_THAT(run_words(split_words(command + " --reveal a.toml")).out, names_a_method()) << command;
  }
  for (const std::string plot : {"variables", "stability", "cost"}) {
    ASSERT_EQ(run_words({"plot", "a.toml", "--until", "1", "--plot", plot, "--out", "a.svg"}).status, 0);
    EXPECT_THAT(base::read_file("a.svg"), testing::Not(names_a_method())) << plot;
  }
  EXPECT_THAT(share::link_to(sim::open_scene("a.toml")).text.value(), testing::Not(names_a_method()));

  ASSERT_EQ(run_words({"save", "a.toml", "--out", "b.toml"}).status, 0);
  EXPECT_EQ(sim::open_scene("b.toml").scene().lanes, sim::open_scene("a.toml").scene().lanes);
}

TEST(Mystery, OneWithAWordNeedsIt) {
  const ScratchFolder folder;
  const std::string lane =
      "[[lane]]\nmethod = '" +
      scene::method_in_file({.method = "verlet", .mystery = true, .lock = scene::lock_of("otter")}) + "'\n";
  const std::string file = folder.write("a.toml", hidden_swing + lane + "mystery = false");
  EXPECT_THAT(run_words({"stability", file}).out, testing::HasSubstr("Mystery A"));
  for (const char* wrong : {"--reveal", "--reveal=beaver"}) {
    EXPECT_EQ(run_words({"stability", file, wrong}).status, 2);
    EXPECT_EQ(run_words({"save", file, "--out", "-", wrong}).status, 2);
  }
  EXPECT_THAT(run_words({"stability", file, "--reveal=Otter"}).out, names_a_method());
  EXPECT_THAT(run_words({"save", file, "--out", "-", "--reveal=otter"}).out, names_a_method());

  // Verlet needs accelerations, and the complaint must not say whose it is.
  const Outcome unsuited =
      run_words({"check", folder.write("b.toml", "variable = [{ name = 'q', rate = '1' }]\n" + lane)});
  EXPECT_THAT(unsuited.err, testing::AllOf(testing::HasSubstr("b.toml:3"), testing::Not(names_a_method())));
}

}  // namespace
}  // namespace phasebox::cli
