#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sim/frame.hpp"

namespace phasebox::sim {
class Runner;
}

namespace phasebox::ui {

/// The simulation as the window sees it: frames come out, and commands go in. What comes out changes only
/// between two drawings of the window, never because of a command.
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

  /// An edit of the scene's text. It follows `whole_run` too, and the document keeps its undo entry.
  void edit(sim::Command command) { change(std::move(command)); }

  /// Until this is called, changes of settings are one gesture, with one ghost and one entry to undo.
  void end_gesture() { in_gesture_ = has_undo_entry_ = false; }

  /// What each gesture since the last call began from, for whoever keeps the undo history.
  std::vector<sim::Setup> take_gestures() { return std::exchange(gestures_, {}); }

  /// The same throughout one drawing of the window. It shows a command a frame or so after it was sent.
  const sim::Frame& frame() const { return *frame_; }
  const std::shared_ptr<const sim::Frame>& shared_frame() const { return frame_; }
  const scene::Scene& scene() const { return *frame_->scene; }
  const sim::LaneFrame& lane() const { return frame_->lanes[selected_lane]; }

  /// The ghost: an earlier run, drawn faintly to compare with. Null if there is none.
  const sim::Frame* before() const { return before_.get(); }
  void keep_as_ghost() { next_before_ = frame_; }
  void forget_ghost() { next_before_.reset(); }
  /// Whether a change computes the run again from its start.
  bool whole_run() const { return whole_run_; }

  /// Starts another run, playing. Viewer::load calls this, and brings the view along.
  void load(const sim::Setup& setup);

  /// How many runs have been loaded, for parts that must forget the last one.
  std::uint64_t loads() const { return loads_; }
  /// As the run was loaded: the scene's, or a slide's.
  const std::vector<scene::Lane>& first_lanes() const { return first_lanes_; }
  /// False while the frame is still one of an earlier run.
  bool shows_last_load() const { return loads_shown_ == loads_; }

  void play(bool on);
  bool playing() const { return playing_; }

  /// Asks for the window to be drawn again, from any thread. An idle window is not.
  const std::function<void()> wake;

  std::size_t selected_lane = 0;
  bool withholding = false;  ///< A slide's question is open, so nothing may foretell what the run will do.

 private:
  friend struct Workspace;

  /// Takes the runner's latest frame. `effect` is what the user or the scene has chosen, if anything.
  void refresh(std::optional<scene::SliderEffect> effect);
  void change(sim::Command command);

  std::unique_ptr<sim::Runner> runner_;
  std::shared_ptr<const sim::Frame> frame_;
  std::shared_ptr<const sim::Frame> before_;
  std::shared_ptr<const sim::Frame> next_before_;
  std::vector<scene::Lane> first_lanes_ = frame_->setup.lanes;
  std::uint64_t loads_ = 0;
  std::uint64_t loads_shown_ = 0;
  bool whole_run_ = false;
  bool playing_ = true;
  bool in_gesture_ = false;
  bool has_undo_entry_ = false;
  bool rerun_asked_ = false;
  std::vector<sim::Setup> gestures_;
};

/// How much of the way from the start to this time the clock has come.
inline double share_of_way(const sim::Frame& frame, double goal) {
  return goal > frame.start() ? (frame.clock - frame.start()) / (goal - frame.start()) : 0;
}

}  // namespace phasebox::ui
