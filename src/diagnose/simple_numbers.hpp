#pragma once

// People type short numbers. Of all the values that fit a table, the one that was meant is the simplest.

#include <optional>
#include <string>
#include <vector>

namespace phasebox::diagnose {

struct Fraction {
  long numerator = 0;
  long denominator = 1;
};

/// The value in its lowest terms, if it is a fraction with a denominator up to `most`.
std::optional<Fraction> as_fraction(double value, long most = 12);

/// Round numbers within `radius` of `value`, the simplest first, and last the value itself.
std::vector<double> simple_numbers_near(double value, double radius);

/// A small fraction, or a decimal of up to three digits.
bool is_simple(double value);

/// 0.3 or 1/6, whichever is exact; else six digits.
std::string spell_number(double value);

}  // namespace phasebox::diagnose
