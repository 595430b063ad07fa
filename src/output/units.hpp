#pragma once

// Numbers and units as they are written for people, from an atom's to a planet's.

#include <string>
#include <string_view>

namespace phasebox::output {

/// At most this many significant digits, with a true minus sign and a written power: −0.25, 1.5×10⁻⁸.
std::string plain_number(double value, int digits = 4);

/// The same, with a plus sign if it is positive.
std::string signed_number(double value, int digits = 4);

/// 10⁻⁸.
std::string power_of_ten(int exponent);

/// 0 if `value` is no more than the rounding error of a calculation with numbers as large as `size`.
double without_rounding(double value, double size);

struct Unit {
  std::string name;
  double size = 1;  ///< In the scene's own unit.
};

/// The multiple of a scene's unit in which `magnitude` is easy to read: fs or years for "s", nm or au for
/// "m". Any other unit stays as it is, and so do these two for sizes of every day.
Unit suited_unit(std::string_view unit, double magnitude);

/// `number`, and after it the unit's name if it has one.
std::string with_unit(std::string number, const Unit& unit);

/// As in "1.52 fs".
std::string quantity_text(double value, std::string_view unit, int digits = 3);

}  // namespace phasebox::output
