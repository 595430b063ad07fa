#include "ui/editor/open_document.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/file.hpp"
#include "scene/edit/state.hpp"
#include "scene/edit/things.hpp"
#include "sim/open.hpp"
#include "support/scratch_folder.hpp"
#include "ui/editor/recovery.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Kind;
using scene::Thing;
using scene::Value;

constexpr const char* in_sections = R"(# The author's remark.

[parameters]
k = 40  # stays

[[particle]]
position = ["k/20", 0]

[[particle]]
position = [0, 1]

[[spring]]
from = "p1"
to = "p2"
stiffness = "k"

[[caution]]
expr = "p2.y"
)";

constexpr const char* inline_and_dotted = R"(# The author's remark.
parameters.k = 40  # stays
particle = [
  { position = [1, 0] },  # the first
  { position = [0, 1], name = "bob" }
]
spring = [{ from = "p1", to = "bob", stiffness = "k" }]
force = [{ on = ["bob", "p1"], value = ["-k*x", 0] }]
view.focus = "bob"
)";

OpenDocument opened(const std::string& text) {
  return {sim::checked_document(text, "test"), std::nullopt, [](const sim::Command&) {}};
}

std::size_t below(std::size_t count) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, count));
}

/// One of the editor's operations, on things chosen at random.
OpenDocument::Edit any_edit(const scene::Scene& scene) {
  std::vector<Thing> things;
  for (const Thing thing : things_of(scene)) {
    if (below(4) == 0) things.push_back(thing);
  }
  const Vec3 by{static_cast<double>(below(100)) / 7, -static_cast<double>(below(100)) / 10, below(2)};
  const std::size_t action = things.empty() ? 0 : below(6);
  const Kind* kind = &kinds_of(scene)[below(kinds_of(scene).size())];
  // The other examples may need these.
  if (scene.variables.empty()) kind = find_kind(scene, "variable");
  if (scene.particles.empty()) kind = find_kind(scene, "particle");
  return [=](Draft& draft) {
    std::vector<scene::Move> moves;
    moves.reserve(things.size());
    for (const Thing thing : things) moves.push_back({thing, by});
    if (action <= 1) add_example(draft, scene, *kind, by);
    if (action == 2) scene::move(draft, moves);
    if (action == 3) duplicate(draft, scene, things, by);
    if (action == 4) erase(draft, scene, things);
    if (action == 5 && !name_of(scene, things[0]).empty())
      rename(draft, scene, things[0], scene::FreshNames(scene).like("other"));
  };
}

TEST(OpenDocument, AnyEditsUndoneAreTheOriginalAndAnySceneSurvivesAFile) {
  const ScratchFolder folder;
  EXPECT_TRUE(rc::check([&] {
    OpenDocument open = opened(*rc::gen::element(in_sections, inline_and_dotted, ""));
    std::vector<std::string> texts{open.document().text()};
    for (int step = 0; step < 12; ++step) {
      RC_LOG() << open.document().text() << "\n-----\n";
      const std::string refusal = open.apply("Edit", any_edit(open.document().scene())).value_or("");
      // Rods and wires at random may contradict each other. Such an edit is rightly refused, and changes
      // nothing.
      const bool contradicts = refusal.find("cannot all hold") != std::string::npos ||
                               refusal.find("has no gradient") != std::string::npos;
      RC_ASSERT(refusal.empty() || (contradicts && open.document().text() == texts.back()));
      if (open.document().text() != texts.back()) texts.push_back(open.document().text());
    }
    RC_ASSERT(texts.front().empty() || texts.back().find("k = 40  # stays") != std::string::npos);

    const scene::Scene scene = open.document().scene();
    const std::string file = folder.file("saved.toml");
    base::write_file(file, scene::text_with(open.document(), {.lanes = scene.lanes, .view = scene.view}));
    const scene::Document loaded = sim::checked_document(base::read_file(file), file);
    RC_ASSERT(loaded.scene() == scene);
    RC_ASSERT(loaded.text() == texts.back());

    for (std::size_t i = texts.size() - 1; i > 0; --i) {
      RC_ASSERT(!open.undo());
      RC_ASSERT(open.document().text() == texts[i - 1]);
    }
    RC_ASSERT(!open.undo_label());
    RC_ASSERT(!open.dirty());
    while (open.redo_label()) RC_ASSERT(!open.redo());
    RC_ASSERT(open.document().text() == texts.back());
  }));
}

OpenDocument::Edit set_mass(double mass) {
  return [mass](Draft& draft) { draft.set({"particle", 0, "mass"}, Value::number(mass)); };
}

TEST(OpenDocument, AGestureIsOneEntryAndARefusalIsNone) {
  OpenDocument open = opened(in_sections);
  for (const double mass : {2, 30, 0, 4}) open.apply_gesture("Drag", set_mass(mass));
  open.end_gesture();
  open.apply_gesture("Drag", set_mass(5));
  EXPECT_THAT(open.apply("Set mass", set_mass(0)).value_or(""), testing::HasSubstr("mass"));
  open.undo();
  EXPECT_EQ(open.document().scene().particles[0].mass, 4);
  open.undo();
  EXPECT_EQ(open.document().text(), in_sections);
}

TEST(OpenDocument, UndoAndRedoLeadWhereTheyDidAfterASave) {
  OpenDocument open = opened(in_sections);
  open.apply("First", set_mass(2));
  open.apply("Second", set_mass(3));
  open.undo();
  open.mark_saved("file", sim::checked_document("title = \"Saved\"\n" + open.document().text(), "file"));
  EXPECT_FALSE(open.dirty());
  open.redo();
  EXPECT_EQ(open.document().scene().particles[0].mass, 3);
  open.undo();
  EXPECT_FALSE(open.dirty());
  open.undo();
  EXPECT_EQ(open.document().text(), in_sections);
}

TEST(OpenDocument, AnExactSolutionGoesWhenTheMotionChanges) {
  OpenDocument open = opened(sim::open_builtin("lesson-euler").text());
  const auto has_solution = [&] { return open.document().scene().particles[0].exact_position.has_value(); };
  EXPECT_FALSE(
      open.apply("Slider", [](Draft& draft) { draft.set({"parameters", "k", "value"}, Value::number(2)); }));
  EXPECT_FALSE(open.apply("Rename", [&](Draft& draft) {
    rename(draft, open.document().scene(), {&particle_kind(open.document().scene()), 0}, "ball");
  }));
  EXPECT_TRUE(has_solution());
  open.apply("Mass", set_mass(2));
  EXPECT_FALSE(has_solution());
  open.undo();
  EXPECT_TRUE(has_solution());
}

TEST(Recovery, OffersOnlyWhatNoWindowHolds) {
  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch.path() / "settings";
  {
    Recovery running(folder);
    ASSERT_TRUE(running.keep({"title = \"mine\"\n", folder / u8"пружина.toml"}));
    EXPECT_FALSE(Recovery::left_behind(folder));
  }
  std::optional<Recovery> found = Recovery::left_behind(folder);
  ASSERT_TRUE(found);
  EXPECT_EQ(found->read()->text, "title = \"mine\"\n");
  EXPECT_EQ(found->read()->path, folder / u8"пружина.toml");
  found->discard();
  EXPECT_FALSE(Recovery::left_behind(folder));
}

}  // namespace
}  // namespace phasebox::ui
