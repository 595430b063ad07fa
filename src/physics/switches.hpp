#pragma once

// The switches of a scene: each comparison, sign, floor, ceil, round and mod in a typed force, potential,
// flow or rate. Behind each is a smooth value, and the force jumps where that passes zero, or a whole number.

#include <string>
#include <vector>

#include "physics/dynamics.hpp"
#include "physics/particle_program.hpp"

namespace phasebox::physics {

class Switches {
 public:
  /// One that reads a particle's own values counts once for each particle, and one that reads a distance once
  /// for each pair, unless there are more pairs than `most_pairs`.
  Switches(Dynamics& dynamics, std::size_t most_pairs);
  Switches(const Switches&) = delete;
  Switches& operator=(const Switches&) = delete;

  /// The text of a switch that has too many pairs, if there is one.
  const std::optional<std::string>& left_out() const { return left_out_; }

  std::size_t size() const { return kind_of_.size(); }

  /// As the author typed it, such as "sign(vx)".
  const std::string& text(std::size_t i) const { return kinds_[kind_of_[i]].text; }
  bool reads_time(std::size_t i) const { return kinds_[kind_of_[i]].reads_time; }

  /// True if the scene has any typed force, flow or rate; and if one of those reads t.
  bool any_typed() const { return any_typed_; }
  bool any_reads_time() const { return scope_.reads_time() || potential_reads_time_; }

  void set_variables(std::span<const double> values) { scope_.load_variables(values); }
  void read(const ode::Vector& u, double t, std::vector<double>& values);

  /// True if the force jumps between these two values of a switch. Being exactly on it is a side of its own.
  bool flips(std::size_t i, double from, double to) const;

  /// How far a value is from the nearest jump.
  double distance(std::size_t i, double value) const;

 private:
  using Reader = std::function<void(const OwnValues&, std::vector<double>& values)>;

  struct Kind {
    std::string text;
    bool at_whole_numbers;
    bool reads_time;
    Reader append;
  };

  void add(const TypedExpression& typed);
  void add(const TypedPotential& typed, std::size_t most_pairs);
  void add_kind(const std::string& whole, const expr::Switch& found, std::size_t count, Reader append);

  Dynamics& dynamics_;
  Scope scope_;
  bool any_typed_ = false;
  bool potential_reads_time_ = false;
  double time_ = 0;
  std::vector<double> distances_;
  std::optional<std::string> left_out_;
  std::vector<Kind> kinds_;
  std::vector<std::uint32_t> kind_of_;
};

}  // namespace phasebox::physics
