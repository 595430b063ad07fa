#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cli/running.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// Three steps of Euler on the scene "spiral".
constexpr const char* euler_table = "t x y\n0 1 0\n0.1 1.0000 0.1000\n0.2 0.9900 0.2000\n0.3 0.9700 0.2990\n";

TEST(DiagnoseCommand, GradesAClassIntoASpreadsheet) {
  const ScratchFolder folder;
  const WorkingIn there(folder.path());
  folder.write("=1+1.txt", euler_table);
  folder.write("007", "no numbers");
  EXPECT_EQ(run_words({"diagnose", "spiral", "=1+1.txt", "--expect", "euler"}).status, 0);
  const Outcome outcome =
      run_words({"diagnose", "spiral", "007", "missing", "=1+1.txt", "--expect", "euler", "--csv", "-"});
  EXPECT_EQ(outcome.status, 3);
  const std::vector<std::string> rows = split(outcome.out, '\n');
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0],
            "file,rows,dt,digits,columns,verdict,methods,mistakes,first_bad_row,error,message,passed");
  EXPECT_THAT(rows[1], StartsWith("'007,0,,0,,unreadable,"));
  EXPECT_THAT(rows[2], HasSubstr("unreadable"));
  EXPECT_THAT(rows[3], StartsWith("'=1+1.txt,4,0.1,5,t bob.x bob.y,matches,euler,"));
  EXPECT_TRUE(rows[3].ends_with(",true"));
}

TEST(DiagnoseCommand, RefusesWhatCannotBeMeant) {
  const ScratchFolder folder;
  const std::string table = folder.write("table.txt", euler_table);
  EXPECT_EQ(run_words({"diagnose", "spiral"}).status, 2);
  EXPECT_THAT(run_words({"diagnose", "spiral", table, "--expect", "rk5"}).err,
              HasSubstr("--expect: unknown method"));
  EXPECT_EQ(run_words({"diagnose", "spiral", table, "--csv", table}).status, 2);
  EXPECT_EQ(base::read_file(table), euler_table);
}

TEST(DiagnoseCommand, DataIsOneMoreLane) {
  const ScratchFolder folder;
  const std::string table = folder.write("mine.txt", "t x y\n0 1 0\n0.3 0.5 0.25\n1 0.1 0.9\n");
  const std::string plot = folder.file("plot.csv");
  const Outcome outcome =
      run_words({"plot", "spiral", "--data", table, "--until", "2", "--plot", "position", "--out", plot});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(base::read_file(plot), HasSubstr("mine.txt,0.3,0.5\nmine.txt,1,0.1\n"));
  EXPECT_THAT(base::read_file(plot), HasSubstr("Forward Euler"));
  EXPECT_EQ(
      run_words({"plot", "spiral", "--data", table, "--until", "1", "--plot", "convergence", "--out", plot})
          .status,
      0);
  EXPECT_THAT(base::read_file(plot), testing::Not(HasSubstr("mine.txt")));
  EXPECT_THAT(run_words({"spiral", "--data", folder.write("empty.txt", "")}).err, HasSubstr("no numbers"));
}

#ifndef _WIN32
/// "mistake rk4 stage", for what a shell command prints.
std::string summary_of(const std::string& scene, const std::string& command, const std::string& method) {
  const ScratchFolder folder;
  const std::string file = folder.file("out.txt");
  EXPECT_EQ(std::system((command + " >'" + file + "'").c_str()), 0);  // NOLINT(bugprone-command-processor)
  const auto verdict =
      nlohmann::json::parse(run_words({"diagnose", scene, file, "--json"}).out).at("files").at(0);
  EXPECT_THAT(verdict.at("methods").get<std::vector<std::string>>(), testing::Contains(method)) << verdict;
  std::string summary = verdict.at("verdict");
  for (const auto& mistake : verdict.at("mistakes")) summary += " " + mistake.at("kind").get<std::string>();
  return summary;
}

TEST(DiagnoseCommand, JudgesAProgramInPerl) {
  const auto with = [](const std::string& slip) {
    return summary_of("probe", "perl tests/diagnose/programs/runge_kutta.pl " + slip, "rk4");
  };
  EXPECT_EQ(with(""), "matches");
  EXPECT_EQ(with("sign"), "mistake parameter");
  EXPECT_EQ(with("clock"), "mistake time");
  EXPECT_EQ(with("k1"), "mistake stage");
  EXPECT_EQ(with("weights"), "mistake weight");
}

TEST(DiagnoseCommand, JudgesAProgramInAwk) {
  const auto with = [](const std::string& slip) {
    return summary_of("spiral", "awk -v slip=" + slip + " -f tests/diagnose/programs/verlet.awk", "verlet");
  };
  EXPECT_EQ(with(""), "matches");
  EXPECT_EQ(with("start"), "mistake start");
  EXPECT_EQ(with("late"), "mistake rows");
  EXPECT_EQ(with("kick"), "mistake weight");
}
#endif

}  // namespace
}  // namespace phasebox::cli
