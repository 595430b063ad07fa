#pragma once

// One line of a table, cut into numbers and words.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "diagnose/table.hpp"

namespace phasebox::diagnose {

/// What a comma between two digits is, in one file.
enum class Comma { separator, decimal, thousands };

/// Throws Unreadable if these lines leave it open.
Comma meaning_of_commas(std::span<const std::string_view> lines);

struct Field {
  std::string_view text;
  std::optional<double> number;  ///< It may be infinite or NaN.
  Spelling spelling{};
  bool is_label = false;  ///< A word that names the next number, as in "x = 0.5".
};

/// Replaces the contents of `fields`.
void cut_into_fields(std::string_view line, Comma comma, std::vector<Field>& fields);

}  // namespace phasebox::diagnose
