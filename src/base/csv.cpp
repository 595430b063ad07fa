#include "base/csv.hpp"

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "base/text.hpp"

namespace phasebox::base {

std::string csv_text(std::string_view text) {
  const bool formula = trim(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
  const bool quote = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  std::string field = quote ? "\"" : "";
  if (formula) field += '\'';
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  if (quote) field += '"';
  return field;
}

std::string csv_number(double value) { return std::isfinite(value) ? format_number(value) : ""; }

std::string with_decimal_commas(std::string_view csv) {
  std::string rows;
  std::string field;
  bool quoted = false;
  for (const char c : csv) {
    quoted = quoted != (c == '"');
    if (quoted || (c != ',' && c != '\n')) {
      field += c;
      continue;
    }
    if (field.find_first_not_of("0123456789.e+-") == std::string::npos) std::ranges::replace(field, '.', ',');
    rows += field + (c == ',' ? ';' : c);
    field.clear();
  }
  return rows + field;
}

}  // namespace phasebox::base
