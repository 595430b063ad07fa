#include "sim/sandbox.hpp"

#include <algorithm>

namespace phasebox::sim {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

Sandbox::Sandbox(Setup setup, SandboxOptions options)
    : options_(options), stage_(std::move(setup)), history_(options.history_bytes) {
  for (std::size_t i = 0; i < stage_.lanes.size(); ++i) {
    tracks_.emplace_back(casting(i), now_.lanes_made++, static_cast<int>(i));
  }
  if (options_.record) history_.add(keyframe());
}

void Sandbox::reset() {
  stage_ = Stage(stage_.setup);
  for (std::size_t i = 0; i < tracks_.size(); ++i)
    tracks_[i] = Track(casting(i), tracks_[i].id(), tracks_[i].style());
  if (reference_) reference_.emplace(stage_, focus(), tracks_.front());
  now_ = {.lanes_made = now_.lanes_made};
  end_ = 0;
  moves_at_end_ = 0;
  spent_ = spent_at_keyframe_ = 0s;
  archive_.clear();
  history_ = History(options_.history_bytes);
  if (options_.record) history_.add(keyframe());
}

std::optional<std::uint32_t> Sandbox::focus() const {
  const physics::Model& model = *stage_.model;
  if (watch_.focus && *watch_.focus < model.size()) return watch_.focus;
  if (const auto named = scene::find_particle(model.scene(), model.scene().view.focus)) return named;
  for (std::uint32_t i = 0; i < model.size(); ++i) {
    if (!model.fixed(i)) return i;
  }
  return model.size() > 0 ? std::optional<std::uint32_t>(0) : std::nullopt;
}

Casting Sandbox::casting(std::size_t lane) const {
  return {stage_.model, stage_.lanes[lane], stage_.methods[lane], options_.record, focus()};
}

void Sandbox::apply(const Command& command) {
  Stage next = stage_.after(command);
  if (options_.record) {
    LoggedCommand logged{command, now_.clock, {}, describe(command, next)};
    for (const Track& track : tracks_) logged.attempts.push_back(track.attempts());
    history_.cut(now_);
    history_.add(std::move(logged));
  }
  end_ = now_.clock;
  moves_at_end_ = now_.moves;
  execute(command, std::move(next));
}

void Sandbox::execute(const Command& command, Stage next) {
  const auto began = WallClock::now();
  bring_reference_to(now_.clock, never);
  for (Track& track : tracks_) track.pull_back(now_.clock);
  const Stage old = std::exchange(stage_, std::move(next));
  change_lanes(command);

  std::optional<CarryOver> carry_over;
  if (stage_.model != old.model) {
    const bool edited = std::holds_alternative<EditScene>(command);
    carry_over.emplace(*old.model, *stage_.model, edited ? std::optional(scene_of(old.setup)) : std::nullopt);
  }
  const CarryOver* const carrier = carry_over ? &*carry_over : nullptr;
  for (std::size_t i = 0; i < tracks_.size(); ++i) tracks_[i].recast(casting(i), carrier);
  if (reference_) reference_->recast(stage_, focus(), carrier);

  const auto handle = [&](Track& track) {
    if (const auto* const hold = std::get_if<Hold>(&command)) {
      track.lane().hold(hold->particle, hold->position);
      track.note_change();
    } else if (const auto* const release = std::get_if<Release>(&command)) {
      track.lane().release(release->velocity);
      track.note_change();
    }
  };
  std::ranges::for_each(tracks_, handle);
  if (reference_) std::ranges::for_each(reference_->runs(), handle);

  ++now_.commands;
  moves_at_end_ = std::max(moves_at_end_, ++now_.moves);
  spent_ += WallClock::now() - began;
  keep_keyframe_if_due();
}

void Sandbox::change_lanes(const Command& command) {
  if (const auto* const add = std::get_if<AddLane>(&command)) {
    int style = 0;
    while (std::ranges::count(tracks_, style, &Track::style) > 0) ++style;
    Track added(casting(tracks_.size()), now_.lanes_made++, style, tracks_[add->copy_of]);
    tracks_.push_back(std::move(added));
  } else if (const auto* const remove = std::get_if<RemoveLane>(&command)) {
    archive(tracks_[remove->lane]);
    tracks_.erase(tracks_.begin() + static_cast<std::ptrdiff_t>(remove->lane));
  }
}

/// Of the lanes that must still step to reach the goal, or the place of a logged command.
Track* Sandbox::furthest_behind(double goal, const LoggedCommand* pending) {
  Track* found = nullptr;
  for (std::size_t i = 0; i < tracks_.size(); ++i) {
    Track& track = tracks_[i];
    const bool due =
        pending != nullptr ? track.attempts() < pending->attempts[i] : !track.lane().reached(goal);
    if (!due || !track.lane().running()) continue;
    if (found == nullptr || track.lane().state().t < found->lane().state().t) found = &track;
  }
  return found;
}

void Sandbox::step(Track& track) {
  if (reference_) reference_->measure(track);
  const auto began = WallClock::now();
  track.step();
  spent_ += WallClock::now() - began;
  moves_at_end_ = std::max(moves_at_end_, ++now_.moves);
}

bool Sandbox::bring_reference_to(double t, Deadline deadline) {
  while (reference_ && reference_->step_towards(t)) {
    if (WallClock::now() >= deadline) return false;
  }
  return true;
}

double Sandbox::first_event_after(double t) const {
  double first = std::numeric_limits<double>::infinity();
  for (const Track& track : tracks_) {
    const std::vector<Event>& events = track.recording()->trace.events;
    const auto next = std::ranges::upper_bound(events, t, {}, &Event::t);
    if (next != events.end()) first = std::min(first, next->t);
  }
  return first;
}

bool Sandbox::advance(double to, Deadline deadline) {
  const double from = now_.clock;
  while (true) {
    if (halts_at_events_ && options_.record) to = std::min(to, first_event_after(from));
    const LoggedCommand* pending = history_.command(now_.commands);
    if (pending != nullptr && pending->clock > to) pending = nullptr;
    const double goal = pending != nullptr ? pending->clock : to;

    Track* const track = furthest_behind(goal, pending);
    const double all_reached = track != nullptr ? std::min(goal, track->lane().state().t) : goal;
    if (!bring_reference_to(all_reached, deadline)) return false;
    now_.clock = std::max(now_.clock, all_reached);
    end_ = std::max(end_, now_.clock);

    if (track != nullptr) {
      if (now_.clock > from && WallClock::now() >= deadline) return false;
      keep_keyframe_if_due();
      step(*track);
    } else if (pending != nullptr) {
      const Command command = pending->command;
      execute(command, stage_.after(command));
    } else {
      break;
    }
  }
  for (Track& track : tracks_) {
    if (reference_) reference_->measure(track);
  }
  return true;
}

void Sandbox::finish(double until, const std::function<bool(std::size_t)>& on_step) {
  for (std::size_t i = 0; i < tracks_.size(); ++i) {
    while (tracks_[i].step(until)) {
      if (on_step && !on_step(i)) return;
    }
  }
  end_ = now_.clock = until;
}

double Sandbox::next_step_end(std::size_t index) {
  // A lane that has stopped cannot set the pace.
  const auto running =
      std::ranges::find_if(tracks_, [](const Track& track) { return track.lane().running(); });
  if (running == tracks_.end()) return now_.clock;
  const Lane& chosen =
      (index < tracks_.size() && tracks_[index].lane().running() ? tracks_[index] : *running).lane();
  const double t = chosen.state().t;
  if (t > now_.clock && t - now_.clock > 1e-9 * chosen.state().last_h) return t;
  Lane scout(stage_.model, chosen.settings(), chosen.method());
  scout.restore(chosen.state());
  return scout.step() ? scout.state().t : t + chosen.next_h();
}

double Sandbox::last_step_start(std::size_t index) const {
  const Track& track = tracks_[std::min(index, tracks_.size() - 1)];
  if (track.step_start() < now_.clock) return track.step_start();
  return std::max(0.0, now_.clock - std::max(track.lane().state().last_h, track.lane().settings().dt * 1e-6));
}

Frame Sandbox::frame() {
  if (shaped_model_ != stage_.model) {
    shaped_model_ = stage_.model;
    shape_ = std::make_shared<Shape>(shape_of(*stage_.model));
  }
  Frame frame{stage_.setup, {stage_.model, &stage_.model->scene()}, shape_, now_.clock, end_};
  for (Track& track : tracks_) frame.lanes.push_back(track.frame(now_.clock, watch_.arrows));
  if (reference_) {
    frame.reference = reference_->runs().front().frame(now_.clock, false);
    frame.reference_unreliable_from = reference_->unreliable_from();
  }
  frame.marks = history_.marks(options_.record ? now_.commands : 0);
  frame.focus = focus();
  frame.held = tracks_.front().lane().state().presence.held;
  return frame;
}

}  // namespace phasebox::sim
