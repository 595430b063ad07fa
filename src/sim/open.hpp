#pragma once

// From what a user names and types to a Setup. Everything here throws scene::Error.

#include <optional>
#include <string>
#include <vector>

#include "sim/command.hpp"

namespace phasebox::sim {

/// A Document whose methods have been checked too. It may be empty, as an editor's is at first.
scene::Document checked_document(std::string text, std::string file);

/// The scene in the file at this path or, if there is none, the built-in scene of this name. Its
/// Document::file() is the path, or that name. It has something that moves.
scene::Document open_scene(const std::string& path_or_name);

/// The built-in scene, whatever files there are.
scene::Document open_builtin(const std::string& name);

/// Such as "spiral", in alphabetical order.
std::vector<std::string> builtin_scene_names();

/// What a command line changes in a scene.
struct Overrides {
  std::vector<std::string> methods;  ///< If there are any, they replace the lanes.
  std::optional<double> dt;
  std::optional<double> tolerance;
  std::optional<bool> cautions;
  std::optional<scene::ContactMode> contacts;
  std::optional<scene::ConstraintMode> constraints;
  scene::ParameterValues parameters;
};

Setup make_setup(const scene::Document& document, const Overrides& overrides);

}  // namespace phasebox::sim
