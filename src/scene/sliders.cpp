#include "scene/sliders.hpp"

#include <algorithm>

namespace phasebox::scene {

std::vector<Slider> sliders_of(const Scene& scene) {
  using enum Slider::Of;
  std::vector<Slider> all;
  all.reserve(scene.parameters.size() + 3 + scene.cautions.size());
  for (const Parameter& each : scene.parameters) all.push_back({parameter, each});
  const double dt = scene.simulation.dt;
  all.push_back({step, {"dt", dt, dt / 100, dt, "", true}});
  all.push_back({tolerance, {"tolerance", scene.simulation.tolerance, 1e-12, 1e-1, "", true}});
  const auto add_threshold = [&](Slider::Of of, const std::string& name, double value, std::string label) {
    const double middle = value > 0 ? value : first_threshold;
    all.push_back({of, {name, value, middle / 1e3, middle * 1e3, std::move(label), true}});
  };
  add_threshold(contact_threshold, "threshold", scene.contacts.threshold, "contact threshold");
  for (const Caution& caution : scene.cautions) {
    if (caution.curve != 0) continue;
    add_threshold(caution_threshold, caution.name, caution.threshold.value_or(0),
                  "threshold of " + caution.name);
  }
  return all;
}

std::vector<std::string> slider_names(const Scene& scene) {
  std::vector<std::string> names;
  for (Slider& slider : sliders_of(scene)) names.push_back(std::move(slider.track.name));
  return names;
}

std::optional<Slider> find_slider(const Scene& scene, std::string_view name) {
  const std::vector<Slider> all = sliders_of(scene);
  const auto found = std::ranges::find_if(all, [&](const Slider& each) { return each.track.name == name; });
  return found == all.end() ? std::nullopt : std::optional(*found);
}

}  // namespace phasebox::scene
