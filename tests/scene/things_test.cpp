#include "scene/edit/things.hpp"

#include <gmock/gmock.h>

#include "elements/registry.hpp"
#include "scene/edit/state.hpp"

namespace phasebox::scene {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Document sample() {
  return elements::read(R"(# A teacher's remark.
title = "k and p2"

[parameters]
k = 40  # stiff
L = { value = 2, min = 1, max = 3 }

[simulation]
dt = "0.4/k"
methods = ["euler"]

[[particle]]
position = ["L", 0]

[[particle]]
position = [0, -1]

[[particle]]
position = [3, 4]

[[grid]]
count = [2, 1]

[[spring]]
from = "p1"
to = "p2"
stiffness = "2*k"

[[spring]]
from = "p3"
to = [0, 0]
stiffness = "k"

[[force]]
on = ["p2", "grid1_1", "p3"]
value = ["-k*x", "0"]

[[caution]]
expr = "p2.y + 1e2"

[[caution]]
expr = "p3.y - grid1_0.y"

[[plot]]
name = "height"
expr = "p2.y"

[view]
plots = ["energy", "height"]
focus = "p2"

[[slide]]
parameters = { k = 10 }
sliders = ["k", "caution1"]
)",
                        "sample");
}

template <class Edit>
Document edited(const Document& document, Edit edit) {
  Draft draft(document.text());
  edit(draft, document.scene());
  return elements::read(draft.text(), "edited");
}

Thing table_at(const char* table, std::size_t index) { return {find_kind(sample().scene(), table), index}; }

Settings settings_of(const Scene& scene) { return {.lanes = scene.lanes, .view = scene.view}; }

TEST(EditThings, ErasingTakesWhatDependsOnItAndKeepsDefaultNames) {
  const Document after = edited(sample(), [](Draft& draft, const Scene& scene) {
    erase(draft, scene, std::vector<Thing>{table_at("particle", 1)});
  });
  const Scene& scene = after.scene();
  ASSERT_EQ(scene.particles.size(), 2);
  EXPECT_EQ(scene.particles[1].name, "p3");
  ASSERT_EQ(scene.springs.size(), 1);
  EXPECT_EQ(scene.springs[0].from.particle, 1);
  EXPECT_THAT(*scene.forces.at(0).on, testing::UnorderedElementsAre(3, 1));
  ASSERT_EQ(scene.cautions.size(), 1);
  EXPECT_EQ(scene.cautions[0].name, "caution2");
  EXPECT_TRUE(scene.plots.empty());
  EXPECT_THAT(scene.view.plots, ElementsAre("energy"));
  EXPECT_EQ(scene.view.focus, "");
  EXPECT_THAT(*scene.slides.at(0).sliders, ElementsAre("k"));
}

TEST(EditThings, RenamingReachesEveryUseAndNoProse) {
  Document after = edited(sample(), [](Draft& draft, const Scene& scene) {
    rename(draft, scene, table_at("particle", 1), "bob");
    rename(draft, scene, table_at("grid", 0), "rope");
    rename_parameter(draft, scene, "k", "stiffness");
  });
  EXPECT_EQ(after.scene().title, "k and p2");
  EXPECT_EQ(after.scene().springs, sample().scene().springs);
  EXPECT_EQ(after.scene().cautions[0].expression, "bob.y + 1e2");
  EXPECT_EQ(after.scene().cautions[1].expression, "p3.y - rope_0.y");
  EXPECT_EQ(after.scene().slides[0].parameters.at("stiffness"), 10);
  EXPECT_THAT(after.text(), HasSubstr("stiffness = 40  # stiff\nL ="));

  after = edited(
      after, [](Draft& draft, const Scene& scene) { erase_parameter(draft, scene, scene.parameters[0]); });
  EXPECT_EQ(after.scene().springs[0].stiffness, 80);
  EXPECT_THAT(*after.scene().slides[0].sliders, ElementsAre("caution1"));
}

TEST(EditThings, MovingKeepsExpressions) {
  const auto moved = [](const Document& document, Vec3 by) {
    return edited(document, [&](Draft& draft, const Scene&) {
      move(draft, std::vector<Move>{{table_at("particle", 0), by}});
    });
  };
  const Document once = moved(sample(), {0.1, 0.1, 0});
  EXPECT_THAT(moved(once, {0.2, 0.2, 1}).text(), HasSubstr(R"(["L + 0.3", 0.3, 1])"));
  EXPECT_EQ(moved(once, {-0.1, -0.1, 0}).text(), sample().text());
}

TEST(EditThings, CopiesAreJoinedToEachOther) {
  const Document after = edited(sample(), [](Draft& draft, const Scene& scene) {
    duplicate(draft, scene,
              std::vector<Thing>{table_at("particle", 0), table_at("particle", 1), table_at("particle", 2)},
              {0, 5, 0});
  });
  const Scene& scene = after.scene();
  ASSERT_EQ(scene.springs.size(), 4);
  EXPECT_EQ(scene.particles.at(3).position, Vec3(2, 5, 0));
  EXPECT_EQ(scene.springs[2], (Spring{.from = {3}, .to = {4}, .stiffness = 80}));
  EXPECT_EQ(scene.springs[3], (Spring{.from = {5}, .to = {.point = {0, 5, 0}}, .stiffness = 40}));
  EXPECT_THAT(*scene.forces.at(0).on, testing::UnorderedElementsAre(1, 2, 4, 5, 7));
}

TEST(EditThings, AnyParticleOfAClothIsPinnedAndFreed) {
  const auto toggled = [](const Document& document, std::vector<std::size_t> members) {
    return edited(document, [&](Draft& draft, const Scene& scene) {
      find_kind(scene, "grid")->makes.toggle_pins(draft, scene, 0, members);
    });
  };
  const auto fixed = [](const Document& document) {
    std::string pattern;
    for (const Body& body : starting_bodies(document.scene())) pattern += body.fixed ? 'x' : '.';
    return pattern;
  };
  const Document more = toggled(elements::read("[[grid]]\ncount = [3, 2]\npin = 'corners'\n", "f"), {4});
  EXPECT_EQ(fixed(more), "x.x.x.");
  EXPECT_THAT(more.text(), HasSubstr("pin = 'corners'\npinned = [[1, 1]]"));
  EXPECT_EQ(fixed(toggled(more, {0, 5})), "..x.xx");
  EXPECT_EQ(fixed(toggled(more, {0, 2, 4})), "......");
}

TEST(EditState, StartingFromHereIsExactAndKeepsRestLengths) {
  std::vector<Body> bodies = starting_bodies(sample().scene());
  bodies[2] = {{1.0 / 3, 0.7, 1e-20}, {2.0 / 7, 0, 0}};
  bodies[4] = {{5, 6, 7}, {1.0 / 9, 0, 0}};
  const Document after =
      edited(sample(), [&](Draft& draft, const Scene& scene) { start_from(draft, scene, bodies, {}); });
  const std::vector<Body> start = starting_bodies(after.scene());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    EXPECT_EQ(start[i].position, bodies[i].position);
    EXPECT_EQ(start[i].velocity, bodies[i].velocity);
  }
  EXPECT_EQ(after.scene().springs[1].rest_length, 5);
  EXPECT_THAT(after.text(), HasSubstr(R"(["L", 0])"));
}

TEST(EditState, SavesOnlyWhatWasChanged) {
  EXPECT_EQ(text_with(sample(), settings_of(sample().scene())), sample().text());

  Settings settings = settings_of(sample().scene_with({{"k", 20}}));
  settings.parameters = {{"k", 20}, {"L", 7}};
  settings.thresholds = {{"caution2", 0.5}};
  settings.view.center = Vec3{1.23456789, 0, 0};
  settings.view.width = 4;
  settings.lanes.push_back(settings.lanes[0]);
  settings.lanes[1].method = "rk4";
  const Document saved = elements::read(text_with(sample(), settings), "saved");
  EXPECT_THAT(saved.text(), HasSubstr("k = 20  # stiff\nL = { value = 7, min = 1, max = 7 }"));
  EXPECT_THAT(saved.text(), HasSubstr("dt = \"0.4/k\"\nmethods = [\"euler\", \"rk4\"]"));
  EXPECT_THAT(saved.text(), HasSubstr("center = [1.235, 0]"));
  EXPECT_EQ(saved.scene().cautions[1].threshold, 0.5);
  EXPECT_EQ(text_with(saved, settings), saved.text());

  settings.lanes[1] = {
      .method = "heun", .label = "A", .dt = 0.5, .corrections = Lane::until_converged, .mystery = true};
  const Document with_lanes = elements::read(text_with(saved, settings), "saved");
  EXPECT_EQ(with_lanes.scene().lanes, settings.lanes);
  settings.lanes.erase(settings.lanes.begin());
  EXPECT_EQ(elements::read(text_with(with_lanes, settings), "saved").scene().lanes, settings.lanes);
}

TEST(EditState, ASlideHoldsTheView) {
  Settings settings = settings_of(sample().scene());
  settings.lanes = {{.method = "heun", .dt = 0.5}, {.method = "rk4", .dt = 0.25}};
  settings.parameters = {{"L", 3}};
  settings.view.layout = Layout::split;
  const Document after =
      edited(sample(), [&](Draft& draft, const Scene&) { write_slide(draft, sample(), 0, settings); });
  const Slide& slide = after.scene().slides.at(0);
  EXPECT_EQ(slide.lanes, settings.lanes);
  EXPECT_THAT(slide.parameters, testing::IsSupersetOf(settings.parameters));
  EXPECT_EQ(slide.view, settings.view);
  EXPECT_EQ(after.scene().lanes, sample().scene().lanes);
}

}  // namespace
}  // namespace phasebox::scene
