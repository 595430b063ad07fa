#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace phasebox::ui {

/// The parts of `a = 1; b = 2`, as views of it.
inline std::vector<std::string_view> statements(std::string_view text) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(';', start), text.size());
    if (const std::string_view part = base::trim(text.substr(start, end - start)); !part.empty())
      parts.push_back(part);
    start = end + 1;
  }
  return parts;
}

}  // namespace phasebox::ui
