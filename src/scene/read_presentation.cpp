// [view] and [[slide]].

#include <algorithm>

#include "base/text.hpp"
#include "scene/limits.hpp"
#include "scene/read_drawings.hpp"
#include "scene/settings.hpp"
#include "scene/sliders.hpp"

namespace phasebox::scene {
namespace {

/// Changes what the table mentions, and leaves the rest.
void read_view(Table& table, Reading& reading, View& view) {
  view_settings().read(table, reading, view);
  if (table["speed"]) view.speed_chosen = true;
}

void read_question(Table& table, Slide& slide) {
  slide.pause_at = table["pause_at"].number();
  slide.ask_at = table["ask_at"].number();
  slide.hints = table["hints"].flag().value_or(false);
  const auto count = static_cast<std::int64_t>(slide.choices.size());
  if (count == 0) return;
  if (const auto correct = table["correct"].integer(1, count)) slide.correct = *correct - 1;
}

template <class ReadWords>
void read_slide_words(Table& table, Slide& slide, const ReadWords& words) {
  constexpr std::size_t letters = 26;
  slide.title = words(table["title"]);
  slide.text = words(table["text"]);
  slide.question = words(table["question"]);
  slide.answer = words(table["answer"]);
  for (const Field& choice : table["choices"].items(letters)) slide.choices.push_back(words(choice));
  if (slide.choices.empty() && table["correct"]) table["correct"].fail("needs choices to choose from");
}

/// Its other keys speak of that scene, and are checked when it is opened.
Slide read_visit(Table& table, const Scene& scene) {
  Slide slide{.scene = table["scene"].text().value_or(""),
              .line = table.line(),
              .lanes = scene.lanes,
              .view = scene.view};
  if (slide.scene.empty() && table["scene"].is_text())
    table["scene"].fail("is empty; name a file or a built-in scene");
  read_slide_words(table, slide, [](const Field& value) { return value.text().value_or(""); });
  for (const char* key : {"correct", "ask_at", "pause_at", "hints", "methods", "lane", "dt", "tolerance",
                          "cautions", "parameters", "view", "sliders", "drawing"})
    table[key];
  return slide;
}

Slide read_slide(Table& table, Reading& reading, const MethodCheck& check) {
  const Names& names = reading.names;
  const Scene& scene = reading.scene;
  if (table["scene"]) return read_visit(table, scene);
  Slide slide{.view = scene.view};
  const auto dt = table["dt"].number(Range::positive);
  const auto tolerance = table["tolerance"].number(Range::positive);
  const auto cautions = table["cautions"].flag();
  const auto adjust = [&](Lane& lane) {
    lane.dt = dt.value_or(lane.dt);
    lane.tolerance = tolerance.value_or(lane.tolerance);
    lane.cautions = cautions.value_or(lane.cautions);
  };
  Lane defaults = scene.simulation;
  adjust(defaults);
  slide.lanes = read_lanes(table["methods"], table["lane"], defaults, check, reading);
  if (slide.lanes.empty()) {
    slide.lanes = scene.lanes;
    for (Lane& lane : slide.lanes) adjust(lane);
  }

  const std::vector<std::string> sliders = slider_names(scene);
  const std::vector parameters(sliders.begin(), sliders.begin() + std::ssize(scene.parameters));
  for (const Field& entry : table["parameters"].entries(limits::tables)) {
    const std::string name(entry.key());
    if (check_among(entry, name, parameters)) slide.parameters[name] = entry.number().value_or(0);
  }
  if (table["sliders"]) slide.sliders = read_names_among(table["sliders"], sliders);

  table["view"].table([&](Table& view) { read_view(view, reading, slide.view); });
  read_slide_words(table, slide, [&](const Field& value) {
    return read_live_text(value, names, scene, slide.lanes.size());
  });
  read_question(table, slide);
  read_drawings(table["drawing"], names, scene, slide.lanes.size(), slide.view.drawings);
  return slide;
}

}  // namespace

void read_presentation(Table& file, const Names& names, const MethodCheck& check, Scene& scene) {
  Reading reading{scene, names};
  file["view"].table([&](Table& table) {
    read_view(table, reading, scene.view);
    scene.view.time_unit = table["time_unit"].text().value_or(scene.view.time_unit);
    scene.view.length_unit = table["length_unit"].text().value_or("");
  });
  scene.next = file["next"].text().value_or("");
  // Saving writes the window's lanes, so the scene's own words may speak of one that has been removed.
  scene.about = read_live_text(file["about"], names, scene, limits::lanes);
  scene.try_this = read_live_text(file["try"], names, scene, limits::lanes);
  read_drawings(file["drawing"], names, scene, limits::lanes, scene.view.drawings);
  file["slide"].tables(limits::tables,
                       [&](Table& table) { scene.slides.push_back(read_slide(table, reading, check)); });
}

}  // namespace phasebox::scene
