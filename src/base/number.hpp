#pragma once

// Numbers to and from text, the same in every locale.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace phasebox::base {

/// A finite number as a person types it into a field: `0.5`, `.5`, `0,5`, `+1e-3`, or with a Unicode minus.
/// `1,000` could be one or a thousand, so it is neither.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that reads back as the same number: `0.1`, `2`, `1e-06`.
std::string format_number(double value);

/// For people: at most this many significant digits, as in `0.333` and `1.5e-7`.
std::string format_digits(double value, int digits = 4);

/// For people: `1,000,000`.
std::string format_count(std::uint64_t count);

}  // namespace phasebox::base
