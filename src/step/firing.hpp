#pragma once

// What cautions do in one instant. Those that a step has crossed fire, and so does each condition that a jump
// of the state makes true, in the file's order until none is left. One whose `do` has turned the motion round
// is then on its way back; one that has stopped it, while it still presses, holds it.

#include <map>
#include <set>

#include "step/crossing.hpp"
#include "step/present.hpp"

namespace phasebox::step {

class Firing {
 public:
  struct Due {
    std::uint32_t caution = 0;
    int from = -1;            ///< The side that it has left.
    double value = 0;         ///< Before any response.
    double speed = 0;         ///< At which the motion was carrying it on; 0 if a jump did that.
    Effect::Changes changes;  ///< By its `do`.
    bool repels = false;
  };

  explicit Firing(Present& present) : now_(present), before_(present.model.scene().cautions.size()) {}

  void add(const Due& due) { due_.try_emplace(due.caution, due); }
  void fire();
  /// True if those that are due had better wait until the switches and the contacts have settled.
  bool may_be_stopped();
  void fire_at_start();
  void settle();

  /// Runs the `do` of each that does so after every step, for as long as it is beyond zero.
  void put_back();

  /// Takes the sides as they are, with no firing.
  void read_sides();
  void before_jump();
  void after_jump(Cause cause);

  bool is_held(std::uint32_t i) const;
  Limit limit(std::uint32_t i, int side);
  /// `holds` is the truth of its text after the jump.
  int side_after_jump(std::uint32_t i, int side, double before, double after, bool holds, Cause cause);

  /// True if leaving this side is a crossing of the caution's direction: by motion, or by a jump.
  bool counts(std::uint32_t i, int from);
  bool counts_jump(std::uint32_t i, int from, Cause cause);

  /// The first particle that it names.
  std::optional<std::uint32_t> subject(std::uint32_t i);

 private:
  struct Before {
    double value = 0;
    bool holds = false;
    double rate = 0;  ///< Only of one that holds the motion by its rate.
  };

  physics::Quantity& quantity(std::uint32_t i) { return now_.script.caution(i).value; }
  double value(std::uint32_t i) { return quantity(i).value<double>(now_.point()); }
  bool holds(std::uint32_t i) { return now_.script.caution(i).typed.value<double>(now_.point()) != 0; }
  double rounding(physics::Quantity& of) { return now_.sizes.rounding(of, 0, now_.point()); }
  bool is_open(std::uint32_t i) {
    std::optional<physics::Quantity>& gate = now_.script.caution(i).gate;
    return !gate || gate->value<double>(now_.point()) != 0;
  }
  bool is_met_by_jump(std::uint32_t i, int from, Cause cause);
  bool is_strict(const Due& due);
  void drop_the_stopped();
  void run(Due due);
  Effect effect_of(std::uint32_t i);
  void take(std::uint32_t i, const Effect& effect);
  bool repels(const Due& due, const Effect& effect);
  bool is_put_back(const Due& due);
  void turn(const Due& due);
  std::vector<Hold> dying_with(std::uint32_t i);
  bool try_hold(const Due& due, bool by_rate);
  void stall_on_circle();

  Present& now_;
  std::map<std::uint32_t, Due> due_;
  std::vector<Due> fired_;
  std::vector<Before> before_;
  std::set<std::uint32_t> circle_;  ///< Those that have fired lately, once there have been very many.
};

}  // namespace phasebox::step
