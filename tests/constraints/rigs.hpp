#pragma once

#include <fmt/format.h>

#include <string>

#include "support/runs.hpp"

namespace phasebox::testing_support {

constexpr double gravity = 9.81;

/// A scene under gravity, with these keys in [simulation].
inline std::string hanging(const std::string& simulation, const std::string& rest) {
  return fmt::format("simulation = {{ {} }}\nworld = {{ gravity = [0, -{}] }}\n{}", simulation, gravity,
                     rest);
}

/// A bob on a rod of length 1, let go at an angle from straight down.
inline std::string rod_pendulum(double angle) {
  return fmt::format(
      "particle = [{{ name = 'bob', position = ['sin({0})', '-cos({0})'] }}]\nrod = [{{ from = [0, 0], to = "
      "'bob' }}]\n",
      angle);
}

inline const std::string two_rods = R"(
particle = [{ name = "a", position = [1, 0], mass = 2 }, { name = "b", position = [1, 0.5], mass = 0.5 }]
rod = [{ from = [0, 0], to = "a" }, { from = "a", to = "b" }]
)";

inline std::string refusal_of(const std::string& text) {
  try {
    elements::read(text, "f");
  } catch (const scene::Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace phasebox::testing_support
