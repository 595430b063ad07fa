#pragma once

#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>

namespace phasebox {

using Vec3 = glm::dvec3;

}  // namespace phasebox
