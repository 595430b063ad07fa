#pragma once

#include "base/resource.hpp"

namespace phasebox::scene {

/// The files of scenes/, named as in "spiral.toml".
std::span<const base::Resource> builtin_scenes();

}  // namespace phasebox::scene
