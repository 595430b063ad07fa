#pragma once

#include <string>

namespace phasebox::sim {

/// A change of a lane's settings that the window can offer to make.
enum class Remedy { none, switches };

/// A reason to doubt a lane that is still running, in a sentence or two.
struct Warning {
  std::string text;
  Remedy remedy = Remedy::none;

  bool operator==(const Warning&) const = default;
};

}  // namespace phasebox::sim
