// What a valid file means.

#include <gmock/gmock.h>

#include <glm/common.hpp>

#include "scene/loading.hpp"
#include "scene/names.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Document, FillsInTheDefaults) {
  const Scene scene = load(R"(
particle = [{}, { name = "bob" }, {}]
wall = [{ point = [0, 0], normal = [3, 4] }]
caution = [{ expr = "p3.x" }])");
  EXPECT_THAT(scene.lanes, ElementsAre(Lane{"rk4", "", 0.01, 1e-6, true, 1, ContactMode::caution}));
  EXPECT_EQ(scene.particles[2], (Particle{"p3", Vec3{0}, Vec3{0}, 1, 0.05, false}));
  EXPECT_EQ(scene.cautions[0], (Caution{"caution1", "p3.x", std::nullopt, Direction::both}));
  EXPECT_EQ(scene.walls[0], (Wall{"wall1", Vec3{0}, Vec3{0}, Vec3(0.6, 0.8, 0), 0, 1, 0}));
}

TEST(Document, LanesAndSlidesInheritWhatTheyLeaveOut) {
  const Scene scene = load(R"(
parameters = { k = 1 }
simulation = { dt = 0.5, corrections = "converge", methods = ["heun"] }
contacts = { mode = "swept" }
view = { speed = 2, width = 3 }
lane = [{ method = "Euler", dt = 0.25, label = "small", contacts = "naive" }, { mystery = true }]
[[slide]]
dt = 2
parameters = { k = 3 }
view = { width = 5 }
[[slide]]
methods = ["verlet"]
sliders = ["dt", "k"])");
  constexpr int converge = Lane::until_converged;
  EXPECT_THAT(scene.lanes,
              ElementsAre(Lane{"euler", "small", 0.25, 1e-6, true, converge, ContactMode::naive},
                          Lane{"heun", "", 0.5, 1e-6, true, converge, ContactMode::swept, true}));
  EXPECT_EQ(scene.slides[0].lanes[0].dt, 2);
  EXPECT_EQ(scene.slides[0].parameters.at("k"), 3);
  EXPECT_EQ(scene.slides[0].view, (View{.width = 5, .speed = 2, .speed_chosen = true}));
  EXPECT_THAT(scene.slides[1].lanes,
              ElementsAre(Lane{"verlet", "", 0.5, 1e-6, true, converge, ContactMode::swept}));
}

TEST(Document, ParametersReachEveryNumber) {
  const Document document = elements::read(R"toml(
[parameters]
w = "sqrt(k)"
k = { value = 4, min = 0, max = 20 }
[[particle]]
mass = "k/2"
position = ["w", "0.5"])toml",
                                           "f");
  EXPECT_EQ(document.scene().parameters[0].name, "w");
  EXPECT_EQ(document.scene().particles[0].position, Vec3(2, 0.5, 0));

  const Scene moved = document.scene_with({{"k", 100}, {"other", 1}});
  EXPECT_EQ(moved.particles[0].position.x, 10);
  EXPECT_EQ(moved.particles[0].mass, 50);
  EXPECT_EQ(moved.parameters[0].max, document.scene().parameters[0].max);
  EXPECT_EQ(document.scene_with({{"w", 7}}).particles[0].position.x, 7);
  EXPECT_THAT([&] { document.scene_with({{"k", 0}}); },
              testing::ThrowsMessage<Error>(HasSubstr("f:6: mass")));
}

TEST(Particles, AreNumberedThroughGridsCloudsAndEmitters) {
  const Scene scene = load(R"(
emitter = [{ name = "jet", rate = 2, lifetime = 1.25 }]
cloud = [{ name = "gas", count = 2, min = [5, 5], max = [6, 6] }]
grid = [{ name = "net", count = [3, 2], origin = [1, 0], across = [1, 0], down = [0, 0, 2], pin = "corners" }]
particle = [{ fixed = true, velocity = [1, 1] }]
spring = [{ from = "net_5", to = "gas_1", stiffness = 1 }]
force = [{ on = ["gas", "p1"], value = [0, "-m"] }])");
  const std::vector<Body> bodies = starting_bodies(scene);
  ASSERT_EQ(bodies.size(), 1U + 6 + 2 + 4);
  EXPECT_EQ(bodies[0].velocity, Vec3{0});
  EXPECT_EQ(bodies[6].position, Vec3(3, 0, 2));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    EXPECT_EQ(find_particle(scene, particle_name(scene, i)), i);
    EXPECT_EQ(bodies[i].fixed, i == 0 || i == 1 || i == 3);
  }
  EXPECT_EQ(particle_name(scene, 9), "jet_0");
  for (const char* name : {"net_6", "net_01", "net_", "net", "_0"})
    EXPECT_FALSE(find_particle(scene, name)) << name;
  EXPECT_EQ(scene.springs[0].to.particle, 8U);
  EXPECT_THAT(*scene.forces[0].on, ElementsAre(7, 8, 0));
}

TEST(Particles, ASavedStateReplacesAGeneratorsOwn) {
  const auto bodies =
      starting_bodies(load("[[cloud]]\ncount = 1\nmin = [0, 0]\nmax = [1, 1]\nstate = [[1, 2, 3, 4, 5, 6]]"));
  EXPECT_EQ(bodies.at(0).position, Vec3(1, 2, 3));
  EXPECT_EQ(bodies.at(0).velocity, Vec3(4, 5, 6));
}

TEST(Cloud, NeverOverlapsAndKeepsToItsBoxAndSpeed) {
  for (const char* cloud :
       {"count = 500, min = [0, 0], max = [4, 4]", "count = 1300, min = [0, 0], max = [4, 4]",
        "count = 950, min = [0.5, 0.5], max = [3.8, 3.8]", "count = 25, min = [0, 2], max = [4, 2]",
        "count = 900, min = [1, 1, 0], max = [3, 3, 1]"}) {
    const Scene scene =
        load(std::string("particle = [{ position = [2, 2], radius = 0.5 }]\ncloud = [{ speed = 3, ") + cloud +
             " }]");
    const std::vector<Body> bodies = starting_bodies(scene);
    const Cloud& box = scene.clouds[0];
    ASSERT_EQ(bodies.size(), box.count + 1);
    double least_gap = 1;
    for (std::size_t i = 1; i < bodies.size(); ++i) {
      ASSERT_EQ(bodies[i].position, glm::clamp(bodies[i].position, box.min, box.max)) << cloud;
      ASSERT_NEAR(glm::length(bodies[i].velocity), 3, 1e-14);
      ASSERT_EQ(bodies[i].velocity.z == 0, box.planar);
      for (std::size_t j = 0; j < i; ++j) {
        least_gap = std::min(least_gap,
                             glm::distance(bodies[i].position, bodies[j].position) - 0.05 - bodies[j].radius);
      }
    }
    EXPECT_GE(least_gap, 0) << cloud;
  }
}

TEST(Cloud, IsTheSameEverywhere) {
  const auto body =
      starting_bodies(load("cloud = [{ count = 1, min = [0, 0], max = [1, 1], seed = 5489 }]")).at(0);
  // The first two outputs of the reference MT19937-64 from its default seed.
  EXPECT_EQ(body.position.x, static_cast<double>(14514284786278117030ULL >> 11) * 0x1p-53);
  EXPECT_EQ(body.position.y, static_cast<double>(4620546740167642908ULL >> 11) * 0x1p-53);
}

TEST(Cloud, IsNumberedFromTheBottomUpIfLarge) {
  const std::vector<Body> bodies = starting_bodies(load(R"(
particle = [{ position = [0, 99] }]
cloud = [{ count = 1001, min = [0, 0], max = [9, 9] }])"));
  EXPECT_EQ(bodies[0].position.y, 99);
  EXPECT_TRUE(std::ranges::is_sorted(std::span(bodies).subspan(1), {},
                                     [](const Body& body) { return body.position.y; }));
}

TEST(Names, DependOnWhereAnExpressionStands) {
  const Scene scene = load(R"(
parameters = { k = 1 }
variable = [{ name = "fuel" }]
particle = [{ name = "bob" }, { name = "nail", fixed = true }])");
  const Names names(scene);
  const auto uses_of = [&](const char* text) {
    std::string seen;
    for (const Use use : {Use::exact, Use::watch, Use::rule, Use::field})
      seen += names.check_expression(text, use) ? '-' : '+';
    return seen;
  };
  EXPECT_EQ(uses_of("k*t"), "++++");
  EXPECT_EQ(uses_of("fuel + nail.vz"), "-+++");
  EXPECT_EQ(uses_of("dt"), "--+-");
  EXPECT_EQ(uses_of("m*vx"), "---+");
  EXPECT_EQ(uses_of("bob.m"), "----");
  EXPECT_THAT(names.on_offer(Use::rule), testing::IsSupersetOf({"k", "fuel", "t", "dt", "bob.vx"}));
  EXPECT_THAT(names.on_offer(Use::watch), Not(Contains("dt")));

  EXPECT_FALSE(names.check_assignment("bob.vx = fuel*dt"));
  for (const char* text : {"k = 1", "t = 0", "pi = 3", "nail.x = 0", "x = 1"})
    EXPECT_TRUE(names.check_assignment(text)) << text;
  const auto error = names.check_assignment("fuel = 1 + bbo.x");
  ASSERT_TRUE(error);
  EXPECT_EQ(std::pair(error->offset, error->length), (std::pair<std::size_t, std::size_t>(11, 5)));
  EXPECT_THAT(error->what(), HasSubstr("did you mean \"bob\""));
}

}  // namespace
}  // namespace phasebox::scene
