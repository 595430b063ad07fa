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

  bool operator==(const Settings&) const = default;
};

/// The document's text with the settings in it, which is what Save writes.
std::string text_with(const Document& document, const Settings& settings);

/// Makes one of the draft's slides show the lanes, parameters and view of the settings. `document` is the
/// scene that it shows, and `so_far` what it says at present: null for a new slide, which then spells out all
/// that a later change of the scene's own settings would otherwise change under it.
void write_slide(Draft& draft, const Document& document, std::size_t slide, const Settings& settings,
                 const Slide* so_far = nullptr);
/// For a slide that is to show another scene, to which the old one's methods, step and view mean nothing.
void forget_settings(Draft& draft, const Path& slide);

/// Makes this the starting state. `bodies` has every particle, of which only the motion is read; an emitter's
/// start afresh. Springs and rods keep their lengths.
void start_from(Draft& draft, const Scene& scene, std::span<const Body> bodies,
                std::span<const double> variables);

/// Removes exact solutions that an edit has made untrue: those that it left as they were while it changed the
/// motion. Both scenes are for the same values of the parameters.
void drop_stale_solutions(Draft& draft, const Scene& before, const Scene& after);

}  // namespace phasebox::scene
