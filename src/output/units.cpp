#include "output/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace phasebox::output {
namespace {

struct Multiple {
  double from;  ///< The least magnitude for which it is used.
  const char* name;
  double size;
};

constexpr double seconds_a_day = 86'400;
constexpr double seconds_a_year = 365.25 * seconds_a_day;

constexpr std::array multiples_of_seconds{Multiple{3 * seconds_a_year, "years", seconds_a_year},
                                          Multiple{2 * seconds_a_day, "days", seconds_a_day},
                                          Multiple{1e-2, "s", 1},
                                          Multiple{1e-3, "ms", 1e-3},
                                          Multiple{1e-6, "µs", 1e-6},
                                          Multiple{1e-9, "ns", 1e-9},
                                          Multiple{1e-12, "ps", 1e-12},
                                          Multiple{1e-17, "fs", 1e-15}};

constexpr std::array multiples_of_metres{Multiple{1e10, "au", 149'597'870'700},
                                         Multiple{1e4, "km", 1e3},
                                         Multiple{1e-2, "m", 1},
                                         Multiple{1e-3, "mm", 1e-3},
                                         Multiple{1e-6, "µm", 1e-6},
                                         Multiple{1e-9, "nm", 1e-9},
                                         Multiple{1e-12, "pm", 1e-12},
                                         Multiple{1e-17, "fm", 1e-15}};

std::string without_last_zeros(std::string digits) {
  if (digits.find('.') == std::string::npos) return digits;
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

}  // namespace

std::string power_of_ten(int exponent) {
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = exponent < 0 ? "10⁻" : "10";
  for (const char digit : fmt::to_string(std::abs(exponent)))
    text += raised.at(static_cast<std::size_t>(digit - '0'));
  return text;
}

std::string plain_number(double value, int digits) {
  if (std::isnan(value)) return "undefined";
  if (value < 0) return "−" + plain_number(-value, digits);
  if (value == 0) return "0";
  if (std::isinf(value)) return "∞";
  // The exponent is that of the rounded number, so that 9.9996 becomes 10.
  const std::string scientific = fmt::format("{:.{}e}", value, digits - 1);
  const std::size_t e = scientific.find('e');
  const int exponent = std::stoi(scientific.substr(e + 1));
  if (exponent >= -4 && exponent < 6)
    return without_last_zeros(fmt::format("{:.{}f}", value, std::max(digits - 1 - exponent, 0)));
  const std::string factor = without_last_zeros(scientific.substr(0, e));
  return (factor == "1" ? "" : factor + "×") + power_of_ten(exponent);
}

std::string signed_number(double value, int digits) {
  return (value > 0 ? "+" : "") + plain_number(value, digits);
}

double without_rounding(double value, double size) {
  // A double is good to 1e-16, and a few thousand steps may each add that much.
  return std::abs(value) <= 1e-12 * size ? 0 : value;
}

Unit suited_unit(std::string_view unit, double magnitude) {
  std::span<const Multiple> known;
  if (unit == "s") known = multiples_of_seconds;
  if (unit == "m") known = multiples_of_metres;
  for (const Multiple& multiple : known) {
    if (std::abs(magnitude) >= multiple.from) return {multiple.name, multiple.size};
  }
  return {std::string(unit)};
}

std::string with_unit(std::string number, const Unit& unit) {
  if (!unit.name.empty()) number += " " + unit.name;
  return number;
}

std::string quantity_text(double value, std::string_view unit, int digits) {
  const Unit suited = suited_unit(unit, value);
  return with_unit(plain_number(value / suited.size, digits), suited);
}

}  // namespace phasebox::output
