#pragma once

// What the lanes should have done: the scene's exact solution, or else a run at tolerance 1e-13 that lands on
// every switch. A second, looser run goes with it. Their difference shows how good the first is: in chaos
// they part, and from then on neither can be trusted.

#include <optional>
#include <string>
#include <vector>

#include "sim/compiled_setup.hpp"
#include "sim/error_norm.hpp"
#include "sim/exact.hpp"
#include "sim/recorded_lane.hpp"
#include "sim/stiffness_switch.hpp"

namespace phasebox::sim {

class Reference {
 public:
  /// From when it cannot be trusted, and why, in a sentence.
  struct Doubt {
    double t = 0;
    std::string text;
  };

  struct Saved {
    std::vector<RecordedLane::Saved> runs;
    std::vector<StiffnessSwitch> choices;
    std::optional<Doubt> doubt;
    double extent = 0;
  };

  /// For a study of this lane: from the scene's start, with no trace, taking as long as it needs.
  Reference(std::shared_ptr<const physics::Model> model, const scene::Lane& lane);

  /// For a sandbox: from where `parent` is now, or from a keyframe. It gives up rather than hold up the
  /// lanes.
  Reference(std::shared_ptr<const physics::Model> model, bool as_written, std::optional<std::uint32_t> focus,
            RecordedLane& parent);
  Reference(std::shared_ptr<const physics::Model> model, bool as_written, std::optional<std::uint32_t> focus,
            const Saved& saved, Recording recording);

  /// Takes a step towards t, landing on it at the last. False if there was none to take.
  bool step_towards(double t);

  /// The same for the tight run alone, where no estimate of its error is wanted.
  bool step_tight_run(double t);

  /// The true state at t, if there is a formula for it or the run is there.
  std::optional<ode::Vector> state_at(double t);

  /// Notes how far a lane is from the reference, if both are at the same time.
  void measure(RecordedLane& recorded);

  /// An estimate of its own error, once step_towards has arrived.
  double accuracy() const;

  /// The furthest that any unknown has been from its start.
  double extent() const { return extent_; }

  /// What errors, the accuracy and the extent are measured by.
  const ErrorNorm& norm() const { return norm_; }

  bool exact() const { return exact_.has_value(); }
  const std::optional<Doubt>& doubt() const { return doubt_; }
  std::optional<double> unreliable_from() const { return doubt_ ? std::optional(doubt_->t) : std::nullopt; }

  void reconfigure(std::shared_ptr<const physics::Model> model, bool as_written,
                   std::optional<std::uint32_t> focus, const CarryOver* carry_over);

  Saved save() const;
  std::vector<RecordedLane>& runs() { return runs_; }
  step::Lane& tight_run() { return runs_.front().lane(); }

 private:
  void adopt(std::shared_ptr<const physics::Model> model, bool as_written);
  LaneSpec spec_of(std::size_t run) const;
  double longest_step(std::size_t run, double goal) const;
  bool keeps_going(const step::Lane& lane) const;
  bool step(std::size_t run, double goal);
  void compare_runs();

  std::shared_ptr<const physics::Model> model_;
  scene::Lane settings_;  ///< Of the lane that it stands for.
  bool in_sandbox_ = true;
  std::optional<std::uint32_t> focus_;
  std::vector<StiffnessSwitch> choices_ = std::vector<StiffnessSwitch>(2);
  std::vector<RecordedLane> runs_;  ///< The tight one first.
  std::optional<ExactSolution> exact_;
  std::optional<Doubt> doubt_;
  double extent_ = 0;
  ErrorNorm norm_;
};

}  // namespace phasebox::sim
