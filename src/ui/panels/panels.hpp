#pragma once

// The fixed panels. Each draws into the current Dear ImGui window.

#include "ui/workspace.hpp"

namespace phasebox::ui {

/// Menus, transport and timeline, on two rows if one is too short. `lagging` is as in Playback.
float top_bar_height();
void draw_top_bar(Workspace& ws, std::optional<double> lagging);

/// Reset, Back, Play, Step and the time, for the presenter.
void draw_transport(Workspace& ws);

/// A card for each lane.
void draw_lanes(Workspace& ws);

/// A list of the methods, of which `current` is ticked. Returns the id of one that was chosen.
std::optional<std::string> method_menu(const Workspace& ws, std::string_view current);
void add_lane(Workspace& ws, const std::string& method);
void switch_method(Workspace& ws, std::size_t lane, const std::string& method);

/// The sliders and switches.
void draw_controls(Workspace& ws);

/// The scene's title and text.
void draw_story(const Workspace& ws);
void draw_method_card(const Workspace& ws);

/// The side panel in which cautions, rules and plots are written.
void install_expression_editor(Workspace& ws);

void draw_panels(Workspace& ws, Place place);

}  // namespace phasebox::ui
