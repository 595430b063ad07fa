#include "base/decimal_comma.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace phasebox::base {
namespace {

std::string_view unsigned_part(std::string_view number) {
  return number.substr(std::min(number.find_first_not_of("+-"), number.size()));
}

bool all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

}  // namespace

std::optional<std::string> with_decimal_point(std::string_view digits) {
  const std::size_t comma = digits.find(',');
  if (comma == std::string_view::npos) return std::string(digits);
  const std::string_view before = digits.substr(0, comma);
  const std::string_view after = digits.substr(comma + 1);
  const bool may_group_thousands =
      all_digits(before) && before.size() <= 3 && before[0] != '0' && all_digits(after) && after.size() == 3;
  return may_group_thousands ? std::nullopt : std::optional(fmt::format("{}.{}", before, after));
}

std::optional<std::string> comma_in_number(std::string_view before, std::string_view after) {
  if (before.empty() || after.empty() || !is_digit(after[0])) return std::nullopt;
  if (!is_digit(before.back())) return std::nullopt;
  const std::string typed = fmt::format("{},{}", before, after);
  if (after.find('.') != std::string_view::npos)
    return in_quotes(typed) + " has a comma; thousands take no separator";
  std::string whole(before);
  const bool grouped = std::erase(whole, '.') > 0 || !with_decimal_point(unsigned_part(typed));
  return fmt::format("{} has a decimal comma; write {:.40}.{:.40}{}", in_quotes(typed), whole, after,
                     grouped ? " (thousands take no separator)" : "");
}

void ListCommas::add_bare(std::string_view before, std::string_view after) {
  // Where either side has a point already, the comma cannot be one.
  if (!all_digits(unsigned_part(before)) || after.find('.') != std::string_view::npos) return;
  if (!suspect_) suspect_ = comma_in_number(before, after);
  if (unsigned_part(before) == "9" && after.starts_with('8')) earths_g_ = comma_in_number(before, after);
}

std::optional<std::string> ListCommas::complaint(bool fits) const {
  if (!suspect_ || !fits) return suspect_;
  // In [0, -9,81] the spacing shows that one comma is not like the other.
  if (!spaced_) return std::nullopt;
  return *suspect_ + ", or put a space after the comma if they are two numbers";
}

std::optional<std::string> ListCommas::complaint_as_gravity() const {
  if (!earths_g_) return std::nullopt;
  return *earths_g_ + ", or put a space after the comma if they are two numbers";
}

}  // namespace phasebox::base
