#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace phasebox::fuzz {

/// Something that reads users' text. It must accept the text or refuse it with its own kind of error. Any
/// other exception, and whatever the sanitizers see, is a fault.
struct Target {
  std::string_view name;
  bool (*accepts)(const std::string& text);
  std::vector<std::string> samples;  ///< Valid texts to start from.
};

Target sweep_target();

std::vector<Target> targets();

}  // namespace phasebox::fuzz
