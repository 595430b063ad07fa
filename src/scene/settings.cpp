#include "scene/settings.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scene/plot_names.hpp"
#include "scene/read.hpp"
#include "scene/sliders.hpp"
#include "scene/words.hpp"

namespace phasebox::scene {
namespace {

/// The key, reading into a member. The member's type says how, and its initial value is the default.
template <class Owner, class T>
Setting<Owner> read_only(T Owner::* member, const Key& key) {
  return {with_default(key, Owner{}.*member),
          [member](const Field& value, const Key& self, Reading& reading, Owner& owner) {
            store(value, self, reading, owner.*member);
          }};
}

/// A key that is saved, with a reader of its own.
template <class Owner, class T>
Setting<Owner> saved(T Owner::* member, const Key& key, decltype(Setting<Owner>::read) read) {
  return {with_default(key, Owner{}.*member), std::move(read),
          [member](const Differences& table, const Key& self, const Owner& written, const Owner& wanted) {
            table.note(self, written.*member, wanted.*member);
          }};
}

template <class Owner, class T>
Setting<Owner> saved(T Owner::* member, const Key& key) {
  return saved(member, key, read_only(member, key).read);
}

Key positive_key(const char* name) { return {.name = name, .range = Range::positive}; }
Key non_negative_key(const char* name) { return {.name = name, .range = Range::non_negative}; }

Key choice_key(const char* name, std::span<const std::string_view> words) {
  return {.name = name, .type = Type::choice, .choices = words};
}

void store_corrections(const Field& value, const Key& /*key*/, Reading& /*reading*/, Lane& lane) {
  constexpr std::array<std::string_view, 1> converge{"converge"};
  if (!value.is_text() || !base::lowercase(*value.text()).starts_with("conv")) {
    lane.corrections = static_cast<int>(value.integer(1, 1000).value_or(lane.corrections));
  } else if (value.choice<int>(converge)) {
    lane.corrections = Lane::until_converged;
  }
}

void note_corrections(const Differences& table, const Key& key, const Lane& written, const Lane& lane) {
  if (written.corrections == lane.corrections) return;
  table.set(key, lane.corrections == Lane::until_converged ? Value::text("converge")
                                                           : Value::number(lane.corrections));
}

void store_own_parameters(const Field& table, const Key& /*key*/, Reading& reading, Lane& lane) {
  std::vector<std::string> known;
  known.reserve(reading.scene.parameters.size());
  for (const Parameter& parameter : reading.scene.parameters) known.push_back(parameter.name);
  for (const Field& entry : table.entries(limits::tables)) {
    if (std::ranges::count(known, entry.key()) == 0) {
      entry.report("[parameters] has no such name" + base::suggestion(entry.key(), known));
    } else if (const auto value = entry.number()) {
      lane.parameters.emplace(entry.key(), *value);
    }
  }
}

void store_focus(const Field& value, const Key& /*key*/, Reading& reading, View& view) {
  if (read_particle(value, reading.names)) view.focus = *value.text();
}

void store_curves(const Field& list, const Key& /*key*/, Reading& /*reading*/, View& view) {
  view.curves.clear();
  for (const Field& start : list.items(limits::tables)) {
    if (const auto place = start.vector()) view.curves.push_back(*place);
  }
}

std::vector<std::string> plot_names(const Scene& scene) {
  std::vector<std::string> names = names_of(scene, "plot");
  names.insert(names.begin(), builtin_plot_names.begin(), builtin_plot_names.end());
  return names;
}

void store_plots(const Field& list, const Key& /*key*/, Reading& reading, View& view) {
  view.plots = read_names_among(list, plot_names(reading.scene));
}

/// A slide takes back the scene's choice with "".
Setting<View> plot_choice(std::string View::* member, const char* name) {
  return saved(member, {name}, [member](const Field& value, const Key&, Reading& reading, View& view) {
    const auto plot = value.text();
    if (plot && (plot->empty() || check_among(value, *plot, plot_names(reading.scene)))) view.*member = *plot;
  });
}

void store_axes(const Field& tables, const Key& /*key*/, Reading& reading, View& view) {
  std::vector<std::string> coordinates = names_of(reading.scene, "variable");
  coordinates.insert(coordinates.begin(), {"x", "y", "z"});
  for (const Field& entry : tables.entries(limits::tables)) {
    const std::string plot(entry.key());
    if (!check_among(entry, plot, plot_names(reading.scene))) continue;
    entry.table([&](Table& table) {
      axes_settings().read(table, reading, view.axes[plot]);
      const auto name = table["coordinate"].text();
      if (name && check_among(table["coordinate"], *name, coordinates)) view.axes[plot].coordinate = *name;
    });
  }
}

void read(const Field& value, std::optional<Scaling>& scaling) {
  if (!value.is_text()) {
    if (const auto on = value.flag()) scaling = *on ? Scaling::logarithmic : Scaling::linear;
  } else if (base::lowercase(*value.text()) == "symmetric") {
    scaling = Scaling::symmetric;
  } else {
    value.fail(R"(must be true, false or "symmetric")");
  }
}

void read(const Field& value, std::optional<Interval>& range) {
  if (value.size() != 2) return value.fail("must be two numbers, as in [0, 10]");
  const std::optional<double> low = value.items(2)[0].number();
  const std::optional<double> high = value.items(2)[1].number();
  if (!low || !high) return;
  if (*low >= *high) return value.fail("must go from a lower number to a higher one, as in [0, 10]");
  range = {*low, *high};
}

template <class T>
Setting<Axes> of_axis(Axis Axes::* axis, T Axis::* member, Key key) {
  key.fallback = key.type == Type::flag ? "false" : "0, 1";
  return {key, [=](const Field& value, const Key&, Reading&, Axes& axes) { read(value, axes.*axis.*member); },
          [=](const Differences& table, const Key& self, const Axes& written, const Axes& wanted) {
            table.note(self, written.*axis.*member, wanted.*axis.*member);
          }};
}

/// The range is the slider's, unless later keys say otherwise.
void store_slider(const Field& value, const Key& /*key*/, Reading& reading, Over& over) {
  const std::string name = base::plain_text(value.text().value_or(""));
  if (!value.is_text() || !check_among(value, name, slider_names(reading.scene))) return;
  const Parameter track = find_slider(reading.scene, name).value().track;
  over = {.name = name, .from = track.min, .to = track.max, .logarithmic = track.logarithmic};
}

}  // namespace

const SettingList<Axes>& axes_settings() {
  static const SettingList<Axes> settings{
      of_axis(&Axes::y, &Axis::scaling,
              {"log", Type::flag, "For values that span many powers of ten", "Logarithmic"}),
      of_axis(&Axes::x, &Axis::scaling,
              {"log_x", Type::flag, "The same for the axis across", "Logarithmic across"}),
      of_axis(&Axes::y, &Axis::range,
              {.name = "range",
               .type = Type::pair,
               .help = "The lowest and the highest value shown",
               .folded = "Set the range"}),
      of_axis(&Axes::x, &Axis::range,
              {.name = "range_x",
               .type = Type::pair,
               .help = "The same for the axis across",
               .label = "Range across",
               .folded = "Set the range across"})};
  return settings;
}

const SettingList<Over>& over_settings() {
  static const SettingList<Over> settings{
      {{.name = "name",
        .type = Type::words,
        .help = "There is one run for each of its values",
        .label = "against",
        .required = true},
       store_slider,
       nullptr},
      read_only(&Over::from, {"from", Type::number, "The first value", "from", "its least"}),
      read_only(&Over::to, {"to", Type::number, "The last value", "to", "its most"}),
      read_only(&Over::count,
                {.name = "count", .help = "How many values", .label = "runs", .whole = {2, limits::runs}}),
      read_only(&Over::until, {.name = "until",
                               .help = "Where each run ends, unless it stops by itself before",
                               .label = "until t =",
                               .required = true}),
      read_only(&Over::after, {.name = "after",
                               .help = "Earlier crossings are left out, so that the motion can settle",
                               .label = "after t =",
                               .fallback = "the start",
                               .only_with = "at"}),
      read_only(&Over::logarithmic, {"log", Type::flag, "For a range that spans many powers of ten",
                                     "Space the values by equal ratios"})};
  return settings;
}

const SettingList<World>& world_settings() {
  static const SettingList<World> settings{
      read_only(&World::gravity, {"gravity", Type::vector, "An acceleration; y is up"}),
      read_only(&World::drag, {.name = "drag",
                               .help = "A force against the motion, for each unit of speed",
                               .range = Range::non_negative})};
  return settings;
}

const SettingList<Contacts>& contact_settings() {
  static const SettingList<Contacts> settings{
      read_only(&Contacts::mode, {.name = "mode",
                                  .type = Type::choice,
                                  .help = "How impacts are found",
                                  .fallback = "by the crowd",
                                  .choices = contact_mode_words}),
      read_only(
          &Contacts::threshold,
          {.name = "threshold", .help = "How near an impact a step must land", .range = Range::positive}),
      read_only(&Contacts::particles,
                {"particles", Type::flag, "With each other, as well as with walls", "Particles collide"}),
      read_only(&Contacts::restitution, {.name = "restitution",
                                         .help = "The share of speed that a bounce keeps, from 0 to 1",
                                         .range = Range::fraction}),
      read_only(&Contacts::friction, {.name = "friction",
                                      .help = "Coulomb's coefficient between particles, which do not spin",
                                      .range = Range::non_negative})};
  return settings;
}

const SettingList<View>& view_settings() {
  static const SettingList<View> settings{saved(&View::center, {"center"}),
                                          saved(&View::width, positive_key("width")),
                                          saved(&View::height, positive_key("height")),
                                          saved(&View::stretch, {"stretch"}),
                                          saved(&View::orbit, {"orbit"}),
                                          saved(&View::yaw, {"yaw"}),
                                          saved(&View::pitch, {"pitch"}),
                                          saved(&View::perspective, {"perspective"}),
                                          saved(&View::shadows, {"shadows"}),
                                          saved(&View::cloth, choice_key("cloth", cloth_words)),
                                          saved(&View::layout, choice_key("layout", layout_words)),
                                          saved(&View::sliders, choice_key("sliders", slider_effect_words)),
                                          saved(&View::plots, {"plots"}, store_plots),
                                          plot_choice(&View::main, "main"),
                                          saved(&View::focus, {"focus"}, store_focus),
                                          plot_choice(&View::metric, "metric"),
                                          {{"axes"}, store_axes, nullptr},
                                          saved(&View::speed, positive_key("speed")),
                                          saved(&View::trail_seconds, non_negative_key("trail_seconds")),
                                          saved(&View::trails, {"trails"}),
                                          saved(&View::step_dots, {"step_dots"}),
                                          saved(&View::rejected, {"rejected"}),
                                          saved(&View::inset, {"inset"}),
                                          saved(&View::velocities, {"velocities"}),
                                          saved(&View::forces, {"forces"}),
                                          saved(&View::nullclines, {"nullclines"}),
                                          saved(&View::grid, {"grid"}),
                                          saved(&View::reference, {"reference"}),
                                          saved(&View::equal_cost, {"equal_cost"}),
                                          saved(&View::landscape, {"landscape"}),
                                          saved(&View::curves, {"curves"}, store_curves),
                                          read_only(&View::rectangles, {"rectangles"}),
                                          read_only(&View::panel, choice_key("panel", panel_words)),
                                          read_only(&View::pause_at, {"pause_at"})};
  return settings;
}

const SettingList<Lane>& stepping_settings() {
  static const SettingList<Lane> settings{
      saved(&Lane::dt, positive_key("dt")),
      saved(&Lane::tolerance, positive_key("tolerance")),
      saved(&Lane::absolute_tolerance, positive_key("absolute_tolerance")),
      saved(&Lane::max_step, positive_key("max_step")),
      saved(&Lane::switches, {"switches"}),
      saved(&Lane::cautions, {"cautions"}),
      saved(&Lane::constraints, choice_key("constraints", constraint_mode_words)),
      saved(&Lane::feedback, non_negative_key("feedback")),
      saved(&Lane::penalty, positive_key("penalty")),
      saved(&Lane::iterations, {.name = "iterations", .whole = {1, 10'000}}),
      {{"corrections"}, store_corrections, note_corrections},
      saved(&Lane::precision, choice_key("precision", precision_words))};
  return settings;
}

const SettingList<Lane>& lane_settings() {
  static const SettingList<Lane> settings{saved(&Lane::contacts, choice_key("contacts", contact_mode_words)),
                                          saved(&Lane::label, {"label", Type::words}),
                                          saved(&Lane::mystery, {"mystery"}),
                                          saved(&Lane::parameters, {"parameters"}, store_own_parameters)};
  return settings;
}

}  // namespace phasebox::scene
