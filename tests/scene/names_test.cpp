// What names a particle follows it: through a cloth's resizing, and in a lesson's words and drawings.

#include <gmock/gmock.h>

#include "elements/registry.hpp"
#include "scene/edit/resize.hpp"
#include "scene/edit/things.hpp"
#include "scene/loading.hpp"

namespace phasebox::scene {
namespace {

// cloth_5 is in column 1 of row 1, and cloth_8 in column 0 of row 2.
constexpr const char* hung_cloth = R"(parameters = { n = 3 }
grid = [{ name = "cloth", count = [4, 3] }]
spring = [{ from = "cloth_5", to = "cloth_8", stiffness = 1 }]
plot = [{ name = "sag", expr = "cloth_8.y - cloth_1.y" }]
)";

Scene resized_to(const char* count) {
  const Scene before = load(hung_cloth);
  Draft draft(hung_cloth);
  draft.set({"grid", 0, "count"}, Value{count});
  follow_members(draft, before, thing_at(before, {"grid", 0}).value());
  EXPECT_THAT(draft.string({"plot", 0, "expr"}).value(), testing::EndsWith(".y - cloth_1.y"));
  return load(draft.text());
}

TEST(Resizing, SpringsKeepTheirRowAndColumn) {
  for (const auto& [count, columns] :
       {std::pair{"[7, 3]", 7U}, {"[2, 9]", 2U}, {"[4, 5]", 4U}, {R"(["2*n", "n"])", 6U}}) {
    const Spring spring = resized_to(count).springs.at(0);
    EXPECT_EQ(spring.from.particle, columns + 1) << count;
    EXPECT_EQ(spring.to.particle, 2 * columns) << count;
  }
}

TEST(Resizing, SaysWhatWouldLoseItsParticle) {
  EXPECT_THAT([] { resized_to("[9, 2]"); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("spring 1 uses \"cloth_8\"")));
}

constexpr const char* drawn_lesson = R"(about = "bob.x is {=bob.x + k in lane 1}, and k is {=k}"
parameters = { k = 1 }
particle = [{ name = "bob" }, { name = "k" }]
drawing = [
  { points = ["bob at step 1", "bob.x, k", "k"], text = "{=bob.y}" },
  { points = [["k", 0]], text = "bob {=bob.y}" },
]
slide = [{ scene = "spiral", text = "{=bob.x}", parameters = { k = 2 } }]
)";

TEST(Lesson, FollowsARenaming) {
  const Scene before = load(drawn_lesson);
  Draft draft(drawn_lesson);
  rename(draft, before, thing_at(before, {"particle", 0}).value(), "ball");
  rename_parameter(draft, load(draft.text()), "k", "c");
  EXPECT_EQ(draft.string({"about"}), "bob.x is {=ball.x + c in lane 1}, and k is {=c}");
  EXPECT_EQ(draft.get({"drawing", 0, "points"}).value().toml, R"(["ball at step 1", "ball.x, c", "k"])");
  EXPECT_EQ(load(draft.text()).view.drawings.at(1).points.at(0).position[0], "c");
  EXPECT_THAT(draft.text(), testing::HasSubstr(R"("{=bob.x}", parameters = { k = 2 })"));
}

TEST(Lesson, LosesOnlyWhatNamedAnErasedParticle) {
  const Scene before = load(drawn_lesson);
  Draft draft(drawn_lesson);
  erase(draft, before, std::array{thing_at(before, {"particle", 0}).value()});
  const Scene after = load(draft.text());
  EXPECT_EQ(after.about, "bob.x is ?, and k is {=k}");
  ASSERT_EQ(after.view.drawings.size(), 1U);
  EXPECT_EQ(after.view.drawings[0].text, "bob ?");
}

TEST(Renaming, ReachesASweptThresholdAndTheMainPlot) {
  const Document before = elements::read(R"(view.main = "p"
caution = [{name = "a c", expr = "t - 1"}]
plot = [{name = "p", expr = "t", over = {name = "a c", until = 2}}])",
                                         "test.toml");
  Draft draft(before.text());
  rename(draft, before.scene(), {find_kind(before.scene(), "caution"), 0}, "d");
  rename(draft, before.scene(), {find_kind(before.scene(), "plot"), 0}, "the plot");
  const Document after = elements::read(draft.text(), "test.toml");
  EXPECT_EQ(after.scene().plots[0].over->name, "d");
  EXPECT_EQ(after.scene().view.main, "the plot");
}

}  // namespace
}  // namespace phasebox::scene
