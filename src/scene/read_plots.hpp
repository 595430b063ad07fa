#pragma once

// [[plot]], and what [view] says of plots.

#include "scene/read.hpp"

namespace phasebox::scene {

void read_plots(Table& file, const Names& names, Scene& scene);

/// `plots`, `metric` and `axes`. It changes what the table mentions, and leaves the rest.
void read_plot_choices(Table& table, const Scene& scene, View& view);

/// Reports a name that is not among those known, with the nearest that is.
bool check_among(const Field& value, const std::string& name, const std::vector<std::string>& known);
std::vector<std::string> read_names_among(const Field& list, const std::vector<std::string>& known);

}  // namespace phasebox::scene
