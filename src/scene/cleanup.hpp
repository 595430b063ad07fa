#pragma once

// From text as people type and paste it to strict TOML. What can mean only one thing is mended: no-break
// spaces, curly quotes, a Unicode minus, a code fence, `.5`, `True`. What could be misread, as a decimal
// comma could, is reported. Every line keeps its number, and comments and the insides of texts are left
// alone.

#include <cstdint>
#include <string>
#include <vector>

#include "scene/problems.hpp"

namespace phasebox::scene {

/// A table's header or a `key = value`. It runs up to the next one.
struct Statement {
  std::uint32_t begin = 0;  ///< In the clean text.
  std::uint32_t value = 0;  ///< Just after its "="; 0 if it has none.
  int line = 0;
  bool header = false;
  bool broken = false;  ///< A problem has been reported.
};

struct CleanText {
  std::string text;
  std::vector<Statement> statements;
};

/// Takes UTF-8. Throws Error if the text is over the limits on values and nesting.
CleanText clean_up(std::string_view text, Problems& problems);

}  // namespace phasebox::scene
