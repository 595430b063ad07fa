// The scene here is x'' = -4x from x = 1. With z = x - i v/2, a step of Euler multiplies z by 1 + 2hi.

#include <gmock/gmock.h>

#include <complex>
#include <locale>
#include <nlohmann/json.hpp>
#include <thread>
#ifndef _WIN32
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#endif

#include "base/number.hpp"
#include "cli/running.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

constexpr const char* spring = R"toml(# A comment to keep.
parameters = { k = 4 }
simulation = { dt = 0.1 }
lane = [{ method = "euler", label = "=1+1 \"é\"" }, { method = "rk4" }]
particle = [{ name = "bob", position = [1, 0] }]
spring = [{ from = "bob", to = [0, 0], stiffness = "k", rest_length = 0 }]
variable = [{ name = "age" }]
rule = [{ do = ["age = age + dt"] }]
)toml";

std::vector<std::string> keys_of(const json& object) {
  std::vector<std::string> keys;
  for (const auto& item : object.items()) keys.push_back(item.key());
  return keys;
}

class Commands : public testing::Test {
 protected:
  Commands() { folder.write("пружина.toml", spring); }

  static Outcome run(std::string_view line) { return run_words(split_words(line)); }

  static json json_of(const std::string& line) {
    const Outcome outcome = run(line + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out);
  }

  ScratchFolder folder;
  WorkingIn there{folder.path()};
};

TEST_F(Commands, SimulateReportsEveryField) {
  const json lane = json_of("simulate пружина.toml --until 1")["lanes"][0];
  EXPECT_THAT(keys_of(lane),
              UnorderedElementsAre("method", "label", "dt", "status", "message", "warnings", "t", "steps",
                                   "rejected", "evaluations", "seconds", "energy", "particles", "variables",
                                   "events", "constraint_error"));
  EXPECT_THAT(keys_of(lane["energy"]), UnorderedElementsAre("initial", "final", "kinetic", "potential",
                                                            "dissipated", "work", "error"));
  EXPECT_EQ(lane["label"], "=1+1 \"é\"");
  EXPECT_EQ(lane["status"], "ok");
  EXPECT_EQ(lane["t"], 1.0);
  EXPECT_EQ(lane["steps"], 10);
  EXPECT_EQ(lane["evaluations"], 10);
  const std::complex<double> z = std::pow(std::complex(1.0, 0.2), 10);
  EXPECT_NEAR(lane["particles"][0]["position"][0], z.real(), 1e-13);
  EXPECT_NEAR(lane["particles"][0]["velocity"][0], -2 * z.imag(), 1e-13);
  EXPECT_NEAR(lane["energy"]["error"], 2 * std::norm(z) - 2, 1e-13);
  EXPECT_NEAR(lane["variables"]["age"], 1, 1e-14);

  const json brief = json_of("simulate пружина.toml --until 0 --brief")["lanes"][1];
  EXPECT_FALSE(brief.contains("particles") || brief.contains("events"));
  EXPECT_EQ(brief["label"], "rk4");
  EXPECT_EQ(brief["steps"], 0);
  EXPECT_THAT(run("simulate пружина.toml --until 1").out, HasSubstr(base::format_digits(z.real(), 6)));
}

TEST_F(Commands, OverridesReachTheLanes) {
  const json lanes =
      json_of("simulate пружина.toml --until 1/2 --method EULER --method heun --dt 0,5 --set k=9 --threads 1")
          ["lanes"];
  ASSERT_EQ(lanes.size(), 2U);
  EXPECT_EQ(lanes[0]["method"], "euler");
  EXPECT_EQ(lanes[0]["particles"][0]["velocity"][0], -4.5);

  const auto window = run("пружина.toml --cautions off --contacts swept --tolerance 1e-3").window;
  ASSERT_TRUE(window);
  EXPECT_EQ(window->lanes[1], (scene::Lane{"rk4", "", 0.1, 1e-3, false, 1, scene::ContactMode::swept}));
  EXPECT_EQ(run("").window->document.file(), "spiral");
}

TEST_F(Commands, EventsAndBlowUpsAreResults) {
  folder.write("car.toml",
               "simulation = { dt = 1 }\nparticle = [{ position = [16, 0], velocity = [20, 0] }]\n"
               "caution = [{ name = \"wall\", expr = \"1000 - p1.x\", threshold = 2 }]");
  const json event = json_of("simulate car.toml --until 50 --method euler")["lanes"][0]["events"].at(0);
  EXPECT_EQ(event, json::parse(R"({"t": 49.25, "kind": "caution", "name": "wall", "value": -1})"));

  const json lanes =
      json_of("simulate пружина.toml --until 1e4 --dt 10 --method euler --method backward-euler")["lanes"];
  EXPECT_EQ(lanes[0]["status"], "diverged");
  EXPECT_NE(lanes[0]["message"], "");
  EXPECT_EQ(lanes[1]["t"], 1e4);
  EXPECT_EQ(json_of("simulate пружина.toml --until 1 --dt 1e-30 --method euler")["lanes"][0]["status"],
            "stalled");
}

TEST_F(Commands, CsvHasARowForEachStartAndStep) {
  ASSERT_EQ(run("simulate пружина.toml --until 0.25 --dt 0.125 --csv out.csv").status, 0);
  const std::vector<std::string> rows = split(base::read_file("out.csv"), '\n');
  ASSERT_EQ(rows.size(), 7U);
  EXPECT_EQ(rows[0], "lane,t,dt,energy,energy_error,bob.x,bob.y,bob.z,bob.vx,bob.vy,bob.vz,age");
  EXPECT_EQ(rows[2], R"("'=1+1 ""é""",0.125,0.125,2.125,0.125,1,0,0,-0.5,0,0,0.125)");
  EXPECT_EQ(rows[4], "rk4,0,0,2,0,1,0,0,0,0,0,0");
  EXPECT_EQ(run("simulate пружина.toml --until 0.25 --dt 0.125 --csv -").out, base::read_file("out.csv"));
}

TEST_F(Commands, TheLocaleChangesNothing) {
  struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const char* line = "simulate пружина.toml --until 1.5 --dt 1e-3 --set k=2.5*2";
  const std::string plain = run(line).out;
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
  const std::string local = run(line).out;
  std::locale::global(before);
  EXPECT_THAT(plain, HasSubstr("1500"));
  EXPECT_EQ(local, plain);
}

TEST_F(Commands, SweepWritesOneTable) {
  const json rows = json_of("sweep пружина.toml --until 1 --over k --from 1 --to 9 --count 3 --error");
  ASSERT_EQ(rows.size(), 6U);
  for (std::size_t i = 0; i < 3; ++i) {
    const double k = 1 + 4 * static_cast<double>(i);
    const double w = std::sqrt(k);
    const std::complex<double> z = std::pow(std::complex(1.0, 0.1 * w), 10);
    EXPECT_EQ(rows[i]["k"], k);
    EXPECT_NEAR(rows[i]["bob.x"], z.real(), 1e-13);
    EXPECT_NEAR(rows[i]["error"],
                std::max(std::abs(z.real() - std::cos(w)), w * std::abs(z.imag() - std::sin(w))), 1e-10);
  }
  const std::string csv =
      run("sweep пружина.toml --until 1 --method rk4 --over dt --from 0.1 --to 0.001 --count 3 --log --csv -")
          .out;
  EXPECT_THAT(split(csv, '\n'),
              ElementsAre(StartsWith("lane,status,dt,t,steps,"), StartsWith("rk4,ok,0.1,1,10,"),
                          StartsWith("rk4,ok,0.01,1,100,"), StartsWith("rk4,ok,0.001,1,1000,")));
}

TEST_F(Commands, ConvergeAndStabilityAgreeWithTheory) {
  const json lanes = json_of("converge пружина.toml --until 1 --dt 0.02 --levels 3")["lanes"];
  EXPECT_NEAR(lanes[0]["order"], 1, 0.1);
  EXPECT_NEAR(lanes[1]["order"], 4, 0.1);
  EXPECT_THAT(keys_of(lanes[1]["points"].at(2)), UnorderedElementsAre("dt", "error", "evaluations", "used"));
  EXPECT_EQ(lanes[1]["points"][2]["evaluations"], 800);

  const json study = json_of("stability пружина.toml --method euler --method rk4 --method backward-euler");
  EXPECT_NEAR(std::abs(study["eigenvalues"][0][1].get<double>()), 2, 1e-9);
  EXPECT_NEAR(study["lanes"][0]["growth"], std::sqrt(1.04), 1e-9);
  EXPECT_EQ(study["lanes"][0]["stable"], false);
  EXPECT_EQ(study["lanes"][0]["max_dt"], 0);
  EXPECT_NEAR(study["lanes"][1]["max_dt"], std::sqrt(2.0), 1e-5);
  EXPECT_TRUE(study["lanes"][2]["max_dt"].is_null());
}

TEST_F(Commands, ListsWhatIsBuiltIn) {
  const json methods = json_of("methods");
  EXPECT_EQ(methods.size(), 24U);
  EXPECT_THAT(keys_of(methods[0]), UnorderedElementsAre("id", "name", "order", "implicit", "symplectic",
                                                        "adaptive", "needs_acceleration"));
  const json scenes = json_of("scenes");
  ASSERT_FALSE(scenes.empty());
  for (const json& scene : scenes) {
    EXPECT_NE(scene["title"], "");
    EXPECT_THAT(run("check " + scene["name"].get<std::string>()).out, HasSubstr(": ok"));
  }
  EXPECT_THAT(run("--help").out, testing::AllOf(HasSubstr("simulate"), HasSubstr("radau5")));
  EXPECT_THAT(run("sweep --help").out, HasSubstr("--over"));
  EXPECT_THAT(run("--version").out, StartsWith("phasebox "));
}

TEST_F(Commands, SaveKeepsTheText) {
  ASSERT_EQ(run("save пружина.toml --out copy.toml").status, 0);
  ASSERT_EQ(run("save copy.toml --out copy.toml").status, 0);
  EXPECT_EQ(base::read_file("copy.toml"), spring);
  const Outcome nowhere = run("save copy.toml --out no/copy.toml");
  EXPECT_EQ(nowhere.status, 1);
  EXPECT_THAT(nowhere.err, HasSubstr("no/copy.toml"));
}

TEST_F(Commands, AScenesOwnMethodTakesTheBuiltInOnesPlace) {
  folder.write("own.toml",
               "simulation.dt = 0.5\nvariable = [{ name = 'y', value = 1, rate = 'y' }]\n"
               "tableau = [{ name = 'rk4', a = [[0]], b = [1] }]");
  EXPECT_EQ(json_of("simulate own.toml --until 1 --method rk4")["lanes"][0]["variables"]["y"], 1.5 * 1.5);
}

TEST_F(Commands, BadInputGivesStatus2AndItsCause) {
  folder.write("bad.toml",
               "[simulation]\nmethods = [\"eulr\",\n  \"verlet\"]\n[flow]\nvelocity = [1, "
               "0]\n[[particle]]\nmass = 0\n");
  EXPECT_THAT(split(run("check bad.toml").err, '\n'),
              ElementsAre(testing::AllOf(StartsWith("bad.toml:2: "), HasSubstr("\"euler\"")),
                          StartsWith("bad.toml:3: "), StartsWith("bad.toml:7: ")));
  folder.write("empty.toml", "");
  const std::string good = "simulate пружина.toml --until 1 ";
  for (const auto& [line, cause] : std::vector<std::pair<std::string, const char*>>{
           {"bad.toml", "bad.toml:7"},
           {"check empty.toml", "nothing that moves"},
           {"check empty", "empty.toml"},
           {"check spirl", "\"spiral\""},
           {"check .", "folder"},
           {"simulat spiral", "\"simulate\""},
           {"simulate spiral", "--until"},
           {"simulate spiral --until", "--until"},
           {"simulate spiral --until -1", "0 or more"},
           {"simulate spiral --until nan", "not a finite number"},
           {"converge spiral --until 0", "greater than 0"},
           {"shot spiral --until 1 --out a.png --size 10", "1600x900"},
           {"sweep spiral --until 1 --over dt --from 0 --to 1", "greater than 0"},
           {"sweep пружина.toml --until 1 --over kk --from 1 --to 2", "\"k\""},
           {good + "--dt 0", "greater than 0"},
           {good + "--dt 1,000", "decimal comma"},
           {good + "--jsno", "\"--json\""},
           {good + "--method euler rk4", "unexpected"},
           {good + "--method semi-implicit", "linearized-euler"},
           {good + "--set k", "PARAMETER=VALUE"},
           {good + "--set K=1", "\"k\""},
           {good + "--set k=-1", "пружина.toml:6: stiffness"},
           {good + "--contacts soft", "swept"},
           {good + "--threads 0", "--threads"},
           {good + "--csv пружина.toml", "the scene itself"}}) {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << line;
    EXPECT_EQ(outcome.out, "") << line;
  }
  EXPECT_THAT(folder.names(), ElementsAre("bad.toml", "empty.toml", "пружина.toml"));
}

#ifndef _WIN32

TEST_F(Commands, CtrlCLeavesTheOldFileAndNoOther) {
  folder.write("out.csv", "old");
  std::vector<std::string> words = split_words("phasebox simulate пружина.toml --until 1e5 --csv out.csv");
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  std::array<char*, 1> no_variables{};
  pid_t child = 0;
  const auto handler = std::signal(SIGINT, SIG_DFL);  // A shell ignores it in a background job.
  ASSERT_EQ(posix_spawn(&child, PHASEBOX_PROGRAM, nullptr, nullptr, argv.data(), no_variables.data()), 0);
  std::signal(SIGINT, handler);
  for (int wait = 0; wait < 5000 && folder.names().size() < 4; ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  EXPECT_EQ(folder.names().size(), 4U) << "with the draft and its lock";

  kill(child, SIGINT);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
  EXPECT_THAT(folder.names(), ElementsAre("out.csv", "пружина.toml"));
  EXPECT_EQ(base::read_file("out.csv"), "old");
}

#endif

TEST(Csv, AVariableNeverRepeatsAColumn) {
  const ScratchFolder folder;
  const std::string scene = folder.write("scene.toml", R"(variable = [
    { name = "energy", value = 0b101 }, { name = "lane", value = 0o17 }, { name = "fuel", value = 0xff }])");
  EXPECT_THAT(run_words({"simulate", scene, "--until", "0", "--csv", "-"}).out,
              testing::StartsWith("lane,t,dt,energy,energy_error,variable.energy,variable.lane,fuel\n"
                                  "rk4,0,0,0,0,5,15,255\n"));
}

}  // namespace
}  // namespace phasebox::cli
