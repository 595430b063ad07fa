#pragma once

// Everything in f(u, t) that a scene's author typed: rates, accelerations, forces, flows and potentials. Each
// is entered here as its force is made, so that a lane can look inside it.
//
// A switch is a comparison, sign, floor, ceil, round or mod in one of them. Behind it is a smooth value, and
// f jumps where that passes an edge: zero, or a whole number. To keep f smooth through a trial, the switch is
// held: its outcome goes by a stand-in, its side, which only the lane changes. A side is an edge plus or
// minus a half, or the edge itself.
//
// A vector's direction, as in vx/hypot(vx, vy), has a switch for each part of the vector. Those are loose,
// and leave the formula as it was typed, unless the vector is held at zero.

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "physics/quantity.hpp"

namespace phasebox::physics {

/// What a lane does with switches.
struct SwitchPolicy {
  enum class Use { ignore, watch, hold };

  Use use = Use::ignore;
  bool at_any_cost = false;  ///< Also those of a potential between many pairs.
};

class TypedSlopes {
 public:
  struct Formula {
    expr::Tree typed;  ///< These two are for scope().adopt.
    expr::Tree held;
    std::shared_ptr<const Rows> rows;
    std::size_t unknown = 0;  ///< The entry of u whose rate it gives in row 0.
    bool is_force = false;    ///< It is yet to be divided by the mass.
  };

  struct Switch {
    Quantity value;
    std::string text;  ///< As the author typed it, such as "sign(vx)".
    bool at_whole_numbers;
    bool per_particle;  ///< Each row acts on its own particle alone.
    std::vector<std::uint32_t> rows;
    const Rows* ledge = nullptr;  ///< The pairs, if it is part of a potential that jumps.
    std::uint32_t parts = 1;      ///< Of a vector. They stand side by side,
    std::uint32_t part = 0;       ///< and it is this one.
  };

  /// A potential that the author typed, and how far it reaches.
  struct Potential {
    std::string text;
    std::optional<double> cutoff;
    std::optional<double> jump;  ///< A distance at which it does, within the cutoff.
    bool switches_left_out = false;
  };

  /// Both must outlive it.
  TypedSlopes(const Model& model, const Mobility& mobility, SwitchPolicy policy = {});

  /// Returns the tree that `user` is to evaluate in place of the text.
  expr::Tree enter(Scope& user, const std::string& text, std::shared_ptr<const Rows> rows,
                   std::size_t unknown, bool is_force = false) {
    return enter(user, scope_.as_typed(text), text, std::move(rows), unknown, is_force);
  }
  /// The same for a tree that was made from the text.
  expr::Tree enter(Scope& user, const expr::Tree& typed, const std::string& text,
                   std::shared_ptr<const Rows> rows, std::size_t unknown, bool is_force = false);

  /// Gives the first so many of a potential's pairs.
  using ListPairs = std::function<Rows(std::size_t most)>;

  /// The same for U(r, t), with its parameters put in. `pairs` is set if the result reads a side for each.
  expr::Tree enter(const Potential& potential, const expr::Tree& energy, std::size_t count,
                   const ListPairs& list_pairs, std::shared_ptr<const Rows>& pairs);

  const std::vector<Formula>& formulas() const { return formulas_; }
  const std::vector<Potential>& potentials() const { return potentials_; }
  std::deque<Switch>& switches() { return switches_; }
  bool can_hold() const { return policy_.use == SwitchPolicy::Use::hold; }

  double& side(std::size_t which, std::uint32_t row) { return sides_[which + 1][row]; }
  bool holding() const { return sides_[0][0] != 0; }
  void set_holding(bool holding) { sides_[0][0] = holding ? 1 : 0; }

  /// All the sides as one list, which is empty unless they are held.
  void save_sides(std::vector<double>& saved) const;
  void load_sides(std::span<const double> saved);

  Scope& scope() { return scope_; }
  Quantity quantity(const expr::Tree& tree, const Rows* rows = nullptr) {
    return {scope_, model_, mobility_, scope_.adopt(tree), rows};
  }

 private:
  expr::Tree hold(const Formula& formula, const std::string& text);
  std::shared_ptr<const Rows> terms_of_sums(const expr::Tree& tree);
  bool acts_on(const Formula& formula, const Source& source) const;
  /// What a switch's value goes by.
  struct Reads {
    bool motion = false;
    bool row = false;
    bool own_unknown = false;  ///< The one whose rate the formula gives.
  };
  Reads reads_of(const expr::Tree& value, const Formula& formula) const;
  void add_switch(const expr::Switch& found, const std::string& text, const Rows* rows);

  const Model& model_;
  const Mobility& mobility_;
  SwitchPolicy policy_;
  Sides sides_{{0}};  ///< First whether they are held, and then those of each switch.
  Scope scope_;
  std::vector<Formula> formulas_;
  std::vector<Potential> potentials_;
  std::deque<Switch> switches_;
  std::map<std::size_t, std::shared_ptr<const Rows>> terms_;  ///< By the length of the row; 0 for particles.

  /// A switch that stands in several formulas is one switch.
  expr::Graph values_;
  std::map<std::tuple<expr::Id, bool, std::size_t, const Rows*>, std::size_t> known_;
};

}  // namespace phasebox::physics
