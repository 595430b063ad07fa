#pragma once

// The one place that guesses whether a comma was meant as a decimal point.

#include <optional>
#include <string>
#include <string_view>

namespace phasebox::base {

/// One number's digits with a point for their comma: `0,5` gives `0.5`. `1,000` could be one or a thousand,
/// and gives nothing.
std::optional<std::string> with_decimal_point(std::string_view digits);

/// What to tell someone who typed `before,after` where only one number can stand, if that is a number with a
/// comma in it.
std::optional<std::string> comma_in_number(std::string_view before, std::string_view after);

/// The commas of one list: a vector's, or those between a function's values. `1,5` there is two numbers,
/// unless something else about the list speaks against it.
class ListCommas {
 public:
  /// A comma with no space on either side, between these two words.
  void add_bare(std::string_view before, std::string_view after);
  /// Anything else between two items.
  void add_spaced() { spaced_ = true; }

  /// `fits` says whether the list is valid with every comma taken as a separator.
  std::optional<std::string> complaint(bool fits) const;
  /// For a gravity: [0,-9,81] is three good numbers, but nobody means them.
  std::optional<std::string> complaint_as_gravity() const;

 private:
  std::optional<std::string> suspect_;  ///< The complaint about the first comma that could be decimal.
  std::optional<std::string> earths_g_;
  bool spaced_ = false;
};

}  // namespace phasebox::base
