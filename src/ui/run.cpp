#include "ui/run.hpp"

#include <algorithm>

#include "plots/framing.hpp"
#include "scene/kind.hpp"
#include "sim/lecture.hpp"
#include "sim/runner.hpp"

namespace phasebox::ui {
namespace {

template <class... Kinds>
bool is_one_of(const sim::Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

bool changes_a_setting(const sim::Command& command) {
  using namespace sim;
  return is_one_of<SetParameter, SetStep, SetTolerance, SetThreshold, SetCautions, SetEqualCost, ChangeLane,
                   AddLane, RemoveLane>(command);
}

/// Whether the scene is small enough for sliders to change the whole run. This goes by the file and not by
/// the wall clock, so that the answer holds still while a slider moves.
bool rerun_is_quick(const sim::Frame& frame) {
  constexpr double seconds_watched = 20;
  constexpr double overhead = 15;  // What any step costs, counted in particles.
  constexpr double pairs_to_a_particle = 10;
  constexpr double most_work = 1.5e6;  // Particles times steps: a tenth of a second or so.
  const scene::Scene& written = frame.setup.document.scene();
  const double duration = written.view.pause_at > written.start
                              ? *written.view.pause_at - written.start
                              : seconds_watched * plots::suited_speed(frame);
  double steps = 0;
  for (const scene::Lane& lane : written.lanes) steps += duration / lane.dt;
  const auto particles = static_cast<double>(frame.shape->radii.size());
  const double size = particles + static_cast<double>(frame.shape->links.size()) +
                      (scene::couples_all_pairs(written) ? particles * particles / pairs_to_a_particle : 0);
  return steps * (overhead + size) <= most_work;
}

}  // namespace

Run::Run(const sim::Setup& setup, std::function<void()> waker)
    : wake(std::move(waker)),
      runner_(std::make_unique<sim::Runner>(sim::with_curves(setup, setup.document.scene().view), wake)),
      frame_(runner_->frame()) {}

Run::~Run() = default;

void Run::send(sim::Command command) {
  // A new curve is undone as a setting is, but it leaves the other curves as they were.
  const bool adds_curve = std::holds_alternative<sim::AddTracer>(command);
  if (!changes_a_setting(command) && !adds_curve) return runner_->send(std::move(command));
  if (!std::exchange(has_undo_entry_, true)) gestures_.push_back(frame_->setup);
  if (adds_curve) return runner_->send(std::move(command));
  change(std::move(command));
}

void Run::restore(const sim::Setup& earlier) {
  change(sim::RestoreSettings{earlier.lanes, earlier.equal_cost, earlier.parameters, earlier.thresholds,
                              earlier.contact_threshold, earlier.tracers});
}

void Run::change(sim::Command command) {
  const bool begins = !std::exchange(in_gesture_, true);
  if (!whole_run_) return runner_->send(std::move(command));

  // A run that has not begun, or is still being computed, is nothing to compare with.
  if (begins && !frame_->heading_for) {
    const auto* const undo = std::get_if<sim::RestoreSettings>(&command);
    const bool same_lanes = undo != nullptr ? undo->lanes.size() == frame_->lanes.size()
                                            : !is_one_of<sim::AddLane, sim::RemoveLane>(command);
    const bool compares = frame_->clock > frame_->start() && same_lanes;
    next_before_ = compares ? frame_ : nullptr;
  }
  runner_->rerun_with(std::move(command));
  rerun_asked_ = true;
}

void Run::refresh(std::optional<scene::SliderEffect> effect) {
  // A quick rerun is worth a third of a frame's wait, to be seen in this frame and not the one after.
  if (std::exchange(rerun_asked_, false)) runner_->wait_for(std::chrono::milliseconds(5));
  const std::uint64_t shown = runner_->loads_shown();
  frame_ = runner_->frame();
  if (std::exchange(loads_shown_, shown) != shown) first_lanes_ = frame_->setup.lanes;
  before_ = next_before_;
  whole_run_ = effect ? effect == scene::SliderEffect::whole_run : rerun_is_quick(*frame_);
  selected_lane = std::min(selected_lane, frame_->lanes.size() - 1);
}

void Run::load(const sim::Setup& setup) {
  runner_->load(setup);
  ++loads_;
  selected_lane = 0;
  forget_ghost();
  gestures_.clear();
  play(true);
}

void Run::play(bool on) {
  if (playing_ && !on) runner_->stop();
  playing_ = on;
  wake();
}

}  // namespace phasebox::ui
