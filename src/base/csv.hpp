#pragma once

#include <string>
#include <string_view>

namespace phasebox::base {

/// A text as one CSV field. One that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_text(std::string_view text);

/// A number as one CSV field, with every digit; empty if it is not finite.
std::string csv_number(double value);

/// The same rows as a spreadsheet expects them where numbers have decimal commas: with semicolons between
/// fields.
std::string with_decimal_commas(std::string_view csv);

/// By the system's settings.
bool user_writes_decimal_commas();

}  // namespace phasebox::base
