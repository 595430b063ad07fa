#include "base/csv.hpp"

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

}  // namespace phasebox::base
