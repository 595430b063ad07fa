#include "scene/read_plots.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scene/limits.hpp"
#include "scene/plot_names.hpp"

namespace phasebox::scene {
namespace {

template <class Named>
std::vector<std::string> with_names_of(const std::vector<Named>& all, std::vector<std::string> names = {}) {
  names.reserve(names.size() + all.size());
  for (const Named& each : all) names.push_back(each.name);
  return names;
}

void read_axis(const Field& log, const Field& range, Axis& axis) {
  if (log.is_text()) {
    if (base::lowercase(log.text().value_or("")) == "symmetric") {
      axis.scaling = Scaling::symmetric;
    } else {
      log.fail("must be true, false or \"symmetric\"");
    }
  } else if (const auto on = log.flag()) {
    axis.scaling = *on ? Scaling::logarithmic : Scaling::linear;
  }
  if (!range) return;
  if (range.size() != 2) return range.fail("must be two numbers, as in [0, 10]");
  const std::vector<Field> ends = range.items(2);
  const std::optional<double> low = ends[0].number();
  const std::optional<double> high = ends[1].number();
  if (!low || !high) return;
  if (*low >= *high) return range.fail("must go from a lower number to a higher one, as in [0, 10]");
  axis.range = {*low, *high};
}

void read_axes(Table& table, Axes& axes) {
  read_axis(table["log"], table["range"], axes.y);
  read_axis(table["log_x"], table["range_x"], axes.x);
}

/// The range is the slider's, unless the table says otherwise.
Over read_over(Table& table, const Scene& scene, const Plot& plot) {
  Over over{.name = base::plain_text(table.required("name").text().value_or(""))};
  const auto parameter = std::ranges::find(scene.parameters, over.name, &Parameter::name);
  const bool is_step = parameter == scene.parameters.end();
  if (table["name"].is_text()) check_among(table["name"], over.name, with_names_of(scene.parameters, {"dt"}));
  const Parameter slider =
      is_step ? Parameter{.min = scene.simulation.dt / 100, .max = scene.simulation.dt, .logarithmic = true}
              : *parameter;
  const bool own_range = table["from"] || table["to"];
  over.logarithmic = table["log"].flag().value_or(slider.logarithmic && !own_range);
  const Range range = over.logarithmic || over.name == "dt" ? Range::positive : Range::any;
  over.from = table["from"].number(range).value_or(slider.min);
  over.to = table["to"].number(range).value_or(slider.max);
  if (over.logarithmic && (over.from <= 0 || over.to <= 0))
    table["log"].fail("needs `from` and `to` greater than 0");
  if (over.from == over.to) table.report("`from` and `to` must differ");
  over.count = static_cast<int>(table["count"].integer(2, limits::runs).value_or(over.count));
  over.until = table.required("until").number().value_or(HUGE_VAL);
  if (over.until < scene.start) table["until"].fail("must not be before the start");
  over.after = table["after"].number();
  if (over.after && plot.at.empty()) table["after"].fail("says which crossings count, and so needs `at`");
  if (over.after >= over.until) table["after"].fail("must be less than `until`");
  return over;
}

Plot read_plot(Table& table, const Names& names, const Scene& scene, NameSet& taken) {
  Plot plot{.name = taken.read(table), .histogram = table["histogram"].flag().value_or(false)};
  const Use use = plot.histogram ? Use::histogram : Use::plot;
  const Field curves = table.required("expr");
  if (curves.is_empty_list()) curves.fail("is empty; give at least one expression");
  for (const Field& curve : curves.size() > 0 ? curves.items(limits::curves) : std::vector{curves}) {
    if (!curves.is_empty_list()) plot.expressions.push_back(read_expression(curve, names, use).value_or("0"));
  }
  if (const auto x = read_expression(table["x"], names, use)) plot.x = base::trim(*x);
  plot.at = table["at"].text().value_or("");
  if (table["at"].is_text() && scene.cautions.empty()) {
    table["at"].fail("names a [[caution]], and this scene has none");
  } else if (table["at"].is_text()) {
    check_among(table["at"], plot.at, with_names_of(scene.cautions));
  }
  table["over"].table([&](Table& over) { plot.over = read_over(over, scene, plot); });
  if (plot.over && table["x"]) table["x"].fail("does not go with `over`, which is what stands across");
  for (const char* key : {"x", "at", "over"}) {
    if (plot.histogram && table[key])
      table[key].fail("does not go with a histogram, which counts `expr` as it is now");
  }
  if (const auto bins = table["bins"].integer(1, 1000)) plot.bins = static_cast<int>(*bins);
  if (plot.bins && !plot.histogram) table["bins"].fail("needs `histogram = true`");
  read_axes(table, plot.axes);
  const Field labels = table["labels"];
  for (const Field& label : labels.items(limits::curves)) plot.labels.push_back(label.text().value_or(""));
  if (!plot.labels.empty() && plot.labels.size() != plot.expressions.size()) {
    labels.fail("must have one for each curve of `expr`, which has " +
                std::to_string(plot.expressions.size()));
    plot.labels.clear();
  }
  plot.x_label = table["x_label"].text().value_or("");
  return plot;
}

}  // namespace

bool check_among(const Field& value, const std::string& name, const std::vector<std::string>& known) {
  const bool found = std::ranges::find(known, name) != known.end();
  if (!found) value.report("unknown name " + base::in_quotes(name) + base::suggestion(name, known));
  return found;
}

std::vector<std::string> read_names_among(const Field& list, const std::vector<std::string>& known) {
  std::vector<std::string> names;
  for (const Field& item : list.items(limits::lines)) {
    if (const auto name = item.text(); name && check_among(item, *name, known)) names.push_back(*name);
  }
  return names;
}

void read_plots(Table& file, const Names& names, Scene& scene) {
  NameSet taken;
  file["plot"].tables(limits::tables,
                      [&](Table& table) { scene.plots.push_back(read_plot(table, names, scene, taken)); });
}

void read_plot_choices(Table& table, const Scene& scene, View& view) {
  const std::vector<std::string> plots =
      with_names_of(scene.plots, {builtin_plot_names.begin(), builtin_plot_names.end()});
  if (table["plots"]) view.plots = read_names_among(table["plots"], plots);
  // A slide gives the place back to the scene with "".
  if (const auto main = table["main"].text();
      main && (main->empty() || check_among(table["main"], *main, plots)))
    view.main = *main;
  if (const auto metric = table["metric"].text(); metric && check_among(table["metric"], *metric, plots))
    view.metric = *metric;
  for (const Field& entry : table["axes"].entries(limits::tables)) {
    const std::string name(entry.key());
    if (!check_among(entry, name, plots)) continue;
    entry.table([&](Table& chosen) {
      Axes& axes = view.axes[name];
      read_axes(chosen, axes);
      const auto coordinate = chosen["coordinate"].text();
      if (coordinate &&
          check_among(chosen["coordinate"], *coordinate, with_names_of(scene.variables, {"x", "y", "z"})))
        axes.coordinate = *coordinate;
    });
  }
}

}  // namespace phasebox::scene
