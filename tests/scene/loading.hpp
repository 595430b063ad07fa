#pragma once

#include <string>

#include "elements/registry.hpp"

namespace phasebox::scene {

inline Scene load(std::string text) { return elements::read(std::move(text), "f").scene(); }

/// The error's text; empty if the scene is valid.
inline std::string complaint_about(std::string text) {
  try {
    load(std::move(text));
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace phasebox::scene
