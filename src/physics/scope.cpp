#include "physics/scope.hpp"

#include <algorithm>

#include "scene/particles.hpp"

namespace phasebox::physics {

Scope::Scope(const scene::Scene& scene) : scene_(scene) {
  for (const scene::Parameter& parameter : scene.parameters) parameters_.push_back(parameter.value);
  for (const scene::Variable& variable : scene.variables) variables_.push_back(variable.value);
}

double* Scope::resolve(std::string_view name) {
  if (name == "t") {
    reads_time_ = true;
    return &t;
  }
  if (name == "dt") return &dt;
  if (name == "m") return &own_mass_;
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    if (scene_.parameters[i].name == name) return &parameters_[i];
  }
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    if (scene_.variables[i].name == name) {
      reads_variables_ = true;
      return &variables_[i];
    }
  }
  const auto [owner, part] = scene::split_member(name);
  if (owner.empty()) return resolve_coordinate(own, name);
  const auto particle = scene::find_particle(scene_, owner);
  return particle ? resolve_coordinate(named[*particle], part) : nullptr;
}

double* Scope::resolve_coordinate(Coordinates& coordinates, std::string_view name) {
  constexpr std::array<std::string_view, 6> names{"x", "y", "z", "vx", "vy", "vz"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] != name) continue;
    reads_velocities_ = reads_velocities_ || i >= 3;
    return &coordinates[i];
  }
  return nullptr;
}

expr::Expression Scope::compile(std::string_view text) {
  return {text, [this](std::string_view name) { return resolve(name); }};
}

void Scope::load(ConstPoints x, ConstPoints v, double time) {
  t = time;
  for (auto& [i, coordinates] : named) {
    const Vec3 position = x[i];
    const Vec3 velocity = v.size() == 0 ? Vec3(0) : v[i];
    coordinates = {position.x, position.y, position.z, velocity.x, velocity.y, velocity.z};
  }
}

void Scope::load_own(const Vec3& position, const Vec3& velocity, double mass) {
  own = {position.x, position.y, position.z, velocity.x, velocity.y, velocity.z};
  own_mass_ = mass;
}

void Scope::load_variables(std::span<const double> values) { std::ranges::copy(values, variables_.begin()); }

}  // namespace phasebox::physics
