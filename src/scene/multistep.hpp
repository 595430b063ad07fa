#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::scene {

/// The method Σ alpha[j] u[n+j] = h Σ beta[j] f[n+j], oldest first.
struct Multistep {
  static constexpr std::string_view exact = "exact";

  std::string name;
  std::vector<double> alpha;
  std::vector<double> beta;
  std::string starter = "rk4";  ///< A method's id, or `exact`.

  bool operator==(const Multistep&) const = default;
};

inline const std::vector<Multistep>& multisteps_of(const Scene& scene) {
  return scene.others.of<Multistep>();
}

/// Those of the scene's typed methods, tableaus and multistep methods, in that order.
inline std::vector<std::string> own_method_names(const Scene& scene) {
  std::vector<std::string> names;
  const auto add = [&](const auto& methods) {
    for (const auto& method : methods) names.push_back(method.name);
  };
  add(scene.methods);
  add(scene.tableaus);
  add(multisteps_of(scene));
  return names;
}

}  // namespace phasebox::scene
