#pragma once

// Whatever can happen in or between steps is an event source, and a lane is one loop over its sources. A
// source keeps what it must remember in the LaneState; its members are scratch space.

#include <memory>

#include "step/trial.hpp"

namespace phasebox::step {

class Present;

/// Why the state changes in no time.
enum class Cause {
  rule,     ///< A rule, which the trial has already shown.
  script,   ///< A `do`, a birth or a reversal.
  motion,   ///< An impact, or a jump in a path.
  arrival,  ///< The last sliver of the way to where the motion is held.
  outside,  ///< The mouse.
};

class EventSource {
 public:
  explicit EventSource(Present& present) : now(present) {}
  virtual ~EventSource() = default;

  /// Adopts the state: the scene's first if `fresh`, or else one that another method or model left.
  virtual void enter(bool /*fresh*/) {}

  /// Acts at the scene's first time.
  virtual void begin() {}

  /// The time that the coming step must end on, if that is known beforehand and is before `end`.
  virtual double next_stop(double end) { return end; }

  /// The error of what it watches, in units of the tolerance. `end` is headed along the trial's error
  /// estimate.
  virtual double error(const physics::Heading& /*end*/) { return 0; }

  /// It may also amend the trial.
  virtual Verdict judge(Trial& /*trial*/) { return {}; }

  /// The trial has no usable result. `late` if an event may be to blame, and `again` if the source has dealt
  /// with it.
  virtual Verdict excuse(const Trial& /*trial*/) { return {}; }

  /// The trial that it judged last has been accepted, and its end is now the state.
  virtual void respond(const Trial& /*trial*/) {}

  /// Around every jump of the state.
  virtual void before_jump() {}
  virtual void after_jump(Cause /*cause*/) {}

  /// Between steps, and again for as long as that makes the state jump.
  virtual void settle() {}

 protected:
  Present& now;
};

/// Each gives null if the scene has no use for it. Lane lists them in the order in which they are asked.
std::unique_ptr<EventSource> constraint_events(Present& now);
std::unique_ptr<EventSource> release_events(Present& now);
std::unique_ptr<EventSource> contact_events(Present& now);
std::unique_ptr<EventSource> leap_events(Present& now);
std::unique_ptr<EventSource> point_events(Present& now);
std::unique_ptr<EventSource> switch_events(Present& now);
std::unique_ptr<EventSource> rule_events(Present& now);
std::unique_ptr<EventSource> caution_events(Present& now);
std::unique_ptr<EventSource> emitter_events(Present& now);
std::unique_ptr<EventSource> path_events(Present& now);
std::unique_ptr<EventSource> reversal_events(Present& now);

/// A lane that follows a table has this one alone.
std::unique_ptr<EventSource> track_events(Present& now);

}  // namespace phasebox::step
