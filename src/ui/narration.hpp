#pragma once

#include <string>
#include <vector>

#include "ui/notices.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// What is on the screen, in plain paragraphs for a screen reader.
struct Narration {
  std::vector<std::string> story;
  std::vector<std::string> lanes;  ///< A sentence on each.
  std::vector<std::string> notices;
};

Narration narrate(const Parts& parts, const Run& run, const Viewer& viewer, const Notices& notices);

}  // namespace phasebox::ui
