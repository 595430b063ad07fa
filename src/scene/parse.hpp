#pragma once

#include <memory>

#include "scene/cleanup.hpp"

// toml++ takes long to compile, so most of the loader knows it by name only.
namespace toml {
inline namespace v3 {
class node;  // NOLINT(readability-identifier-naming)
}
}  // namespace toml

namespace phasebox::scene {

/// The tree of a clean text. It goes on past a line that does not parse, so that the rest can be checked:
/// the line is reported, and its value becomes a date, which no scene has a use for. Throws Error if it
/// cannot go on.
std::shared_ptr<const toml::node> parse_toml(CleanText& clean, Problems& problems);

}  // namespace phasebox::scene
