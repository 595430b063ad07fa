#include "scene/edit/axes.hpp"

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "scene/plot_names.hpp"

namespace phasebox::scene {
namespace {

std::optional<Value> scaling_value(std::optional<Scaling> scaling) {
  if (!scaling) return std::nullopt;
  return scaling == Scaling::symmetric ? Value::text("symmetric")
                                       : Value::boolean(scaling == Scaling::logarithmic);
}

/// A range that was dragged into place keeps only the digits that a screen can show.
std::optional<Value> range_value(std::optional<Interval> range) {
  if (!range) return std::nullopt;
  const double closeness = std::max(std::abs(range->low), std::abs(range->high)) / (range->high - range->low);
  const int digits = static_cast<int>(std::clamp(std::log10(closeness) + 6, 6.0, 17.0));
  const auto end = [digits](double value) {
    return Value::number(base::parse_number(base::format_digits(value, digits)).value_or(value));
  };
  return Value::list({end(range->low), end(range->high)});
}

bool has_plot(const Draft& draft, const std::string& name) {
  for (std::size_t i = 0; i < draft.count({"plot"}); ++i) {
    if (draft.string({"plot", i, "name"}) == name) return true;
  }
  return std::ranges::count(builtin_plot_names, name) > 0;
}

}  // namespace

void write_axes(Draft& draft, const Path& table, const View& written, const View& live) {
  for (const auto& [plot, now] : live.axes) {
    const auto found = written.axes.find(plot);
    const Axes was = found == written.axes.end() ? Axes{} : found->second;
    if (now == was || !has_plot(draft, plot)) continue;
    const Path path = table / "axes" / plot;
    std::vector<Change> changes;
    if (now.y.scaling != was.y.scaling) changes.push_back({path / "log", scaling_value(now.y.scaling)});
    if (now.x.scaling != was.x.scaling) changes.push_back({path / "log_x", scaling_value(now.x.scaling)});
    if (now.y.range != was.y.range) changes.push_back({path / "range", range_value(now.y.range)});
    if (now.x.range != was.x.range) changes.push_back({path / "range_x", range_value(now.x.range)});
    if (now.coordinate != was.coordinate)
      changes.push_back({path / "coordinate",
                         now.coordinate.empty() ? std::nullopt : std::optional(Value::text(now.coordinate))});
    draft.change(changes);
    if (draft.count(path) == 0) draft.remove(path);
  }
}

void rename_axes(Draft& draft, const std::string& plot, const std::optional<std::string>& name) {
  std::vector<Path> tables{{"view", "axes", plot}};
  for (std::size_t i = 0; i < draft.count({"slide"}); ++i)
    tables.push_back({"slide", i, "view", "axes", plot});
  for (const Path& table : tables) {
    if (name) {
      draft.rename_key(table, *name);
    } else {
      draft.remove(table);
    }
  }
}

void follow_edit(View& view, const Scene& before, const Scene& after) {
  view.time_unit = after.view.time_unit;
  view.length_unit = after.view.length_unit;
  for (std::size_t i = 0; i < before.plots.size(); ++i) {
    const std::string& old_name = before.plots[i].name;
    if (std::ranges::count(after.plots, old_name, &Plot::name) > 0) continue;
    const std::string name = before.plots.size() == after.plots.size() ? after.plots[i].name : "";
    std::ranges::replace(view.plots, old_name, name);
    if (view.main == old_name) view.main = name;
    if (view.metric == old_name) view.metric = name;
    if (auto axes = view.axes.extract(old_name); axes && !name.empty()) view.axes[name] = axes.mapped();
  }
  std::erase(view.plots, "");
  for (auto& [plot, axes] : view.axes) {
    const auto has_it = [&](const Scene& scene) {
      return std::ranges::count(scene.variables, axes.coordinate, &Variable::name) > 0;
    };
    if (has_it(before) && !has_it(after)) axes.coordinate.clear();
  }
}

}  // namespace phasebox::scene
