#pragma once

// How a scene file spells each enumeration, in the order of its enumerators.

#include <array>
#include <string_view>

namespace phasebox::scene {

inline constexpr std::array<std::string_view, 3> contact_mode_words{"naive", "caution", "swept"};
inline constexpr std::array<std::string_view, 2> precision_words{"double", "single"};
inline constexpr std::array<std::string_view, 4> constraint_mode_words{"project", "multiplier", "baumgarte",
                                                                       "penalty"};
inline constexpr std::array<std::string_view, 3> direction_words{"both", "rising", "falling"};
inline constexpr std::array<std::string_view, 4> pin_words{"none", "first", "corners", "first-row"};
inline constexpr std::array<std::string_view, 2> layout_words{"overlay", "split"};
inline constexpr std::array<std::string_view, 2> slider_effect_words{"whole-run", "from-now"};
inline constexpr std::array<std::string_view, 4> cloth_words{"lane", "strain", "speed", "springs"};
inline constexpr std::array<std::string_view, 4> panel_words{"none", "step", "taylor", "method"};

}  // namespace phasebox::scene
