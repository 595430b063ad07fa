#pragma once

// One kind of thing that a scene can hold: one file of this folder, and one line of registry.cpp.

#include "physics/assembly.hpp"
#include "scene/schema.hpp"

namespace phasebox::elements {

struct Element {
  scene::Kind kind;              ///< Its keys, its outline and its example.
  physics::Join join = nullptr;  ///< Adds all the tables of the kind to a model.
};

// The words that the files of this folder describe their kinds in.
using physics::Assembly;
using scene::all;
using scene::Blueprint;
using scene::Draft;
using scene::Gesture;
using scene::Handle;
using scene::into;
using scene::Key;
using scene::list_of;
using scene::Named;
using scene::Placement;
using scene::Range;
using scene::Reading;
using scene::Scene;
using scene::Shape;
using scene::Table;
using scene::Type;
using scene::Use;
using scene::Value;

}  // namespace phasebox::elements
