#include "output/system_fonts.hpp"

namespace phasebox::output {

// A page cannot read them. The browser draws such characters itself.
std::vector<std::filesystem::path> fonts_covering(std::vector<char32_t> /*characters*/,
                                                  const char* /*places*/) {
  return {};
}

}  // namespace phasebox::output
