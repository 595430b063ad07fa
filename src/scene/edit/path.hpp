#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace phasebox::scene {

/// One step into a file: a key, or a place in a list.
struct PathStep {
  PathStep(const char* name) : key(name) {}
  PathStep(std::string name) : key(std::move(name)) {}
  PathStep(std::size_t place) : index(place) {}
  PathStep(int place) : index(static_cast<std::size_t>(place)) {}

  std::string key;
  std::optional<std::size_t> index;

  bool operator==(const PathStep&) const = default;
};

/// Such as {"world", "gravity"} or {"particle", 2, "mass"}. Empty for the file itself.
using Path = std::vector<PathStep>;

/// The path with one more step.
inline Path operator/(Path path, PathStep step) {
  path.push_back(std::move(step));
  return path;
}

}  // namespace phasebox::scene
