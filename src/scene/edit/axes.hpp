#pragma once

#include "scene/edit/draft.hpp"
#include "scene/scene.hpp"

namespace phasebox::scene {

/// Writes what the live view says of the plots' axes into the view's table, where it differs from `written`.
void write_axes(Draft& draft, const Path& table, const View& written, const View& live);

/// Gives a plot's [view.axes.NAME] tables, the slides' included, another name; with none, removes them.
void rename_axes(Draft& draft, const std::string& plot, const std::optional<std::string>& name);

/// Brings a live view up to date with an edit that may have renamed or erased plots, or changed the units.
void follow_edit(View& view, const Scene& before, const Scene& after);

}  // namespace phasebox::scene
