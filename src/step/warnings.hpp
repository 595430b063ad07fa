#pragma once

#include <string>
#include <vector>

namespace phasebox::step {

class Present;

/// A change of a lane's settings that the window can offer to make.
enum class Remedy { none, switches };

/// A reason to doubt a lane that is still running, in a sentence or two.
struct Warning {
  std::string text;
  Remedy remedy = Remedy::none;

  bool operator==(const Warning&) const = default;
};

/// What can go wrong on the way. A lane keeps the first of each kind.
enum class Mishap { displaced, leapt_switch, corner, path_jump, velocity_in_pile, overlap };

/// The settings that do not suit the scene, and the mishaps so far.
std::vector<Warning> warnings_of(Present& now);

std::vector<std::string> sentences_of(const std::vector<Warning>& warnings);

}  // namespace phasebox::step
