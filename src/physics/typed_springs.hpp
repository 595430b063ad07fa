#pragma once

// Springs whose energy is a typed potential of their length, in place of Hooke's law.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::physics {

class Force;
class Model;
class TypedSlopes;

/// The ends of the springs that have each potential. The first of the two is a particle.
using TypedSprings = std::map<std::string, std::vector<std::pair<std::uint32_t, scene::End>>>;

std::unique_ptr<Force> make_typed_springs(const TypedSprings& springs, const Model& model,
                                          TypedSlopes& typed);

}  // namespace phasebox::physics
