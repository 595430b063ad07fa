#pragma once

#include <cstdint>

namespace phasebox::sim {

/// Chooses between an explicit and an implicit method as a run goes on. Nothing tells in advance whether a
/// scene is stiff, and it may be so only for a while. So now and then the other method gets a short turn, and
/// whichever covers more time for its cost goes on.
class StiffnessSwitch {
 public:
  bool implicit() const { return implicit_; }

  /// Call after each step, with the time that it covered and the trials that it took. True if the method
  /// changes.
  bool note_step(double h, std::uint64_t trials) {
    covered_ += h;
    trials_ += trials;
    if (trials_ < (rival_pace_ > 0 ? short_turn : long_turn_)) return false;
    const double pace = covered_ / (static_cast<double>(trials_) * (implicit_ ? implicit_cost : 1));
    covered_ = 0;
    trials_ = 0;
    const bool was_short_turn = rival_pace_ > 0;
    const bool won = was_short_turn && pace > rival_pace_;
    // Turns that keep losing become rare.
    if (was_short_turn) long_turn_ = won ? first_long_turn : 4 * long_turn_;
    rival_pace_ = was_short_turn ? 0 : pace;
    if (!won) implicit_ = !implicit_;
    return !won;
  }

 private:
  /// Enough for a step that may grow fivefold each time to find its size.
  static constexpr std::uint64_t short_turn = 30;
  static constexpr std::uint64_t first_long_turn = 300;

  /// About what a step of Radau IIA costs on a small scene, in steps of Dormand-Prince.
  static constexpr double implicit_cost = 15;

  bool implicit_ = false;
  std::uint64_t long_turn_ = first_long_turn;
  std::uint64_t trials_ = 0;
  double covered_ = 0;
  double rival_pace_ = 0;  ///< During a short turn, the pace to beat; else 0.
};

}  // namespace phasebox::sim
