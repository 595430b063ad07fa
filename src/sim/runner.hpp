#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <mutex>

#include "base/background.hpp"
#include "sim/frame.hpp"
#include "sim/styles.hpp"
#include "sim/trajectory.hpp"

namespace phasebox::sim {

class Sandbox;

/// A run at time `t`, or as far as it gets within `patience`. It is worked out on the calling thread.
Frame frame_at(Setup setup, double t, std::chrono::milliseconds patience);

/// A sandbox in the background, so that the window stays alive however slow a step is. Every call but
/// the two waits returns at once, and its effect shows in a later frame.
class Runner {
 public:
  /// `on_frame` is called from the background after each new frame. Throws as Sandbox does.
  Runner(Setup setup, std::function<void()> on_frame);
  ~Runner();

  /// The latest; never null.
  std::shared_ptr<const Frame> frame() const;

  void load(Setup setup);
  /// Which load the latest frame comes from, counted from 1; 0 for the first setup.
  std::uint64_t loads_shown() const;
  void send(Command command);

  /// Makes the change at t = 0, and computes the run again up to the present. A slow rerun shows in the
  /// frames as it goes, and the next one takes over from it.
  void rerun_with(Command command);

  void reset();
  void watch(Watch watch);

  /// Time that the sandbox cannot keep up with is dropped, not queued.
  void advance_by(double seconds);

  /// Forgets any advance still to be done.
  void stop();

  /// Goes forward to `t`, however long that takes, and past the end of the timeline too.
  void advance_to(double t);

  void seek(double t);
  void step_forward(std::size_t lane);
  void step_back(std::size_t lane);

  void pause_at(std::optional<double> t);
  void pause_at_events(bool on);

  /// True once after the run has halted for one of those. Until then it does not advance.
  bool take_paused();

  /// Why a load or a command was refused.
  std::optional<std::string> take_error();

  /// Steps on towards `until` for a moment, and gives the CSV rows of those steps.
  std::future<TrajectoryRows> next_rows(TrajectoryRows so_far, double until, LaneLabel label);

  /// What it took to copy the latest frame out of the sandbox.
  double seconds_making_frame() const;

  /// Returns when all that was asked is done and published.
  void wait() { background_.wait(); }
  /// False if it is not done by then.
  bool wait_for(std::chrono::milliseconds patience) { return background_.wait_for(patience); }

 private:
  struct Job {
    std::function<void(Sandbox&)> run;
    std::string kind;  ///< A job replaces one of its kind at the back of the queue, unless this is empty.
  };

  void enqueue(Job job);
  void post(std::function<void(Sandbox&)> job);
  void publish(bool at_rest);
  base::Background::Pause turn();
  void run_jobs(const std::deque<Job>& jobs);
  void play(double seconds, std::optional<double> pause_at, bool pause_at_events);
  void go_to(double t);
  void finish_replay();

  // The worker's alone.
  std::unique_ptr<Sandbox> sandbox_;
  Watch watch_;
  LaneStyles styles_;
  std::uint64_t loaded_ = 0;
  std::optional<double> destination_;  ///< Of a seek or a step that is not done yet.
  std::function<void()> on_frame_;

  mutable std::mutex mutex_;
  std::deque<Job> jobs_;
  std::uint64_t loads_asked_ = 0;  ///< The caller's alone.
  std::uint64_t loads_shown_ = 0;
  double seconds_due_ = 0;
  double seconds_making_frame_ = 0;
  std::optional<double> pause_at_;
  bool pause_at_events_ = false;
  bool paused_ = false;
  std::optional<std::string> error_;
  std::shared_ptr<const Frame> frame_;

  base::Background background_{[this] { return turn(); }};
};

}  // namespace phasebox::sim
