#pragma once

// Cautions, after Ted Kaehler's "Cauchy timestep adjustment" (VPRI Research Note RN-2017-001).
//
// A caution is an expression that is zero when something crucial happens. A trial step that carries it across
// zero by more than its threshold is taken back and tried again at half the size, so the lane arrives gently.
// This class is the judge; the lane does the stepping.

#include <optional>
#include <vector>

#include "physics/contacts/aftermath.hpp"
#include "sim/curve.hpp"
#include "sim/lane_state.hpp"
#include "sim/script.hpp"

namespace phasebox::sim {

struct Crossing {
  std::uint32_t caution = 0;
  double value = 0;   ///< At the end of the step.
  int from_side = 0;  ///< 0 if it is only suspected.
  bool close_enough = false;
  bool was_heading_back = false;  ///< The motion itself was already returning, before any rule or `do`.
  bool do_moved = false;          ///< Its `do` changed a position or a velocity.
};

/// The author's threshold, or else one that suits a value that has been as large as `size`.
double threshold_of(const scene::Caution& caution, double size);

class Cautions {
 public:
  Cautions(physics::Dynamics& dynamics, Script& script);

  /// True if inspect_motion needs a curve.
  bool looks_inside() const { return looks_inside_; }

  /// Once a step, before its trials. `h` is the first of those. It keeps the state's caution_sizes up to
  /// date.
  void begin(LaneState& state, double dt, double h);

  /// For each trial: first its motion, then its state after the rules, if those changed it.
  void inspect_motion(const Moment& end, const std::optional<Curve>& curve);
  void inspect_after_rules(const Moment& end);

  /// Between those two, if impacts fell within the trial.
  void inspect_impacts(const Moment& end, double h, std::span<const physics::Impact> impacts);

  /// Last of all. A velocity in a pile changes by one impulse a step, however short that is, so its crossings
  /// are taken as they come. Returns one such caution, if it has missed its threshold.
  std::optional<std::size_t> excuse_piled(std::span<const std::uint32_t> pile);

  /// What the trial crossed. It must be rejected unless all are close enough.
  const std::vector<Crossing>& crossings() const { return crossings_; }

  /// An impact or a jolt changes the state in no time, and so passes no zero. It can still make a condition
  /// true or false. These two go around one that falls between steps.
  void before_jump(const Moment& now);
  std::vector<Crossing> after_jump(const Moment& now);

  void note_do_moved(std::size_t crossing) { crossings_[crossing].do_moved = true; }

  /// Once the step is accepted and its responses have run: notes which cautions they turned back. Returns one
  /// whose bounces have died away, so that its `do` no longer holds the motion back.
  std::optional<std::size_t> finish(const Moment& end, std::span<int> returning);

 private:
  /// What one caution's value has done so far in a trial step.
  struct SignHistory {
    double start = 0;
    int home = 0;  ///< The sign that it is returning to after a bounce; else 0.
    int side = 0;
    int sign_changes = 0;
    int crossed_from = 0;
    double furthest = 0;  ///< From zero, since it crossed.
  };

  void observe(std::size_t i, double value, bool at_end);
  bool counts(std::size_t i, int from_side) const;
  int flipped_from(std::size_t i, double before, double after) const;
  bool is_gated_off(const Crossing& crossing) const;
  void apply_gates();
  bool heading_to(std::size_t i, int side, const Moment& moment);

  const std::vector<scene::Caution>& cautions_;
  physics::Dynamics& dynamics_;
  Script& script_;
  bool looks_inside_ = false;
  double dt_ = 0;
  double instant_ = 0;  ///< A time too short for anything to change course.
  std::span<double> sizes_;
  std::vector<SignHistory> at_start_;
  std::vector<SignHistory> histories_;
  std::vector<Crossing> crossings_;
  std::vector<double> values_;
  std::vector<double> before_jump_;
  double time_before_jump_ = 0;
  std::vector<int> sample_counts_;
  ode::Vector probe_;
  ode::Vector slope_;
};

}  // namespace phasebox::sim
