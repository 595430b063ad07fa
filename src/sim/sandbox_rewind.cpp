// Going back in time: taking keyframes, and returning to them.

#include <algorithm>

#include "sim/sandbox.hpp"

namespace phasebox::sim {

using namespace std::chrono_literals;

Keyframe Sandbox::keyframe() const {
  Keyframe keyframe{now_, compiled_};
  for (const RecordedLane& recorded : lanes_) keyframe.lanes.push_back(recorded.save());
  keyframe.references = references_.save();
  return keyframe;
}

/// Keyframes are taken often enough that replaying from the last one is too quick to notice.
void Sandbox::keep_keyframe_if_due() {
  constexpr std::uint64_t most_moves_between = 1024;
  if (!options_.record || now_.moves <= history_.last().place.moves) return;
  if (spent_ - spent_at_keyframe_ < 40ms && now_.moves - history_.last().place.moves < most_moves_between)
    return;
  spent_at_keyframe_ = spent_;
  history_.add(keyframe());
}

void Sandbox::archive(const RecordedLane& recorded) {
  if (recorded.recording() == nullptr) return;
  if (now_.moves >= moves_at_end_ || !archive_.contains(recorded.id()))
    archive_[recorded.id()] = *recorded.recording();
}

void Sandbox::restore(const Keyframe& keyframe) {
  for (const RecordedLane& recorded : lanes_) archive(recorded);
  for (auto& [parameters, reference] : references_) archive(reference.runs().front());
  now_ = keyframe.place;
  compiled_ = keyframe.compiled;
  lanes_.clear();
  for (const RecordedLane::Saved& saved : keyframe.lanes)
    lanes_.emplace_back(spec(lanes_.size()), saved, archive_[saved.id]);
  references_.clear();
  if (watch_.reference) references_.restore(compiled_, focus(), keyframe.references, archive_);
  match_references();
}

bool Sandbox::seek(double t, Deadline deadline) {
  t = std::clamp(t, std::min(start(), end_), end_);
  if (options_.record) {
    const Keyframe& keyframe = history_.before(t);
    const bool archived = std::ranges::all_of(keyframe.lanes, [&](const RecordedLane::Saved& saved) {
      const auto found = archive_.find(saved.id);
      return found != archive_.end() && found->second.taken >= saved.samples;
    });
    if (t < now_.clock || (keyframe.place.moves > now_.moves && archived)) restore(keyframe);
  }
  const bool halts = std::exchange(halts_at_events_, false);
  const bool arrived = advance(t, deadline);
  halts_at_events_ = halts;
  return arrived;
}

bool Sandbox::watch(const Watch& watch, Deadline deadline) {
  const std::optional<std::uint32_t> old_focus = focus();
  const bool adds_reference = watch.reference && !watch_.reference;
  watch_ = watch;
  if (!watch.reference) references_.clear();
  if (!options_.record || (!adds_reference && focus() == old_focus)) return true;

  // Plotting the past of a new focus takes a replay from the start. If that would be slow, its plots begin
  // now. A new reference always needs the replay.
  if (!adds_reference && spent_ > 500ms) {
    follow_setup(compiled_, false);
    return true;
  }
  const double clock = now_.clock;
  history_.keep_first_keyframe();
  lanes_.clear();
  references_.clear();
  archive_.clear();
  restore(history_.first());
  moves_at_end_ = now_.moves;
  spent_ = spent_at_keyframe_ = 0s;
  return seek(clock, deadline);
}

}  // namespace phasebox::sim
