// Pairs, springs with a potential, and attraction.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>
#include <numbers>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "scene/edit/names.hpp"
#include "support/runs.hpp"

namespace phasebox::elements {
namespace {

using testing_support::model_of;
using testing_support::Ran;

std::string atoms(int count, const std::string& more) {
  return fmt::format(
      "simulation = {{dt = 0.005, methods = ['verlet']}}\n"
      "cloud = [{{name = 'gas', count = {0}, min = [0, 0, 0], max = [{1}, {1}, {1}], radius = 0.5, speed = "
      "2}}]\n{2}\n",
      count, 1.3 * std::cbrt(count), more);
}

const std::string lennard_jones = "pair = [{potential = '4*(r^-12 - r^-6)', cutoff = 2.5}]";

std::string refusal_of(const std::string& text) {
  try {
    read(text, "test.toml");
  } catch (const scene::Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Pair, MatchesADirectSumAfterItsListHasBeenRemadeManyTimes) {
  Ran run(atoms(200, lennard_jones), 0.6);
  const auto energy_at = [](double r) { return 4 * (std::pow(r, -12) - std::pow(r, -6)); };
  double potential = 0;
  for (std::size_t i = 0; i < 200; ++i) {
    Vec3 force(0);
    for (std::size_t j = 0; j < 200; ++j) {
      const double r = glm::distance(run.x(i), run.x(j));
      if (i == j || r >= 2.5) continue;
      potential += (energy_at(r) - energy_at(2.5)) / 2;
      force += (48 * std::pow(r, -14) - 24 * std::pow(r, -8)) * (run.x(i) - run.x(j));
    }
    ASSERT_LT(glm::distance(run.lane.acceleration(i), force), 1e-10) << i;
  }
  EXPECT_NEAR(run.lane.energy().potential, potential, 1e-9);
}

TEST(Pair, GivesTheSameBitsWhateverTheAgeOfItsList) {
  const auto model = model_of(atoms(100, lennard_jones));
  Ran run(model, 0);
  const physics::Support support;
  physics::Dynamics old(*model, {}, support);
  for (int step = 0; step < 12; ++step) {
    run.lane.step();
    physics::Slope kept;
    physics::Slope fresh;
    old.evaluate(run.state().u, 0, kept);
    physics::Dynamics(*model, {}, support).evaluate(run.state().u, 0, fresh);
    ASSERT_TRUE(std::ranges::equal(kept.du, fresh.du));
    ASSERT_EQ(kept.tally.potential, fresh.tally.potential);
  }
}

TEST(Pair, GivesKeplersOrbitAndActsOnlyOnThoseNamed) {
  // Two unit masses 2 apart, in U = -4/r, circle at speed 1. The parameter r is not the distance.
  Ran run(R"(parameters = {r = 7, G = 4}
particle = [{position = [1, 0], velocity = [0, 1]}, {position = [-1, 0], velocity = [0, -1]}, {position = [0, "r"]}]
pair = [{potential = "-G/r", on = ["p2", "p1"]}])",
          std::numbers::pi / 2);
  EXPECT_LT(glm::distance(run.x(0), Vec3(0, 1, 0)), 1e-8);
  EXPECT_EQ(run.x(2), Vec3(0, 7, 0));
}

TEST(Pair, BooksAChangingPotentialAsWorkAndWaitsForEmittedParticles) {
  Ran run(R"toml(particle = [{position = [1, 0]}, {fixed = true}]
emitter = [{position = [9, 9], velocity = [9, 0], rate = 1}]
pair = [{potential = "(2 + sin(t))*r^2", cutoff = 3}])toml",
          1.5);
  EXPECT_GT(std::abs(run.lane.energy().work), 1);
  EXPECT_NEAR(run.lane.energy().error(), 0, 1e-7);
}

TEST(SpringPotential, IsHookesLawWhenItSaysSo) {
  const auto scene = [](const char* spring, const char* grid) {
    return fmt::format(R"(world = {{gravity = [0, -3, 1]}}
particle = [{{position = [1, 2]}}]
spring = [{{from = [0, 0], to = "p1", damping = 0.3, {0}}}, {{from = "p1", to = "g_4", {0}}}]
grid = [{{name = "g", count = [3, 2], across = [1, 0], down = [0, -1], shear = false, pin = "first", {1}}}])",
                       spring, grid);
  };
  for (const char* method : {"rk4", "linearized-euler"}) {
    Ran typed(scene("potential = '5*(r - 2)^2'", "potential = '20*(r - 1)^2'"), 1, method);
    Ran plain(scene("stiffness = 10, rest_length = 2", "stiffness = 40"), 1, method);
    EXPECT_LT(ode::scaled_error(typed.state().u, plain.state().u, 1), 1e-12) << method;
    EXPECT_NEAR(typed.lane.energy().total, plain.lane.energy().total, 1e-11) << method;
  }
}

TEST(Potentials, SayWhatIsWrong) {
  const std::string two = "particle = [{}, {position = [1, 0]}]\n";
  for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"pair = [{potential = 'x^2'}]", "only the distance r"},
           {"pair = [{potential = 'r*sum(m)'}]", "cannot be seen"},
           {"pair = [{potential = 'log(2 - r)', cutoff = 3}]", "no finite value"},
           {"pair = [{potential = 'r', cutoff = 0}]", "cutoff"},
           {"spring = [{from = 'p1', to = 'p2'}]", "stiffness"},
           {"spring = [{from = 'p1', to = 'p2', potential = 'r', stiffness = 1}]", "takes the place of"},
           {"spring = [{from = 'p1', to = 'p2', potential = 'r', rest_length = 1}]", "has no effect"}}) {
    EXPECT_THAT(refusal_of(two + text), testing::HasSubstr(cause)) << text;
  }
}

TEST(Potentials, KeepTheirDistanceWhenAParameterIsRenamed) {
  const scene::Document document = read(
      "parameters = {r = 1, k = 2}\nparticle = [{mass = 'r'}]\npair = [{potential = 'k*r'}]", "test.toml");
  scene::Draft draft(document.text());
  scene::rename_parameter(draft, document.scene(), "r", "size");
  EXPECT_THAT(draft.text(), testing::HasSubstr("k*r"));
  const scene::Document renamed = read(draft.text(), "test.toml");
  EXPECT_THROW(scene::rename_parameter(draft, renamed.scene(), "k", "r"), std::invalid_argument);
}

TEST(Attraction, MatchesADirectSumOverSeveralBlocks) {
  Ran run(atoms(530,
                "world = {attraction = 3, softening = 0.1}\nparticle = [{fixed = true, mass = 9, position = "
                "[-1, 0]}]"),
          0);
  double potential = 0;
  for (std::size_t i = 1; i <= 530; ++i) {
    Vec3 pull(0);
    for (std::size_t j = 0; j <= 530; ++j) {
      const Vec3 d = run.x(j) - run.x(i);
      const double s = std::sqrt(glm::dot(d, d) + 0.01);
      pull += (j == 0 ? 27 : 3) / (s * s * s) * d;
      if (j < i) potential -= (j == 0 ? 27 : 3) / s;
    }
    ASSERT_LT(glm::distance(run.lane.acceleration(i), pull), 1e-11) << i;
  }
  EXPECT_NEAR(run.lane.energy().potential / potential, 1, 1e-12);
}

TEST(Results, DependNeitherOnTheVectorWidthNorOnTheThreads) {
  for (const std::string& text :
       {atoms(2100, lennard_jones), atoms(531, "world = {attraction = 1, gravity = [0, -1], drag = 0.1}"),
        atoms(2601, "force = [{value = ['sin(y)*exp(-x/9)', 'mean(y) - y', '-vz*abs(vz)']}]"),
        std::string("cloud = [{count = 2601, min = [0, 0, 0], max = [9, 9, 9], radius = 0}]\n"
                    "flow = {velocity = ['sin(y)*cos(z)', 'x^3/99', 'atan(z)']}"),
        std::string("world = {gravity = [0, -9, 1]}\n"
                    "grid = [{count = [37, 23], stiffness = 90, damping = 0.2, pin = 'corners'}]"),
        std::string("simulation.methods = ['backward-euler']\nworld.gravity = [0, -9, 1]\n"
                    "grid = [{count = [23, 17], stiffness = 900, damping = 0.2, pin = 'corners'}]"),
        std::string("simulation.methods = ['backward-euler']\nworld.gravity = [0, -9, 1]\n"
                    "grid = [{count = [23, 17], stiffness = 900, damping = 20, pin = 'corners'}]")}) {
    const auto model = model_of(text);
    const auto outcome = [&] {
      Ran run(model, 0.01);
      const step::Energy energy = run.lane.energy();
      std::vector<double> all(run.state().u.begin(), run.state().u.end());
      all.insert(all.end(), {energy.kinetic, energy.potential, energy.total, energy.dissipated, energy.work});
      return all;
    };
    const std::vector<double> expected = outcome();
    const base::ThreadLimit one(1);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(outcome() == expected) << hwy::TargetName(target) << '\n' << text;
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Scenes, TheOuterPlanetsKeepTheirOrbitsOnlyUnderSymplecticMethods) {
  const auto model = model_of(base::read_file("scenes/outer-planets.toml"));
  const auto jupiter_after = [&](std::size_t index, double days) {
    step::Lane lane(model, model->scene().lanes[index]);
    EXPECT_NEAR(lane.energy().total, -3.2155e-8, 1e-12);
    lane.run_until(days);
    return glm::distance(lane.position(1), lane.position(0));
  };
  EXPECT_GT(jupiter_after(0, 20'000), 6);
  EXPECT_LT(jupiter_after(1, 10'000), 4.8);
  EXPECT_NEAR(jupiter_after(2, 200'000), 5.2, 0.7);
  EXPECT_NEAR(jupiter_after(3, 200'000), 5.2, 0.5);
}

TEST(Scenes, TheDropsSpeedsBecomeMaxwells) {
  // In the plane, the mean of v⁴ is then twice the square of the mean of v². At the start the two are equal.
  Ran run(base::read_file("scenes/atom-drop.toml"), 2);
  double squares = 0;
  double fourths = 0;
  for (std::size_t i = 0; i < 600; ++i) {
    squares += glm::dot(run.v(i), run.v(i)) / 600;
    fourths += std::pow(glm::dot(run.v(i), run.v(i)), 2) / 600;
  }
  EXPECT_NEAR(fourths / (squares * squares), 2, 0.25);
  EXPECT_LT(std::abs(run.lane.energy().error()), 0.01 * run.lane.energy().kinetic);
}

TEST(Refusals, NameWhatCannotBeMeant) {
  const std::string bead = "[[particle]]\nname = 'a'\n";
  EXPECT_THAT(refusal_of(bead + "path = ['t', '0']<"), testing::HasSubstr(":3:"));
  EXPECT_THAT(refusal_of("particle = [{path = 1}, {path = 1}]"), testing::HasSubstr(":1: path"));
  EXPECT_THAT(refusal_of(bead + "fixed = true\npath = ['t', '0']"),
              testing::HasSubstr(":3: fixed contradicts"));
  EXPECT_THAT(refusal_of(bead + "[[wire]]\non = 'a'\nexpr = 'y == x^2'"),
              testing::HasSubstr(":5: expr is a comparison"));
  EXPECT_THAT(refusal_of("[[wall]]\ncenter = [0, 0]\nradius = 1\nmotion = ['1/t', '0']"),
              testing::HasSubstr(":4: motion is not a finite"));
  EXPECT_THAT(refusal_of("[[plot]]\nname = 'p'\nexpr = ['t', '2*t']\nlabels = ['one']"),
              testing::HasSubstr(":4: labels must have one for each"));
}

}  // namespace
}  // namespace phasebox::elements
