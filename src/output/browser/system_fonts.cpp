#include "output/system_fonts.hpp"

namespace phasebox::output {

// A page cannot read them. The browser draws such characters itself.
// NOLINTNEXTLINE(performance-unnecessary-value-param): the desktop's uses up the characters.
std::vector<std::filesystem::path> fonts_covering(std::vector<char32_t> /*characters*/,
                                                  const char* /*places*/) {
  return {};
}

}  // namespace phasebox::output
