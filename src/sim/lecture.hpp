#pragma once

// A lecture's slides, which may show other scenes, and the order in which the built-in scenes are taught.

#include <array>
#include <string_view>

#include "sim/command.hpp"

namespace phasebox::sim {

/// What `scene` or `next` in a lecture names: a file, found from the lecture's own folder, or else a built-in
/// scene.
std::string path_or_name_from(const scene::Document& lecture, const std::string& named);

/// For a slide with a `scene`: that scene, with this slide as its only one. Throws scene::Error, at the
/// slide's line.
scene::Document guest_of(const scene::Document& lecture, std::size_t slide);

/// Throws scene::Error if a scene that the lecture names is missing, or does not suit its slide.
void check_lecture(const scene::Document& lecture);

/// The maths in a scene's words that cannot be drawn, and is shown as it was typed.
std::vector<scene::Problem> undrawable_maths(const scene::Document& document);

/// With the curves that the view starts, if the scene can have any. They are for the eye, so the commands
/// that give numbers leave them out.
Setup with_curves(Setup setup, const scene::View& view);

/// The run that one of the document's own slides shows.
Setup setup_for(const scene::Document& document, const scene::Slide& slide);

/// The topics of the built-in scenes, in the order in which they are taught.
inline constexpr auto course_shelves =
    std::to_array<std::string_view>({"Lessons", "First steps", "Methods", "Energy", "Stability", "Cautions",
                                     "Contacts", "Constraints", "Equations", "Large scenes"});

/// The built-in scenes, shelf by shelf, each after those that it builds on.
std::vector<scene::Document> builtin_course();

}  // namespace phasebox::sim
