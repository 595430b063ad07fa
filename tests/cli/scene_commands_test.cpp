#include <gmock/gmock.h>

#include "cli/running.hpp"
#include "sim/open.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

TEST(Save, InAScriptKeepsEveryOlderFile) {
  const ScratchFolder folder;
  const std::string mine = folder.write("mine.toml", "my work");
  for (int twice = 0; twice < 2; ++twice) EXPECT_EQ(run_words({"save", "spiral", "--out", mine}).status, 0);
  EXPECT_THAT(folder.names(), testing::ElementsAre("mine.toml", "mine.toml.bak"));
  EXPECT_EQ(base::read_file(mine), sim::open_builtin("spiral").text());
  EXPECT_EQ(base::read_file(mine + ".bak"), "my work");

  EXPECT_THAT(run_words({"save", "fuel", "--out", mine}).err, testing::HasSubstr("mine.toml.bak"));
  EXPECT_EQ(base::read_file(mine + ".bak"), sim::open_builtin("spiral").text());
  EXPECT_EQ(base::read_file(mine + ".bak2"), "my work");
}

TEST(Save, OnATerminalAsks) {
  const ScratchFolder folder;
  const std::string mine = folder.write("mine.toml", "my work");
  const auto answering = [&](const char* answer) {
    std::istringstream keyboard(answer);
    std::ostringstream printed;
    Host host{.out = printed, .err = printed, .keyboard = &keyboard};
    return run(std::vector<std::string>{"save", "spiral", "--out", mine}, host);
  };
  for (const char* no : {"n\n", "\n", ""}) EXPECT_EQ(answering(no), 1);
  EXPECT_EQ(base::read_file(mine), "my work");
  EXPECT_EQ(answering("Y\n"), 0);
  EXPECT_EQ(base::read_file(mine), sim::open_builtin("spiral").text());
  EXPECT_THAT(folder.names(), testing::ElementsAre("mine.toml"));
}

TEST(Out, ADashIsStandardOutputAndNeverAFile) {
  const ScratchFolder folder;
  const WorkingIn here(folder.path());
  EXPECT_THAT(run_words({"table", "spiral", "--until", "1", "--out", "-"}).out,
              testing::StartsWith("lane,t,"));
  EXPECT_EQ(run_words({"save", "spiral", "--out", "-"}).out, sim::open_builtin("spiral").text());
  EXPECT_EQ(run_words({"shot", "spiral", "--until", "1", "--out", "-"}).status, 2);
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace phasebox::cli
