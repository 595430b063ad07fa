#include "scene/edit/axes.hpp"

#include <algorithm>

#include "scene/plot_names.hpp"
#include "scene/settings.hpp"

namespace phasebox::scene {
namespace {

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
    const Differences keys(path, changes);
    axes_settings().note(keys, was, now);
    keys.note("coordinate", was.coordinate, now.coordinate);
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
