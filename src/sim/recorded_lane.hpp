#pragma once

#include <memory>
#include <optional>

#include "sim/carry_over.hpp"
#include "sim/frame.hpp"
#include "sim/recorder.hpp"

namespace phasebox::sim {

/// What a lane is made from.
struct LaneSpec {
  std::shared_ptr<const physics::Model> model;
  scene::Lane settings;
  std::shared_ptr<const integrators::Method> method;
  bool record = false;
  std::optional<std::uint32_t> focus;
  bool sparse = false;  ///< Its steps are far shorter than a picture needs, so most get no sample.
};

/// A lane together with its trace. It also keeps the state before the last step, so that the lane can be
/// drawn at a time within that step.
class RecordedLane {
 public:
  /// All of a recorded lane but its samples, which are too many to copy into every keyframe.
  struct Saved {
    int id = 0;
    std::uint64_t attempts = 0;
    step::LaneState state;
    step::LaneState before;
    step::Passage passage;
    std::uint64_t samples = 0;
    std::vector<step::RejectedTrial> rejected;
    std::vector<step::Event> events;
  };

  /// At the scene's start.
  RecordedLane(const LaneSpec& spec, int id);

  /// From where `parent` is now, with its energy ledger and counts starting afresh.
  RecordedLane(const LaneSpec& spec, int id, RecordedLane& parent);

  /// `recording` is this lane's, from any later time.
  RecordedLane(const LaneSpec& spec, const Saved& saved, Recording recording);

  bool step(double until = std::numeric_limits<double>::infinity());

  /// An adaptive step can reach far beyond the clock, where a command would act too late. This takes such a
  /// step back and lands on the clock.
  /// With `even_if_fixed`, it does the same to any step.
  void pull_back(double clock, bool even_if_fixed);

  /// Goes on with other settings or another model. `carry_over` is needed if the model is new.
  void reconfigure(const LaneSpec& spec, const CarryOver* carry_over);

  /// Call after changing the lane from outside.
  void note_change();

  /// The distance from the reference at the latest sample.
  void note_error(double error, const ode::Vector& truth);

  Saved save() const;
  LaneFrame frame(double clock, bool arrows);

  step::Lane& lane() { return *lane_; }
  const step::Lane& lane() const { return *lane_; }
  int id() const { return id_; }
  double step_start() const { return before_.t; }
  const Recording* recording() const { return recorder_ ? &recorder_->recording : nullptr; }

  /// How many steps it has been asked to take. A replay repeats each command at the same count.
  std::uint64_t attempts() const { return attempts_; }

 private:
  void build(const LaneSpec& spec, Recording recording);
  bool is_worth_a_sample(double until) const;
  step::Curve way_through(const std::vector<step::Event>& events);

  int id_;
  std::uint64_t attempts_ = 0;
  LaneSpec spec_;
  std::unique_ptr<step::Lane> lane_;
  std::unique_ptr<Recorder> recorder_;
  step::LaneState before_;
  step::Passage passage_;  ///< Of the last step; empty if it is not known.
  physics::Slope chord_;
  std::optional<std::vector<step::Warning>> broken_promises_;  ///< Worked out for the first frame.
};

}  // namespace phasebox::sim
