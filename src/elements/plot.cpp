// [[plot]]: an expression that is recorded as the lanes run, and drawn.

#include <algorithm>

#include "base/text.hpp"
#include "elements/element.hpp"
#include "scene/read.hpp"
#include "scene/settings.hpp"
#include "scene/sliders.hpp"

namespace phasebox::elements {
namespace {

using scene::Field;
using scene::Plot;

void store_curves(const Field& value, const Key& /*key*/, Reading& reading) {
  Plot& plot = reading.scene.plots.back();
  if (value.is_empty_list()) return value.fail("is empty; give at least one expression");
  const Use use = plot.histogram ? Use::histogram : Use::plot;
  for (const Field& curve : value.size() > 0 ? value.items(scene::limits::curves) : std::vector{value})
    plot.expressions.push_back(read_expression(curve, reading.names, use).value_or("0"));
}

void store_labels(const Field& value, const Key& /*key*/, Reading& reading) {
  Plot& plot = reading.scene.plots.back();
  for (const Field& label : value.items(scene::limits::curves))
    plot.labels.push_back(label.text().value_or(""));
  if (!plot.labels.empty() && plot.labels.size() != plot.expressions.size())
    value.fail("must have one for each curve of `expr`, which has " +
               std::to_string(plot.expressions.size()));
}

void store_over(const Field& value, const Key& /*key*/, Reading& reading) {
  using Of = scene::Slider::Of;
  Plot& plot = reading.scene.plots.back();
  value.table([&](Table& table) {
    scene::Over& over = plot.over.emplace();
    scene::over_settings().read(table, reading, over);
    const Of of = find_slider(reading.scene, over.name).value_or(scene::Slider{}).of;
    // A tolerance or a threshold spans powers of ten, whatever its range.
    if ((of == Of::parameter || of == Of::step) && !table["log"] && (table["from"] || table["to"]))
      over.logarithmic = false;
    if ((over.logarithmic || of != Of::parameter) && std::min(over.from, over.to) <= 0)
      table.report(std::string(over.logarithmic ? "`log`" : "this slider") +
                   " needs `from` and `to` greater than 0");
    if (over.from == over.to) table.report("`from` and `to` must differ");
    if (table["until"] && over.until < reading.scene.start)
      table["until"].fail("must not be before the start");
    if (over.after && plot.at.empty()) table["after"].fail("says which crossings count, and so needs `at`");
    if (table["until"] && over.after >= over.until) table["after"].fail("must be less than `until`");
  });
}

void check_plot(Table& table, Reading& reading) {
  Plot& plot = reading.scene.plots.back();
  plot.x = std::string(base::trim(plot.x));
  if (plot.over && table["x"]) table["x"].fail("does not go with `over`, which is what stands across");
  for (const char* key : {"x", "at", "over"}) {
    if (plot.histogram && table[key])
      table[key].fail("does not go with a histogram, which counts `expr` as it is now");
  }
  if (plot.bins && !plot.histogram) table["bins"].fail("needs `histogram = true`");
}

/// With a curve more or fewer, there is no telling which label is whose.
void drop_stale_labels(Draft& draft, const scene::Path& table, std::string_view key) {
  if (key == "expr" && std::max<std::size_t>(draft.count(table / "expr"), 1) !=
                           std::max<std::size_t>(draft.count(table / "labels"), 1))
    draft.remove(table / "labels");
}

}  // namespace

Element plot_element() {
  std::vector<Key> keys{
      into(&Plot::histogram,
           {"histogram", Type::flag, "Count each particle's own value, as of vx, in place of a curve"}),
      {.name = "expr",
       .type = Type::expressions,
       .help = "A curve each; one a line",
       .label = "Expression",
       .required = true,
       .store = store_curves},
      into(&Plot::bins, {.name = "bins",
                         .help = "How many bars a histogram has",
                         .fallback = "to suit",
                         .range = Range::positive,
                         .only_with = "histogram"}),
      into(&Plot::x, {.name = "x",
                      .type = Type::expression,
                      .help = "What it is plotted against",
                      .label = "Against",
                      .fallback = "t",
                      .use = Use::plot}),
      {.name = "labels",
       .type = Type::expressions,
       .help = "Words to show in place of the expressions; one a line",
       .fallback = "as typed",
       .folded = "Name the curves",
       .store = store_labels},
      into(&Plot::x_label, {.name = "x_label",
                            .type = Type::words,
                            .help = "Words to show on the axis across",
                            .label = "Label across",
                            .fallback = "as typed",
                            .folded = "Name the axis across"}),
      into(&Plot::at, {.name = "at",
                       .type = Type::reference,
                       .help = "A caution. There is a point at each of its crossings, in place of a curve.",
                       .label = "Only at",
                       .refers_to = "caution"}),
      {.name = "over", .help = "One run for each value of a slider", .label = "", .store = store_over}};
  for (Key& key : scene::axes_settings().keys_into(&Plot::axes)) keys.push_back(std::move(key));
  return {{
      .table = "plot",
      .list = list_of<Plot>(),
      .named = Named::table,
      .with_tracers = true,
      .only_shown = true,
      .read_apart = true,
      .keys = keys,
      .check = check_plot,
      .edited = drop_stale_labels,
      .example = [](const Placement&) { return Blueprint{"plot1", {{"expr", Value::text("t")}}}; },
  }};
}

}  // namespace phasebox::elements
