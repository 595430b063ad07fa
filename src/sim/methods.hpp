#pragma once

#include <string_view>
#include <vector>

#include "integrators/method.hpp"
#include "scene/scene.hpp"

namespace phasebox::sim {

/// The built-in methods, then the scene's own.
std::vector<integrators::Method> methods_for(const scene::Scene& scene);

/// The method with this id, in any letter case. Throws std::invalid_argument, saying what to use instead, if
/// there is none or if it cannot run this scene.
integrators::Method resolve_method(const scene::Scene& scene, std::string_view id);

}  // namespace phasebox::sim
