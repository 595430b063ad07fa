#pragma once

// The fixed panels. Each draws into the current Dear ImGui window.

#include "scene/sliders.hpp"
#include "ui/editor/editor.hpp"
#include "ui/lab/stability_report.hpp"
#include "ui/notices.hpp"
#include "ui/parts.hpp"
#include "ui/playback.hpp"
#include "ui/run.hpp"
#include "ui/settings.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// Menus, transport and timeline, on two rows if one is too short. `lagging` is as in Playback.
float top_bar_height();
void draw_top_bar(Parts& parts, Run& run, Viewer& viewer, std::optional<double> lagging);

/// Reset, Back, Play, Step and the time, for the presenter.
void draw_transport(Parts& parts, Run& run);

/// A card for each lane.
void draw_lanes(const Parts& parts, Run& run, const Viewer& viewer);

/// A list of the methods, of which `current` is ticked. Returns the id of one that was chosen.
std::optional<std::string> method_menu(const Run& run, std::string_view current);
void add_lane(Run& run, const std::string& method);
void switch_method(Run& run, std::size_t lane, const std::string& method);

void install_sliders(Parts& parts, Run& run, Viewer& viewer, Notices& notices,
                     const StabilityReport& stability);

/// What the folding sections hold, and the sections themselves.
void install_controls(Parts& parts, Run& run, Viewer& viewer, Playback& playback,
                      const StabilityReport& stability);
void draw_sections(Parts& parts, const Run& run, Settings::Unfolded& unfolded);

bool has_contacts(const scene::Scene& scene);

/// True if some lane heeds this kind of slider.
bool has_bearing(scene::Slider::Of slider, const sim::Frame& frame);

void draw_method_card(const Run& run, const StabilityReport& stability);

/// Max step, absolute tolerance and switches, in the Stepping section.
void install_step_control(Parts& parts, Run& run);

/// The way of holding rods and wires, and the sweeps of XPBD, in the same section.
void install_constraint_controls(Parts& parts, Run& run);

/// The side panel in which cautions, rules and plots are written.
void install_expression_editor(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Editor& editor);

/// Help > Tour, which points at each part of the window in turn.
void install_tour(Parts& parts, Viewer& viewer);

void draw_panels(Parts& parts, Place place);

}  // namespace phasebox::ui
