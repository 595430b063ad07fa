#pragma once

#include <memory>
#include <string>

#include "physics/model.hpp"
#include "scene/document.hpp"

namespace phasebox::elements {

/// Every kind of element, as the reader and the editor see it.
const scene::Kinds& kinds();

/// Reads a scene's text. Throws scene::Error.
scene::Document read(std::string text, std::string file, const scene::MethodCheck& check_method = {});

/// The scene made ready to run.
std::shared_ptr<const physics::Model> make_model(scene::Scene scene);

}  // namespace phasebox::elements
