#pragma once

// The table of actions as keys, menus and lists.

#include <span>

#include "ui/editor/files.hpp"
#include "ui/notices.hpp"
#include "ui/parts.hpp"
#include "ui/playback.hpp"
#include "ui/run.hpp"
#include "ui/settings.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

struct ViewSwitch {
  const char* name;
  bool scene::View::* value;
  const char* tooltip;
};

std::span<const ViewSwitch> view_switches();

/// Those of the run and the view; features add their own.
void install_actions(Parts& parts, Run& run, Viewer& viewer, Files& files, Playback& playback,
                     Settings& settings);

/// The tour, the list of keys and the list of commands.
void install_help(Parts& parts, Run& run, Viewer& viewer, Files& files);

/// Runs the actions and picks the tools whose keys were pressed, unless a field or a dialog has the keys.
void read_shortcuts(Parts& parts, Viewer& viewer, Notices& notices);

void draw_menu_items(Parts& parts, Menu menu);

/// As in "Ctrl+Shift+S"; empty for none.
std::string shortcut_name(ImGuiKeyChord shortcut);
std::string with_shortcut(const std::string& tooltip, ImGuiKeyChord shortcut);

/// The action with this name as a row of a menu; nothing while it is disabled.
void action_item(const Parts& parts, std::string_view action);

/// A button that runs the action with this name, under its tooltip.
void action_button(Parts& parts, std::string_view action, std::string_view label, float width = 0);

}  // namespace phasebox::ui
