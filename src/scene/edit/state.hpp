#pragma once

// Writing what is going on in the window into the scene's text: sliders, lanes, the camera, the motion
// itself. Only what differs from the file is written, so its expressions survive and doing it twice changes
// nothing.

#include <span>

#include "scene/document.hpp"
#include "scene/edit/draft.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {

/// The settings that a user can change without editing the scene.
struct Settings {
  std::vector<Lane> lanes;
  ParameterValues parameters;
  ParameterValues thresholds;
  std::optional<double> contact_threshold;
  View view;
};

/// The document's text with the settings in it, which is what Save writes.
std::string text_with(const Document& document, const Settings& settings);

/// Makes an existing slide show the lanes, parameters and view of the settings.
void write_slide(Draft& draft, const Document& document, std::size_t slide, const Settings& settings,
                 std::span<const Lane> lanes_so_far = {});

/// Makes this the starting state. `bodies` has every particle, of which only the motion is read; an emitter's
/// start afresh. Springs and rods keep their lengths.
void start_from(Draft& draft, const Scene& scene, std::span<const Body> bodies,
                std::span<const double> variables);

/// Removes exact solutions that an edit has made untrue: those that it left as they were while it changed the
/// motion. Both scenes are for the same values of the parameters.
void drop_stale_solutions(Draft& draft, const Scene& before, const Scene& after);

}  // namespace phasebox::scene
