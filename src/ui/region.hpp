#pragma once

#include <functional>
#include <string_view>

#include "ui/theme.hpp"

namespace phasebox::ui {

inline constexpr ImGuiWindowFlags unscrolled =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// A fixed part of a layout. Its padding is in design lengths.
void region(std::string_view name, Rect area, glm::vec2 padding, ImGuiWindowFlags flags,
            const std::function<void()>& draw);

}  // namespace phasebox::ui
