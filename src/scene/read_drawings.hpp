#pragma once

#include "scene/field.hpp"
#include "scene/names.hpp"

namespace phasebox::scene {

/// The words of a scene, a slide or a drawing, with their live numbers checked. There are `lanes` lanes.
std::string read_live_text(const Field& value, const Names& names, const Scene& scene, std::size_t lanes);

/// Adds each of the tables to `drawings`.
void read_drawings(const Field& tables, const Names& names, const Scene& scene, std::size_t lanes,
                   std::vector<Drawing>& drawings);

}  // namespace phasebox::scene
