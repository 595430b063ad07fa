#pragma once

#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

/// Turns the wall clock into requests to the runner, and tells it what to watch and where to pause.
class Playback {
 public:
  Playback(Run& run, Viewer& viewer);

  /// Once a frame, with the wall-clock time since the last.
  void update(double seconds);

  /// The simulated seconds to each real one, while that falls short of the chosen speed.
  std::optional<double> lagging() const { return lagging_; }

  bool replaying_trials() const { return replay_.has_value(); }

  /// Draws the rejected trials that slow motion is playing.
  void overlay(Canvas& canvas) const;

  bool pause_at_events = false;
  bool slow_motion = false;  ///< Rejected trials are played one by one.

 private:
  /// The rejected trials of one step, shown one by one while the clock waits at its start.
  struct Replay {
    std::size_t lane = 0;
    std::vector<step::RejectedTrial> trials;
    std::size_t shown = 0;
    double seconds = 0;
  };

  void send_wishes();
  void measure(double seconds);
  void find_replay();
  void advance_replay(double seconds);

  Run& run_;
  Viewer& viewer_;
  std::optional<std::uint64_t> loads_;
  sim::Watch watch_;

  bool all_stopped_ = false;
  double last_clock_ = 0;

  double measured_seconds_ = 0;
  double measured_advance_ = 0;
  std::optional<double> lagging_;

  std::optional<Replay> replay_;
  double replayed_until_ = -1;  ///< The start of the last step that was played slowly.
  double earliest_ = 0;         ///< No step that starts before this is.
  int replays_in_a_row_ = 0;
};

}  // namespace phasebox::ui
