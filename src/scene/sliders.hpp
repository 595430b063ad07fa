#pragma once

// The numbers that have sliders, by the names that a slide's `sliders` and a plot's `over` call them.

#include "scene/scene.hpp"

namespace phasebox::scene {

struct Slider {
  enum class Of { parameter, step, tolerance, contact_threshold, caution_threshold };

  Of of = Of::parameter;
  Parameter track;  ///< Its name, its ends, and its value in this scene.
};

/// The parameters, "dt", "tolerance", "threshold" and the cautions. Of two with one name, the first counts.
std::vector<Slider> sliders_of(const Scene& scene);
std::vector<std::string> slider_names(const Scene& scene);
std::optional<Slider> find_slider(const Scene& scene, std::string_view name);

}  // namespace phasebox::scene
