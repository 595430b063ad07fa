#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "integrators/method.hpp"
#include "scene/multistep.hpp"
#include "scene/scene.hpp"

namespace phasebox::step {

/// Throws std::invalid_argument if the scene has no such starter.
integrators::Method method_from(const scene::Scene& scene, const scene::Multistep& multistep);

/// The built-in methods, then the scene's own.
std::vector<integrators::Method> methods_for(const scene::Scene& scene);

/// Why the method cannot run this scene, as in "needs accelerations, and a flow has none"; nothing if it can.
std::optional<std::string> why_unsuited(const scene::Scene& scene, const integrators::Method& method);

/// The method with this id, in any letter case. Throws std::invalid_argument, saying what to use instead, if
/// there is none or if it cannot run this scene.
integrators::Method resolve_method(const scene::Scene& scene, std::string_view id);

}  // namespace phasebox::step
