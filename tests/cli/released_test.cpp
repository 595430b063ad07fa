// The part of tests/released that needs the whole program.

#include <gmock/gmock.h>

#include <cstdlib>

#include "cli/running.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

TEST(Released, AnAuthorsPlotAndParametersWinOverBuiltInNames) {
  const std::vector<std::string> then = split(base::read_file("tests/released/0.1.0/constraints.csv"), '\n');
  const ScratchFolder folder;
  std::filesystem::copy("tests/released/0.1.0/scenes/own-names.toml", folder.path());
  const WorkingIn here(folder.path());
  constexpr const char* typed =
      "cd . && \"" PHASEBOX_PROGRAM "\" plot own-names.toml --until 0.1 --plot constraints --out plot.csv";
  ASSERT_EQ(std::system(typed), 0);  // NOLINT(bugprone-command-processor)

  const std::vector<std::string> now = split(base::read_file("plot.csv"), '\n');
  ASSERT_EQ(now.size(), then.size());
  EXPECT_EQ(now[0], then[0]);
  for (std::size_t i = 1; i < now.size(); ++i) {
    const std::vector<std::string> was = split(then[i], ',');
    const std::vector<std::string> is = split(now[i], ',');
    EXPECT_EQ(is.at(0), was[0]);
    for (const std::size_t j : {1U, 2U}) EXPECT_NEAR(std::stod(is.at(j)), std::stod(was[j]), 1e-9);
  }
}

}  // namespace
}  // namespace phasebox::cli
