#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "sim/history.hpp"

namespace phasebox::sim {

struct SandboxOptions {
  bool record = true;  ///< Keep traces and history. Without them there is no going back.
  std::size_t history_bytes = std::size_t{256} << 20U;
  double until = HUGE_VAL;  ///< No step goes past this time.
};

/// The lanes of one scene, a clock, and the commands that change them. The window and the command line drive
/// the same class. The clock decides only how many whole steps each lane has taken, so no result depends on
/// how it is moved.
class Sandbox {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  static constexpr Deadline never = Deadline::max();

  /// Throws scene::Error or std::invalid_argument.
  explicit Sandbox(Setup setup, SandboxOptions options = {});

  /// Acts at the clock, and forgets any future. If it throws, as the constructor does, nothing has changed.
  void apply(const Command& command);

  /// Back to the start, with the sliders, lanes and edits as they are now.
  void reset();

  /// Likewise, with one more change. What follows is a fresh run of the new setup. Throws as apply does.
  void reset_with(const Command& command);

  /// Steps until every lane has reached `to`, replaying any logged commands on the way. False if the deadline
  /// came first.
  bool advance(double to, Deadline deadline = never);

  /// Runs every lane to exactly `until`, one after another.
  void finish(double until);

  /// Goes to any time up to end(). False if the deadline came first: advance to t to go on.
  bool seek(double t, Deadline deadline = never);

  /// Where the clock stands at the end of a lane's next step, and at the start of its last.
  double next_step_end(std::size_t lane);
  double last_step_start(std::size_t lane) const;
  void step_back(std::size_t lane) { seek(last_step_start(lane)); }

  /// While on, advance stops the clock at the first event on its way.
  void halt_at_events(bool on) { halts_at_events_ = on; }

  /// It may have to record the past again. False if the deadline came first: advance to the old clock to go
  /// on.
  bool watch(const Watch& watch, Deadline deadline = never);

  Frame frame();

  double start() const { return compiled_.model->scene().start; }
  double clock() const { return now_.clock; }
  double end() const { return end_; }
  const Setup& setup() const { return compiled_.setup; }
  std::size_t lane_count() const { return lanes_.size(); }
  step::Lane& lane(std::size_t index) { return lanes_.at(index).lane(); }
  std::size_t history_bytes() const { return history_.bytes(); }

 private:
  void start_over();
  void follow_setup(const CompiledSetup& old, bool edited);
  void match_references();
  void measure(RecordedLane& recorded);
  void execute(const Command& command, CompiledSetup next);
  void change_lanes(const Command& command, const std::vector<scene::Lane>& before);
  RecordedLane* furthest_behind(double goal, const LoggedCommand* pending);
  void step(RecordedLane& recorded);
  bool bring_reference_to(double t, Deadline deadline);
  double first_event_after(double t) const;
  void keep_keyframe_if_due();
  Keyframe keyframe() const;
  void restore(const Keyframe& keyframe);
  void archive(const RecordedLane& recorded);
  LaneSpec spec(std::size_t lane) const;
  std::optional<std::uint32_t> focus() const;

  SandboxOptions options_;
  Watch watch_;
  bool halts_at_events_ = false;
  CompiledSetup compiled_;
  std::vector<RecordedLane> lanes_;
  References references_;  ///< None unless they are being watched.
  TimelinePlace now_;

  History history_;
  double end_ = 0;
  std::uint64_t moves_at_end_ = 0;
  std::map<int, Recording> archive_;        ///< Each lane's recording at its furthest, by id.
  std::chrono::duration<double> spent_{0};  ///< On stepping, in all and at the last keyframe.
  std::chrono::duration<double> spent_at_keyframe_{0};

  std::shared_ptr<const physics::Model> shaped_model_;
  std::shared_ptr<const Shape> shape_;
  std::map<std::shared_ptr<const physics::Model>, std::shared_ptr<const Shape>> own_shapes_;
  step::Scales scales_;
};

}  // namespace phasebox::sim
