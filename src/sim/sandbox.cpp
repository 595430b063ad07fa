#include "sim/sandbox.hpp"

#include <algorithm>

#include "base/background.hpp"
#include "sim/styles.hpp"

namespace phasebox::sim {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

Sandbox::Sandbox(Setup setup, SandboxOptions options)
    : options_(options), compiled_(std::move(setup)), history_(options.history_bytes) {
  start_over();
}

void Sandbox::reset() {
  compiled_ = CompiledSetup(compiled_.setup);
  start_over();
}

void Sandbox::reset_with(const Command& command) {
  CompiledSetup next = compiled_.after(command);
  // A model that was changed in mid-run has kept its old starting values.
  compiled_ = next.as_written ? std::move(next) : CompiledSetup(std::move(next.setup));
  start_over();
}

void Sandbox::start_over() {
  lanes_.clear();
  for (std::size_t i = 0; i < compiled_.lanes.size(); ++i) lanes_.emplace_back(spec(i), now_.lanes_made++);
  references_.clear();
  match_references();
  now_ = {.lanes_made = now_.lanes_made};
  now_.clock = end_ = start();
  moves_at_end_ = 0;
  spent_ = spent_at_keyframe_ = 0s;
  archive_.clear();
  history_ = History(options_.history_bytes);
  if (options_.record) history_.add(keyframe());
}

std::optional<std::uint32_t> Sandbox::focus() const {
  const physics::Model& model = *compiled_.model;
  if (watch_.focus && *watch_.focus < model.size()) return watch_.focus;
  if (const auto named = scene::find_particle(model.scene(), model.scene().view.focus)) return named;
  for (std::uint32_t i = 0; i < model.size(); ++i) {
    if (!model.fixed(i)) return i;
  }
  return model.size() > 0 ? std::optional<std::uint32_t>(0) : std::nullopt;
}

LaneSpec Sandbox::spec(std::size_t lane) const {
  return {compiled_.models[lane], compiled_.lanes[lane], compiled_.methods[lane], options_.record, focus()};
}

void Sandbox::apply(const Command& command) {
  CompiledSetup next = compiled_.after(command);
  if (next.model->scene().start != start()) return reset_with(command);
  // A reversible method finds its way back only by the very steps that it came by, so none is cut short.
  if (const auto* const reverse = std::get_if<Reverse>(&command)) {
    history_.cut(now_);
    advance(std::max(now_.clock, lanes_[reverse->lane].lane().state().t));
  }
  if (options_.record) {
    // To reveal a mystery changes nothing in the run, and leaves no mark on the plots.
    const auto* const change = std::get_if<ChangeLane>(&command);
    const bool reveals =
        change != nullptr && compiled_.lanes[change->lane].mystery && !change->settings.mystery;
    LoggedCommand logged{command, now_.clock, {}, reveals ? "" : describe(command, next)};
    for (const RecordedLane& recorded : lanes_) logged.attempts.push_back(recorded.attempts());
    history_.cut(now_);
    history_.add(std::move(logged));
  }
  end_ = now_.clock;
  moves_at_end_ = now_.moves;
  execute(command, std::move(next));
}

void Sandbox::execute(const Command& command, CompiledSetup next) {
  const auto began = WallClock::now();
  const bool reverses = std::holds_alternative<Reverse>(command);
  bring_reference_to(now_.clock, never);
  for (RecordedLane& recorded : lanes_) recorded.pull_back(now_.clock, reverses);
  const CompiledSetup old = std::exchange(compiled_, std::move(next));
  change_lanes(command, old.setup.lanes);

  follow_setup(old, std::holds_alternative<EditScene>(command));

  const auto handle = [&](RecordedLane& recorded) {
    if (const auto* const hold = std::get_if<Hold>(&command)) {
      recorded.lane().hold(hold->particle, hold->position);
      recorded.note_change();
    } else if (const auto* const release = std::get_if<Release>(&command)) {
      recorded.lane().release(release->velocity);
      recorded.note_change();
    } else if (reverses) {
      recorded.lane().reverse();
      recorded.note_change();
    }
  };
  std::ranges::for_each(lanes_, handle);
  for (auto& [parameters, reference] : references_) std::ranges::for_each(reference.runs(), handle);

  ++now_.commands;
  moves_at_end_ = std::max(moves_at_end_, ++now_.moves);
  spent_ += WallClock::now() - began;
  keep_keyframe_if_due();
}

/// Moves each lane and reference from the model that it had on to the one that it has now.
void Sandbox::follow_setup(const CompiledSetup& old, bool edited) {
  std::map<std::pair<const physics::Model*, const physics::Model*>, CarryOver> made;
  const auto carry_over = [&](const physics::Model& from, const physics::Model& to,
                              const scene::Lane& settings) -> const CarryOver* {
    if (&from == &to) return nullptr;
    if (const auto found = made.find({&from, &to}); found != made.end()) return &found->second;
    const auto before_edit = edited ? std::optional(scene_of(old.setup, settings)) : std::nullopt;
    return &made.try_emplace({&from, &to}, from, to, before_edit).first->second;
  };
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    const step::Lane& lane = lanes_[i].lane();
    lanes_[i].reconfigure(spec(i), carry_over(lane.model(), *compiled_.models[i], lane.settings()));
  }
  for (auto& [parameters, reference] : references_) {
    const auto model = compiled_.model_with(parameters);
    if (!model) continue;
    reference.reconfigure(model, compiled_.as_written, focus(),
                          carry_over(reference.tight_run().model(), *model, {.parameters = parameters}));
  }
  match_references();
}

void Sandbox::match_references() {
  if (watch_.reference) references_.match(compiled_, focus(), lanes_);
}

void Sandbox::measure(RecordedLane& recorded) {
  if (Reference* const reference = references_.of(recorded.lane().settings())) reference->measure(recorded);
}

void Sandbox::change_lanes(const Command& command, const std::vector<scene::Lane>& before) {
  const auto remove_at = [this](std::size_t index) {
    archive(lanes_[index]);
    lanes_.erase(lanes_.begin() + static_cast<std::ptrdiff_t>(index));
  };
  if (const auto* const add = std::get_if<AddLane>(&command)) {
    RecordedLane added(spec(lanes_.size()), now_.lanes_made++, lanes_[add->copy_of]);
    lanes_.push_back(std::move(added));
  } else if (const auto* const remove = std::get_if<RemoveLane>(&command)) {
    remove_at(remove->lane);
  } else if (const std::vector<scene::Lane>& after = compiled_.setup.lanes; after.size() != before.size()) {
    // An undo: lanes come or go where the two lists first differ.
    const auto first = std::ranges::mismatch(before, after).in1 - before.begin();
    const auto place = static_cast<std::size_t>(first);
    while (lanes_.size() > after.size()) remove_at(place);
    while (lanes_.size() < after.size())
      lanes_.insert(lanes_.begin() + first, RecordedLane(spec(place), now_.lanes_made++, lanes_.front()));
  }
}

/// The earliest lane that has yet to reach `goal`, or the step at which `pending` was given; null if none.
RecordedLane* Sandbox::furthest_behind(double goal, const LoggedCommand* pending) {
  RecordedLane* found = nullptr;
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    RecordedLane& recorded = lanes_[i];
    const bool due =
        pending != nullptr ? recorded.attempts() < pending->attempts[i] : !recorded.lane().reached(goal);
    if (!due || !recorded.lane().running()) continue;
    if (found == nullptr || recorded.lane().state().t < found->lane().state().t) found = &recorded;
  }
  return found;
}

void Sandbox::step(RecordedLane& recorded) {
  measure(recorded);
  const auto began = WallClock::now();
  recorded.step(options_.until);
  spent_ += WallClock::now() - began;
  moves_at_end_ = std::max(moves_at_end_, ++now_.moves);
}

bool Sandbox::bring_reference_to(double t, Deadline deadline) {
  for (auto& [parameters, reference] : references_) {
    while (reference.step_towards(t)) {
      base::give_way();
      if (WallClock::now() >= deadline) return false;
    }
  }
  return true;
}

double Sandbox::first_event_after(double t) const {
  double first = std::numeric_limits<double>::infinity();
  for (const RecordedLane& recorded : lanes_) {
    const std::vector<step::Event>& events = recorded.recording()->trace.events;
    const auto next = std::ranges::upper_bound(events, t, {}, &step::Event::t);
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

    RecordedLane* const recorded = furthest_behind(goal, pending);
    const double all_reached = recorded != nullptr ? std::min(goal, recorded->lane().state().t) : goal;
    if (!bring_reference_to(all_reached, deadline)) return false;
    now_.clock = std::max(now_.clock, all_reached);
    end_ = std::max(end_, now_.clock);

    if (recorded != nullptr) {
      if (now_.clock > from && WallClock::now() >= deadline) return false;
      keep_keyframe_if_due();
      step(*recorded);
      base::give_way();
    } else if (pending != nullptr) {
      const Command command = pending->command;
      execute(command, compiled_.after(command));
    } else {
      break;
    }
  }
  for (RecordedLane& recorded : lanes_) measure(recorded);
  return true;
}

void Sandbox::finish(double until) {
  for (RecordedLane& recorded : lanes_) {
    while (recorded.step(until)) continue;
  }
  end_ = now_.clock = until;
}

double Sandbox::next_step_end(std::size_t index) {
  // A lane that has stopped cannot set the pace.
  const auto running =
      std::ranges::find_if(lanes_, [](const RecordedLane& recorded) { return recorded.lane().running(); });
  if (running == lanes_.end()) return now_.clock;
  const step::Lane& chosen =
      (index < lanes_.size() && lanes_[index].lane().running() ? lanes_[index] : *running).lane();
  const double t = chosen.state().t;
  if (t > now_.clock && t - now_.clock > 1e-9 * chosen.state().last_h) return t;
  step::Lane scout(compiled_.model_with(chosen.settings().parameters), chosen.settings(), chosen.method());
  scout.restore(chosen.state());
  return scout.step() ? scout.state().t : t + chosen.next_h();
}

double Sandbox::last_step_start(std::size_t index) const {
  const RecordedLane& recorded = lanes_[std::min(index, lanes_.size() - 1)];
  if (recorded.step_start() < now_.clock) return recorded.step_start();
  return std::max(
      start(), now_.clock - std::max(recorded.lane().state().last_h, recorded.lane().settings().dt * 1e-6));
}

Frame Sandbox::frame() {
  if (shaped_model_ != compiled_.model) {
    shaped_model_ = compiled_.model;
    scales_ = step::scales_of(*compiled_.model);
    Shape shape = shape_of(*compiled_.model);
    // The default radius would fill a scene the size of an atom. Where nothing collides it is only a look.
    const auto by_default = static_cast<float>(scene::Particle{}.radius);
    if (!compiled_.model->has_contacts() && scales_.length < 0.1 * by_default)
      std::ranges::replace(shape.radii, by_default, static_cast<float>(0.01 * scales_.length));
    shape_ = std::make_shared<Shape>(std::move(shape));
  }
  Frame frame{compiled_.setup, {compiled_.model, &compiled_.model->scene()}, shape_, now_.clock, end_};
  for (RecordedLane& recorded : lanes_) frame.lanes.push_back(recorded.frame(now_.clock, watch_.arrows));
  const std::vector<int> styles = styles_of(compiled_.lanes);
  for (std::size_t i = 0; i < styles.size(); ++i) frame.lanes[i].style = styles[i];
  std::optional<Reference::Doubt> first_doubt;
  for (auto& [parameters, reference] : references_) {
    LaneFrame ghost = reference.runs().front().frame(now_.clock, false);
    ghost.settings.parameters = parameters;
    if (parameters == compiled_.lanes.front().parameters) {
      frame.reference = std::move(ghost);
    } else {
      frame.other_references.push_back(std::move(ghost));
    }
    const auto& doubt = reference.doubt();
    if (doubt && (!first_doubt || doubt->t < first_doubt->t)) first_doubt = doubt;
  }
  if (first_doubt) {
    frame.reference_unreliable_from = first_doubt->t;
    frame.reference->warnings = {{first_doubt->text}};
  }
  std::erase_if(own_shapes_,
                [&](const auto& entry) { return std::ranges::count(compiled_.models, entry.first) == 0; });
  for (LaneFrame& lane : frame.lanes) {
    if (lane.model == compiled_.model) continue;
    std::shared_ptr<const Shape>& shape = own_shapes_[lane.model];
    if (!shape) shape = std::make_shared<Shape>(shape_of(*lane.model));
    lane.own_shape = shape;
  }
  frame.marks = history_.marks(options_.record ? now_.commands : 0);
  frame.scales = scales_;
  frame.focus = focus();
  frame.held = lanes_.front().lane().state().inactive.held;
  return frame;
}

}  // namespace phasebox::sim
