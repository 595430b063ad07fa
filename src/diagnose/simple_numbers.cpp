#include "diagnose/simple_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/number.hpp"

namespace phasebox::diagnose {
namespace {

double to_digits(double value, int digits) {
  return base::parse_number(fmt::format("{:.{}e}", value, digits - 1)).value_or(value);
}

bool has_digits(double value, int digits) {
  return std::abs(to_digits(value, digits) - value) <= 1e-12 * std::abs(value);
}

}  // namespace

std::optional<Fraction> as_fraction(double value, long most) {
  for (long denominator = 1; denominator <= most && std::abs(value) < 100; ++denominator) {
    const double numerator = value * static_cast<double>(denominator);
    if (std::abs(numerator - std::round(numerator)) <= 1e-12 * std::abs(numerator))
      return Fraction{std::lround(numerator), denominator};
  }
  return std::nullopt;
}

std::vector<double> simple_numbers_near(double value, double radius) {
  std::vector<double> numbers;
  const auto offer = [&](double number) {
    if (std::abs(number - value) <= radius && std::ranges::count(numbers, number) == 0)
      numbers.push_back(number + 0.0);  // Not -0.
  };
  const auto offer_fractions = [&](std::initializer_list<double> denominators) {
    for (const double denominator : denominators) {
      if (std::abs(value) < 10) offer(std::round(value * denominator) / denominator);
    }
  };
  offer_fractions({1, 2, 3, 4, 6});
  offer(to_digits(value, 1));
  offer_fractions({5, 8, 12});
  offer(to_digits(value, 2));
  offer(to_digits(value, 3));
  if (std::abs(value) > 1e-3) offer(1 / std::round(1 / value));
  for (int digits = 4; digits <= 12; ++digits) offer(to_digits(value, digits));
  offer(value);
  return numbers;
}

bool is_simple(double value) { return as_fraction(value) || has_digits(value, 3); }

std::string spell_number(double value) {
  const std::optional<Fraction> fraction = has_digits(value, 4) ? std::nullopt : as_fraction(value, 60);
  return fraction ? fmt::format("{}/{}", fraction->numerator, fraction->denominator)
                  : base::format_digits(value, 6);
}

}  // namespace phasebox::diagnose
