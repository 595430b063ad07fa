#pragma once

#include <string>
#include <vector>

namespace phasebox::sim {

/// A change of a lane's settings that the window can offer to make.
enum class Remedy { none, switches };

/// A reason to doubt a lane that is still running, in a sentence or two.
struct Warning {
  std::string text;
  Remedy remedy = Remedy::none;

  bool operator==(const Warning&) const = default;
};

std::vector<std::string> sentences_of(const std::vector<Warning>& warnings);

}  // namespace phasebox::sim
