#pragma once

// The switches of a scene: each comparison, sign, floor, ceil, round and mod in a typed force, flow or rate.
// Behind each is a smooth value, and the force jumps where that passes zero, or a whole number.

#include <string>
#include <vector>

#include "physics/dynamics.hpp"
#include "physics/particle_program.hpp"

namespace phasebox::physics {

class Switches {
 public:
  /// One that reads a particle's own values counts once for each particle.
  explicit Switches(Dynamics& dynamics);

  std::size_t size() const { return kind_of_.size(); }

  /// As the author typed it, such as "sign(vx)".
  const std::string& text(std::size_t i) const { return kinds_[kind_of_[i]].text; }
  bool reads_time(std::size_t i) const { return kinds_[kind_of_[i]].reads_time; }

  /// True if the scene has any typed force, flow or rate; and if one of those reads t.
  bool any_typed() const { return any_typed_; }
  bool any_reads_time() const { return scope_.reads_time(); }

  void set_variables(std::span<const double> values) { scope_.load_variables(values); }
  void read(const ode::Vector& u, double t, std::vector<double>& values);

  /// True if the force jumps between these two values of a switch. Being exactly on it is a side of its own.
  bool flips(std::size_t i, double from, double to) const;

  /// How far a value is from the nearest jump.
  double distance(std::size_t i, double value) const;

 private:
  struct Kind {
    std::string text;
    bool at_whole_numbers;
    bool reads_time;
    std::vector<Batch> on;  ///< Empty if it is the same for all particles.
    ParticleProgram program;
  };

  void add(const TypedExpression& typed);

  Dynamics& dynamics_;
  Scope scope_;
  bool any_typed_ = false;
  std::vector<Kind> kinds_;
  std::vector<std::uint32_t> kind_of_;
};

}  // namespace phasebox::physics
