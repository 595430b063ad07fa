#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "sim/frame.hpp"

namespace phasebox::sim {
class Runner;
}

namespace phasebox::ui {

/// The simulation as the window sees it: frames come out, and commands go in.
class Run {
 public:
  Run(const sim::Setup& setup, std::function<void()> waker);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  sim::Runner& runner() { return *runner_; }

  /// What the user does to the run. A change of a setting (a slider, a method) follows `whole_run`, and can
  /// be undone. The runner's own send() always acts at the clock.
  void send(sim::Command command);

  /// Goes back to the sliders and lanes of an earlier setup, for undo.
  void restore(const sim::Setup& earlier);

  /// After an edit that a slider made: if sliders change the whole run, computes it again.
  void follow_edit();

  /// Until this is called, changes of settings are one gesture, with one ghost and one entry to undo.
  void end_gesture() { in_gesture_ = false; }

  /// What each gesture since the last call began from, for whoever keeps the undo history.
  std::vector<sim::Setup> take_gestures() { return std::exchange(gestures_, {}); }

  /// The same throughout one drawing of the window. It shows a command a frame or so after it was sent.
  const sim::Frame& frame() const { return *frame_; }
  const std::shared_ptr<const sim::Frame>& shared_frame() const { return frame_; }
  const scene::Scene& scene() const { return *frame_->scene; }
  const sim::LaneFrame& lane() const { return frame_->lanes[selected_lane]; }

  /// Takes the runner's latest frame.
  void refresh();

  /// Starts another run, playing. Viewer::load calls this, and brings the view along.
  void load(const sim::Setup& setup);

  /// How many runs have been loaded, for parts that must forget the last one.
  std::uint64_t loads() const { return loads_; }

  void play(bool on);
  bool playing() const { return playing_; }

  /// Asks for the window to be drawn again, from any thread. An idle window is not.
  const std::function<void()> wake;

  std::size_t selected_lane = 0;
  bool withholding = false;  ///< A slide's question is open, so nothing may foretell what the run will do.
  bool whole_run = false;    ///< A change of a setting computes the run again from t = 0.
  std::shared_ptr<const sim::Frame> before;  ///< The ghost: an earlier run, drawn faintly to compare with.

 private:
  void change(sim::Command command);

  std::unique_ptr<sim::Runner> runner_;
  std::shared_ptr<const sim::Frame> frame_;
  std::uint64_t loads_ = 0;
  bool playing_ = true;
  bool in_gesture_ = false;
  bool rerun_asked_ = false;
  std::vector<sim::Setup> gestures_;
};

/// Whether the scene is small enough for sliders to change the whole run, where its file does not say.
bool rerun_is_quick(const sim::Frame& frame);

}  // namespace phasebox::ui
