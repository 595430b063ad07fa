#pragma once

#include <imgui.h>

#include "render/textured_pass.hpp"

namespace phasebox::ui {

/// Draws what Dear ImGui has laid out, and keeps the graphics card's copy of its textures up to date.
void draw_lists(const ImDrawData& data, render::TexturedPass& pass, const render::Surface& surface);

}  // namespace phasebox::ui
