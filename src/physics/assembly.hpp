#pragma once

// What the kinds of element put into a model while it is being made.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "physics/springs.hpp"
#include "physics/typed_springs.hpp"
#include "scene/flow.hpp"

namespace phasebox::physics {

class Constraint;
class Force;
class Model;
class TypedSlopes;

/// Each lane has its own copy of a force, for the scratch space.
using MakeForce = std::function<std::unique_ptr<Force>(const Model&, TypedSlopes&)>;
using MakeConstraint = std::function<std::unique_ptr<Constraint>(const Model&)>;

/// A line for each lane to draw between two ends.
struct DrawnLink {
  scene::End from;
  scene::End to;
  double rest_length = 0;
  bool rigid = false;  ///< A rod, not a coil.
};

/// Particles in rows, which can be drawn as one surface.
struct Sheet {
  std::uint32_t first = 0;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  double across = 0;  ///< The spacing at rest.
  double down = 0;
};

/// What a model keeps of its assembly, besides the springs.
struct Contents {
  std::vector<MakeForce> forces;
  std::optional<scene::Flow> flow;  ///< With one, the particles are in the first-order block.
  std::vector<MakeConstraint> constraints;
  std::vector<DrawnLink> links;  ///< Those that are in no patch.
  std::vector<DrawnLink> ropes;  ///< Each is `from` a particle.
  std::vector<Sheet> sheets;
  bool has_springs = false;
  bool has_dampers = false;
  bool has_heavy_dampers = false;  ///< With a damping ratio over 5 %.
};

class Assembly {
 public:
  Assembly(std::span<const scene::Body> bodies, Contents& contents)
      : bodies_(bodies), contents_(contents), springs_(bodies.size()) {}

  /// Every particle at the start.
  std::span<const scene::Body> bodies() const { return bodies_; }

  /// A spring for the fused kernel. It is drawn too.
  void add_spring(std::uint32_t a, std::uint32_t b, const SpringLaw& law);
  void add_spring(const scene::End& from, const scene::End& to, const SpringLaw& law);

  /// Likewise, with a typed potential of its length in place of the law's stiffness, if there is one.
  void add_spring(const scene::End& from, const scene::End& to, const SpringLaw& law,
                  const std::optional<std::string>& potential);

  void add_force(MakeForce make) { contents_.forces.push_back(std::move(make)); }

  void carry_by(const scene::Flow& flow) { contents_.flow = flow; }

  void add_constraint(MakeConstraint make) { contents_.constraints.push_back(std::move(make)); }

  void add_rope(const scene::End& from, const scene::End& to, double length) {
    contents_.ropes.push_back({from.particle ? from : to, from.particle ? to : from, length});
  }

  void show(const DrawnLink& link) { contents_.links.push_back(link); }
  void show(const Sheet& sheet) { contents_.sheets.push_back(sheet); }

  std::vector<Patch> finish();

 private:
  void note(const SpringLaw& law, std::optional<std::uint32_t> a, std::optional<std::uint32_t> b);

  std::span<const scene::Body> bodies_;
  Contents& contents_;
  SpringArranger springs_;
  TypedSprings typed_springs_;
};

/// Adds all of a scene's elements of one kind.
using Join = void (*)(const scene::Scene&, Assembly&);

}  // namespace phasebox::physics
