#include <locale>
#include <stdexcept>

#include "base/csv.hpp"

namespace phasebox::base {

bool user_writes_decimal_commas() {
  try {
    return std::use_facet<std::numpunct<char>>(std::locale("")).decimal_point() == ',';
  } catch (const std::runtime_error&) {
    return false;  // The settings name a locale that is not installed.
  }
}

}  // namespace phasebox::base
