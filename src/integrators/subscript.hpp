#pragma once

#include <string>
#include <string_view>

namespace phasebox::integrators {

/// "₁₂" for 12.
inline std::string subscript(std::size_t number) {
  constexpr std::string_view digits = "₀₁₂₃₄₅₆₇₈₉";
  return (number > 9 ? subscript(number / 10) : "") + std::string(digits.substr(3 * (number % 10), 3));
}

}  // namespace phasebox::integrators
