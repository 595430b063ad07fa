#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "physics/points.hpp"
#include "scene/scene.hpp"

namespace phasebox::physics {

/// The values behind the names in live expressions. Load a state into it, then evaluate what it compiled.
class Scope {
 public:
  /// A particle's x, y, z, vx, vy and vz.
  using Coordinates = std::array<double, 6>;

  /// The scene must outlive the scope.
  explicit Scope(const scene::Scene& scene);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  /// Where a name's value is kept, or null.
  double* resolve(std::string_view name);
  expr::Expression compile(std::string_view text);

  /// `v` may be empty if no expression reads a named particle's velocity.
  void load(ConstPoints x, ConstPoints v, double time);
  void load_own(const Vec3& position, const Vec3& velocity, double mass);
  void load_variables(std::span<const double> values);
  std::span<const double> variables() const { return variables_; }

  bool reads_time() const { return reads_time_; }
  bool reads_variables() const { return reads_variables_; }
  bool reads_velocities() const { return reads_velocities_; }

  double t = 0;
  double dt = 0;
  Coordinates own{};
  std::map<std::uint32_t, Coordinates> named;  ///< The particles that expressions mention, by index.

 private:
  double* resolve_coordinate(Coordinates& coordinates, std::string_view name);

  const scene::Scene& scene_;
  std::vector<double> parameters_;
  std::vector<double> variables_;
  double own_mass_ = 1;
  bool reads_time_ = false;
  bool reads_variables_ = false;
  bool reads_velocities_ = false;
};

/// Three expressions, for x, y and z.
class VectorExpression {
 public:
  VectorExpression(Scope& scope, const scene::VectorExpression& text)
      : parts_{scope.compile(text[0]), scope.compile(text[1]), scope.compile(text[2])} {}

  Vec3 operator()() const { return {parts_[0](), parts_[1](), parts_[2]()}; }

 private:
  std::array<expr::Expression, 3> parts_;
};

}  // namespace phasebox::physics
