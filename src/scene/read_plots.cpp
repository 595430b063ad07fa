#include "scene/read_plots.hpp"

#include <algorithm>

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
  for (const char* key : {"x", "at"}) {
    if (plot.histogram && table[key])
      table[key].fail("does not go with a histogram, which counts `expr` as it is now");
  }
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
