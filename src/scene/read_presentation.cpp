// [view] and [[slide]].

#include <algorithm>

#include "base/text.hpp"
#include "scene/limits.hpp"
#include "scene/read_plots.hpp"
#include "scene/words.hpp"

namespace phasebox::scene {
namespace {

template <class Named>
void append_names(std::vector<std::string>& names, const std::vector<Named>& all) {
  for (const Named& each : all) names.push_back(each.name);
}

template <class T>
void change(std::optional<T>& setting, const std::optional<T>& given) {
  if (given) setting = given;
}

/// Changes what the table mentions, and leaves the rest.
void read_view(Table& table, const Names& names, const Scene& scene, View& view) {
  change(view.center, table["center"].vector());
  change(view.width, table["width"].number(Range::positive));
  change(view.height, table["height"].number(Range::positive));
  view.yaw = table["yaw"].number().value_or(view.yaw);
  view.pitch = table["pitch"].number().value_or(view.pitch);
  view.layout = table["layout"].choice<Layout>(layout_words).value_or(view.layout);
  change(view.sliders, table["sliders"].choice<SliderEffect>(slider_effect_words));
  view.cloth = table["cloth"].choice<ClothLook>(cloth_words).value_or(view.cloth);
  view.panel = table["panel"].choice<LabPanel>(panel_words).value_or(view.panel);
  read_plot_choices(table, scene, view);
  if (read_particle(table["focus"], names)) view.focus = *table["focus"].text();
  view.speed = table["speed"].number(Range::positive).value_or(view.speed);
  if (table["speed"]) view.speed_chosen = true;
  change(view.trail_seconds, table["trail_seconds"].number(Range::non_negative));
  change(view.pause_at, table["pause_at"].number(Range::non_negative));

  constexpr std::array<std::pair<std::string_view, bool View::*>, 14> switches{
      {{"orbit", &View::orbit},
       {"perspective", &View::perspective},
       {"shadows", &View::shadows},
       {"trails", &View::trails},
       {"step_dots", &View::step_dots},
       {"rejected", &View::rejected},
       {"inset", &View::inset},
       {"velocities", &View::velocities},
       {"forces", &View::forces},
       {"grid", &View::grid},
       {"reference", &View::reference},
       {"equal_cost", &View::equal_cost},
       {"landscape", &View::landscape},
       {"rectangles", &View::rectangles}}};
  for (const auto& [key, member] : switches) view.*member = table[key].flag().value_or(view.*member);
}

Slide read_slide(Table& table, const Names& names, const MethodCheck& check, const Scene& scene) {
  Slide slide{.title = table["title"].text().value_or(""),
              .text = table["text"].text().value_or(""),
              .question = table["question"].text().value_or(""),
              .answer = table["answer"].text().value_or(""),
              .view = scene.view,
              .pause_at = table["pause_at"].number(Range::non_negative)};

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
  slide.lanes = read_lanes(table["methods"], table["lane"], defaults, check, scene);
  if (slide.lanes.empty()) {
    slide.lanes = scene.lanes;
    for (Lane& lane : slide.lanes) adjust(lane);
  }

  std::vector<std::string> sliders;
  append_names(sliders, scene.parameters);
  for (const Field& entry : table["parameters"].entries(limits::tables)) {
    const std::string name(entry.key());
    if (check_among(entry, name, sliders)) slide.parameters[name] = entry.number().value_or(0);
  }
  sliders.insert(sliders.end(), {"dt", "tolerance"});
  append_names(sliders, scene.cautions);
  if (table["sliders"]) slide.sliders = read_names_among(table["sliders"], sliders);

  table["view"].table([&](Table& view) { read_view(view, names, scene, slide.view); });
  return slide;
}

}  // namespace

void read_presentation(Table& file, const Names& names, const MethodCheck& check, Scene& scene) {
  read_plots(file, names, scene);
  file["view"].table([&](Table& table) {
    read_view(table, names, scene, scene.view);
    scene.view.time_unit = table["time_unit"].text().value_or(scene.view.time_unit);
    scene.view.length_unit = table["length_unit"].text().value_or("");
  });
  file["slide"].tables(limits::tables,
                       [&](Table& table) { scene.slides.push_back(read_slide(table, names, check, scene)); });
}

}  // namespace phasebox::scene
