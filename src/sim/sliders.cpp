#include "sim/sliders.hpp"

#include <cmath>

namespace phasebox::sim {

using Of = scene::Slider::Of;

double value_of(const scene::Slider& slider, const Frame& frame, std::size_t lane) {
  const scene::Lane& settings = frame.lanes[lane].settings;
  return slider.of == Of::step        ? settings.dt
         : slider.of == Of::tolerance ? settings.tolerance
                                      : slider.track.value;
}

Command move_of(const scene::Slider& slider, double value, std::size_t lane) {
  switch (slider.of) {
    case Of::step: return SetStep{lane, value};
    case Of::tolerance: return SetTolerance{value};
    case Of::contact_threshold: return SetThreshold{std::nullopt, value};
    case Of::caution_threshold: return SetThreshold{slider.track.name, value};
    case Of::parameter: break;
  }
  return SetParameter{slider.track.name, slider.track.whole ? std::round(value) : value};
}

void set_slider(Setup& setup, const scene::Slider& slider, double value) {
  if (slider.of == Of::parameter) setup.parameters[slider.track.name] = value;
  if (slider.of == Of::contact_threshold) setup.contact_threshold = value;
  if (slider.of == Of::caution_threshold) setup.thresholds[slider.track.name] = value;
  if (slider.of == Of::step) setup.equal_cost = false;
  for (scene::Lane& lane : setup.lanes) {
    if (slider.of == Of::step) lane.dt = value;
    if (slider.of == Of::tolerance) lane.tolerance = value;
  }
}

}  // namespace phasebox::sim
