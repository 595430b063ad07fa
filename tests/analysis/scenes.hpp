#pragma once

#include <string>

#include "sim/open.hpp"

namespace phasebox::analysis {

inline scene::Scene scene_of(const std::string& text) {
  return sim::checked_document(text, "test.toml").scene();
}

}  // namespace phasebox::analysis
