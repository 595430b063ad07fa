#include "sim/recorded_lane.hpp"

#include <algorithm>

#include "sim/promises.hpp"

namespace phasebox::sim {

void RecordedLane::build(const LaneSpec& spec, Recording recording) {
  recorder_.reset();
  lane_ = std::make_unique<step::Lane>(spec.model, spec.settings, *spec.method);
  spec_ = spec;
  broken_promises_.reset();
  if (spec.record) recorder_ = std::make_unique<Recorder>(*lane_, spec.focus, std::move(recording));
}

RecordedLane::RecordedLane(const LaneSpec& spec, int id) : id_(id) {
  build(spec, {});
  note_change();
}

RecordedLane::RecordedLane(const LaneSpec& spec, int id, RecordedLane& parent) : id_(id) {
  build(spec, {});
  lane_->take_over(parent.lane().state(), 0);
  lane_->start_afresh();
  note_change();
}

RecordedLane::RecordedLane(const LaneSpec& spec, const Saved& saved, Recording recording)
    : id_(saved.id), attempts_(saved.attempts), before_(saved.before), passage_(saved.passage) {
  recording.cut_to(saved.samples);
  recording.trace.rejected = saved.rejected;
  recording.trace.events = saved.events;
  build(spec, std::move(recording));
  lane_->restore(saved.state);
  if (recorder_ && recorder_->recording.trace.samples.empty()) {
    recorder_->recording.taken = saved.samples - 1;
    recorder_->take_sample(0);
  }
}

RecordedLane::Saved RecordedLane::save() const {
  const Recording& recording = recorder_->recording;
  return {id_,      attempts_,       lane_->state(),           before_,
          passage_, recording.taken, recording.trace.rejected, recording.trace.events};
}

bool RecordedLane::step(double until) {
  ++attempts_;
  if (recorder_) before_ = lane_->state();
  // A large scene is spared the copies, unless its steps are long or end on a jump.
  const bool keeps_way =
      recorder_ && (lane_->method().adaptive() || !lane_->model().scene().cautions.empty());
  if (!lane_->step(until, keeps_way ? &passage_ : nullptr)) return false;
  if (!recorder_ || (spec_.sparse && !is_worth_a_sample(until))) return true;
  recorder_->take_sample(lane_->state().last_h);
  // Rules and contacts keep steps short, and change the state at the end of every one.
  const physics::Model& model = lane_->model();
  if (keeps_way && lane_->state().t > before_.t && model.scene().rules.empty() && !model.has_contacts())
    recorder_->note_way(way_through({}), before_.variables);
  return true;
}

/// A step that was cut short may end on a corner.
bool RecordedLane::is_worth_a_sample(double until) const {
  constexpr std::uint64_t stride = 8;
  const step::LaneState& now = lane_->state();
  return now.counts.steps % stride == 0 || lane_->reached(until) ||
         now.counts.events != before_.counts.events || now.counts.rejected != before_.counts.rejected ||
         !lane_->running();
}

void RecordedLane::pull_back(double clock, bool even_if_fixed) {
  const bool mid_step = before_.t < lane_->state().t && clock < lane_->state().t;
  if (!recorder_ || !(even_if_fixed || lane_->method().adaptive()) || !lane_->running() || !mid_step) return;
  Recording& recording = recorder_->recording;
  recording.cut_to(recording.taken - 1);
  std::erase_if(recording.trace.events, [&](const step::Event& event) { return event.t > before_.t; });
  std::erase_if(recording.trace.rejected,
                [&](const step::RejectedTrial& trial) { return trial.t >= before_.t; });
  lane_->restore(before_);
  while (step(clock)) continue;
}

void RecordedLane::reconfigure(const LaneSpec& spec, const CarryOver* carry_over) {
  const bool same_run = spec.model == spec_.model && spec.settings == spec_.settings;
  if (same_run && spec.focus == spec_.focus) return;
  const double energy = lane_->energy().total;
  step::LaneState state = carry_over != nullptr ? (*carry_over)(lane_->state()) : lane_->state();
  if (carry_over != nullptr && recorder_) before_ = (*carry_over)(before_);
  build(spec, recorder_ ? std::move(recorder_->recording) : Recording());
  if (same_run) {
    lane_->restore(state);
    return;
  }
  lane_->take_over(std::move(state), energy);
  passage_ = {};
  if (lane_->state().t == spec.model->scene().start) lane_->start_afresh();
  if (!recorder_) return;
  if (before_.t == lane_->state().t) before_ = lane_->state();
  if (carry_over != nullptr) recorder_->take_sample(0);
}

void RecordedLane::note_change() {
  passage_ = {};
  if (!recorder_) return;
  if (before_.u.size() != lane_->state().u.size() || before_.t == lane_->state().t) before_ = lane_->state();
  // The rest of this step is drawn from before_, and must not lead back to where a dragged particle was.
  if (const std::optional<std::uint32_t> held = lane_->state().inactive.held) {
    lane_->model().positions(before_.u).set(*held, lane_->position(*held));
    if (lane_->constraint_error()) before_.u = lane_->state().u;
  }
  recorder_->take_sample(0);
}

void RecordedLane::note_error(double error, const ode::Vector& truth) {
  if (recorder_) recorder_->note_error(error, truth);
}

/// A fixed step is drawn as the straight line it is. An adaptive one can be long, and follows its cubic.
step::Curve RecordedLane::way_through(const std::vector<step::Event>& events) {
  const step::LaneState& now = lane_->state();
  const physics::Model& model = lane_->model();
  const double h = now.t - before_.t;
  const bool is_known = passage_.end.size() == now.u.size();
  if (is_known && lane_->method().adaptive() && !model.has_contacts())
    return {model, before_.u, passage_.start_slope, passage_.end, passage_.end_slope, before_.t, h};
  const ode::Vector& end = is_known ? passage_.end : now.u;
  chord_.du = 1 / h * (end - before_.u);
  std::vector<physics::Impact> bounces;
  for (const step::Event& event : events) {
    if (event.turn && event.t > before_.t && event.particle < model.size())
      bounces.push_back({{event.particle}, event.t, 0, Vec3(0), event.turn});
  }
  return {model, before_.u, chord_, end, chord_, before_.t, h, bounces};
}

LaneFrame RecordedLane::frame(double clock, bool arrows) {
  const step::LaneState& now = lane_->state();
  const physics::Model& model = lane_->model();
  LaneFrame frame{spec_.settings,  spec_.method, 0, now.status, now.message, now.t, now.counts,
                  lane_->energy(), now.variables};
  if (recorder_) frame.trace = recorder_->snapshot();
  frame.warnings = lane_->warnings();
  if (!broken_promises_) broken_promises_ = broken_promises(*lane_);
  frame.warnings.insert(frame.warnings.end(), broken_promises_->begin(), broken_promises_->end());
  frame.finished = now.finished && clock >= now.t;
  frame.has_switches = lane_->has_switches();
  frame.model = spec_.model;
  constexpr std::size_t most_unknowns_copied = 6000;
  if (now.u.size() <= most_unknowns_copied) frame.state = std::make_shared<const step::LaneState>(now);

  const step::LaneState& before = recorder_ ? before_ : now;
  const double h = now.t - before.t;
  const double s = h > 0 ? std::clamp((clock - before.t) / h, 0.0, 1.0) : 1;
  ode::Vector u = now.u;
  if (s < 1) way_through(frame.trace.events).at(s, u);
  frame.sticking = lane_->sticking(s < 1 ? before : now);

  if (s < 1 && before.variables.size() == now.variables.size()) {
    frame.variables = before.variables;
    model.variables().from_state(u, frame.variables);
  }
  if (recorder_) recorder_->markers().place({u, frame.variables, before.t + s * h}, frame.markers);
  // A lesson may show the velocities of a few particles as numbers.
  constexpr std::size_t few = 64;
  const bool with_velocities = arrows || model.size() <= few;
  const physics::ConstPoints velocities =
      with_velocities ? lane_->velocities_at(u, before.t + s * h) : physics::ConstPoints();
  frame.positions.reserve(model.size());
  for (std::size_t i = 0; i < model.size(); ++i) {
    const bool newborn = i >= model.first_emitted() && before.inactive.dormant[i - model.first_emitted()];
    const bool jumped = newborn || now.inactive.held == i;
    frame.positions.emplace_back(!lane_->present(i) ? Vec3(std::numeric_limits<double>::quiet_NaN())
                                 : jumped           ? lane_->position(i)
                                                    : model.positions(u)[i]);
    if (with_velocities) frame.velocities.emplace_back(velocities[i]);
    if (arrows) frame.forces.emplace_back(model.mass(i) * lane_->acceleration(i));
  }
  return frame;
}

}  // namespace phasebox::sim
