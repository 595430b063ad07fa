#include <algorithm>

#include "plots/axes.hpp"
#include "plots/charter.hpp"
#include "scene/plot_names.hpp"

namespace phasebox::plots {

namespace builtin {
#define PHASEBOX_DECLARE_PLOT(name, function) Plot function();
PHASEBOX_PLOTS(PHASEBOX_DECLARE_PLOT)
}  // namespace builtin

const std::vector<Plot>& builtin_plots() {
  const auto named = [](const char* name, Plot plot) {
    plot.name = name;
    return plot;
  };
#define PHASEBOX_DESCRIBE_PLOT(name, function) named(name, builtin::function()),
  static const std::vector<Plot> all{PHASEBOX_PLOTS(PHASEBOX_DESCRIBE_PLOT)};
  return all;
}

std::optional<Plot> find_plot(const scene::Scene& scene, std::string_view name) {
  for (std::size_t i = 0; i < scene.plots.size(); ++i) {
    if (scene.plots[i].name == name) return own_plot(scene, i);
  }
  const auto found = std::ranges::find(builtin_plots(), name, &Plot::name);
  return found == builtin_plots().end() ? std::nullopt : std::optional(*found);
}

output::Chart chart_of(const Plot& plot, const sim::Frame& frame, const Options& options) {
  const scene::View& view = options.view != nullptr ? *options.view : frame.scene->view;
  const scene::Axes axes = axes_of(*frame.scene, view, plot.name);
  return with_axes(plot.draw(Charter(frame, options, view, axes)), axes);
}

std::optional<output::Chart> run_chart(std::string_view name, const sim::Frame& frame,
                                       const Options& options) {
  const std::optional<Plot> plot = find_plot(*frame.scene, name);
  if (!plot || !plot->draw) return std::nullopt;
  return chart_of(*plot, frame, options);
}

}  // namespace phasebox::plots
