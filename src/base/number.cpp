#include "base/number.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>

#include "base/decimal_comma.hpp"
#include "base/text.hpp"

namespace phasebox::base {
namespace {

std::optional<double> parse_exactly(const std::string& text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  std::string digits = plain_text(text);
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.erase(0, 1);
  if (digits.find_first_of("0123456789.,") != 0) return std::nullopt;
  const std::optional<std::string> pointed = with_decimal_point(digits);
  const auto value = pointed ? parse_exactly(*pointed) : std::nullopt;
  return value && negative ? -*value : value;
}

std::string format_number(double value) { return fmt::format("{}", value); }

std::string format_digits(double value, int digits) {
  std::string text = fmt::format("{:.{}g}", value == 0 ? 0.0 : value, digits);
  if (const std::size_t e = text.find('e'); e != std::string::npos) {
    if (text[e + 2] == '0') text.erase(e + 2, 1);
    if (text[e + 1] == '+') text.erase(e + 1, 1);
  }
  return text;
}

std::string format_count(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

}  // namespace phasebox::base
