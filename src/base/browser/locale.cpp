#include "base/browser/page.hpp"
#include "base/csv.hpp"

namespace phasebox::base {

bool user_writes_decimal_commas() { return page_object("host")["decimalCommas"].as<bool>(); }

}  // namespace phasebox::base
