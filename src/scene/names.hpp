#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "expr/expression.hpp"
#include "scene/scene.hpp"

namespace phasebox::scene {

/// Where a live expression stands, which decides the names that it sees.
enum class Use {
  exact,       ///< An exact solution: t and the parameters.
  place,       ///< A wire: its own x, y and z, and the parameters.
  distance,    ///< The potential of a pair or a spring: as `exact`, and the distance r.
  watch,       ///< A caution's `expr`: also the variables, and any particle as bob.x ... bob.vz.
  rule,        ///< A `when`: as `watch`, and dt.
  assignment,  ///< A `do`: as `rule`, and pre(NAME).
  plot,        ///< As `rule`, and energy, kinetic and potential.
  histogram,   ///< As `plot`, and each particle as in `field`.
  field,       ///< A force, or a flow's energy: as `watch`, and its own particle as x y z vx vy vz m.
  flow,        ///< A flow's velocity: as `field`, but no velocity.
  equation,    ///< A variable's equation, or the declared energy: as `watch`, but no tracer's velocity.
  end,         ///< What lies beyond a row: as `equation`, but a sum in it may not reach an end itself.
};

/// The names in a scene, for checking what refers to them. The scene must outlive it and keep its particles.
class Names {
 public:
  explicit Names(const Scene& scene);

  /// As find_particle, in constant time.
  std::optional<std::uint32_t> particle(std::string_view name) const;
  /// `there is no particle "bbo"; did you mean "bob"?`
  std::string no_such_particle(std::string_view name) const;

  const expr::Vocabulary& vocabulary() const { return vocabulary_; }
  bool is_group_or_particle(std::string_view name) const;

  /// What is wrong with the text and where, or nothing. An expression of a row also sees the index i.
  std::optional<expr::Error> check_expression(std::string_view text, Use use, bool of_row = false) const;
  /// It may name whatever some expression of this scene could; where it is used decides the rest.
  std::optional<expr::Error> check_formula(const expr::Definition& formula) const;
  std::optional<expr::Error> check_assignment(std::string_view text) const;

  /// Parameters and variables first. Of a crowd, only the first few particles are listed.
  std::vector<std::string> on_offer(Use use) const;

 private:
  void check_sum(std::string_view text, std::string_view function, std::span<const expr::Tree> values,
                 Use use) const;
  void check_pre(std::string_view text, const expr::Tree& value, Use use) const;
  void check_row_sum(std::string_view text, const expr::Tree& term, const std::string& row, Use use) const;
  void check_names(std::string_view text, const expr::Tree& tree, Use use, bool of_row,
                   bool sees_dt = false) const;
  void check_moving_end(const expr::Element& neighbour, const expr::Node& place) const;
  bool is_variable(std::string_view name) const;
  bool sees(std::string_view name, Use use) const;
  std::string why_unseen(std::string_view name, Use use) const;
  std::optional<std::string> why_not_assignable(std::string_view name) const;

  const Scene* scene_;
  expr::Vocabulary vocabulary_;
  std::unordered_map<std::string_view, std::uint32_t> listed_;
};

struct Generated;

/// The generator that the second value of a sum or a mean names, if it does.
std::optional<Generated> generator_in_sum(const Scene& scene, const expr::Tree& value);

/// Why a parameter cannot have this name, or nothing if it can.
std::optional<std::string> why_not_a_name(std::string_view name);

/// Likewise a variable, which may be x, vx or m where no particle has those.
std::optional<std::string> why_not_a_variable(std::string_view name, bool has_particles);

}  // namespace phasebox::scene
