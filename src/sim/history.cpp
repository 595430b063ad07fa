#include "sim/history.hpp"

#include <algorithm>

namespace phasebox::sim {
namespace {

constexpr std::size_t most_keyframes = 1024;
constexpr std::size_t most_marks = 200;

std::size_t bytes_of(const step::LaneState& state) {
  std::size_t numbers = state.u.size() + state.variables.size();
  for (const ode::Vector& vector : state.memory.vectors) numbers += vector.size();
  return sizeof state + numbers * sizeof(double) + state.support.bytes();
}

std::size_t bytes_of(const std::vector<RecordedLane::Saved>& lanes) {
  std::size_t bytes = 0;
  for (const RecordedLane::Saved& recorded : lanes) {
    bytes += bytes_of(recorded.state) + bytes_of(recorded.before) +
             recorded.rejected.size() * sizeof(step::RejectedTrial) +
             recorded.events.size() * sizeof(step::Event);
  }
  return bytes;
}

/// A keyframe is charged for its model even though it may share it, since it may come to be the last owner.
std::size_t bytes_of(const Keyframe& keyframe) {
  constexpr std::size_t model_bytes_a_particle = 112;
  const physics::Model& model = *keyframe.compiled.model;
  std::size_t bytes = 4096 + model.size() * model_bytes_a_particle +
                      model.scene().springs.size() * 2 * sizeof(scene::Spring) + bytes_of(keyframe.lanes);
  for (const auto& [parameters, reference] : keyframe.references) bytes += bytes_of(reference.runs);
  return bytes;
}

std::size_t bytes_of(const LoggedCommand& logged) {
  constexpr std::size_t parsed_bytes_a_character = 24;
  const auto* const edit = std::get_if<EditScene>(&logged.command);
  return 2 * sizeof logged + (edit != nullptr ? parsed_bytes_a_character * edit->document.text().size() : 0);
}

}  // namespace

void History::add(Keyframe keyframe) {
  const std::size_t bytes = bytes_of(keyframe);
  keyframes_.push_back({std::move(keyframe), bytes});
  keyframe_bytes_ += bytes;
  fit_budget();
}

void History::add(LoggedCommand command) {
  command_bytes_ += bytes_of(command);
  commands_.push_back(std::move(command));
  fit_budget();
}

void History::drop_keyframe(std::size_t index) {
  keyframe_bytes_ -= keyframes_[index].bytes;
  keyframes_.erase(keyframes_.begin() + static_cast<std::ptrdiff_t>(index));
}

void History::fit_budget() {
  // If the commands themselves are too many, the timeline has to start later.
  while (command_bytes_ > budget_ / 2 && keyframes_.size() > 1) {
    drop_keyframe(0);
    for (; forgotten_commands_ < first().place.commands; ++forgotten_commands_) {
      command_bytes_ -= bytes_of(commands_.front());
      commands_.pop_front();
    }
  }
  // Drop the keyframe that leaves the smallest gap for its age, so that the recent past stays quick to reach.
  while (keyframes_.size() > 1 && (bytes() > budget_ || keyframes_.size() > most_keyframes)) {
    const auto moves = [&](std::size_t i) { return static_cast<double>(keyframes_[i].keyframe.place.moves); };
    const std::size_t newest = keyframes_.size() - 1;
    const auto loss = [&](std::size_t i) {
      return (moves(i + 1) - moves(i - 1)) / (1.2 * moves(newest) - moves(i));
    };
    std::size_t least = 1;
    for (std::size_t i = 2; i < newest; ++i) least = loss(i) < loss(least) ? i : least;
    drop_keyframe(least);
  }
}

void History::cut(const TimelinePlace& now) {
  while (keyframes_.size() > 1 && (last().place.moves > now.moves || last().place.clock > now.clock)) {
    drop_keyframe(keyframes_.size() - 1);
  }
  while (forgotten_commands_ + commands_.size() > now.commands) {
    command_bytes_ -= bytes_of(commands_.back());
    commands_.pop_back();
  }
}

void History::keep_first_keyframe() {
  while (keyframes_.size() > 1) drop_keyframe(keyframes_.size() - 1);
}

const LoggedCommand* History::command(std::uint64_t number) const {
  const std::uint64_t index = number - forgotten_commands_;
  return index < commands_.size() ? &commands_[index] : nullptr;
}

std::vector<Mark> History::marks(std::uint64_t commands) const {
  constexpr double pause_within_a_drag = 0.25;
  std::vector<Mark> marks;
  const LoggedCommand* later = nullptr;
  for (std::uint64_t number = commands; number > forgotten_commands_ && marks.size() < most_marks; --number) {
    const LoggedCommand& logged = *command(number - 1);
    const bool same_drag = later != nullptr && later->command.index() == logged.command.index() &&
                           later->clock - logged.clock < pause_within_a_drag;
    if (!same_drag && !logged.mark.empty()) marks.push_back({logged.clock, logged.mark});
    later = &logged;
  }
  std::ranges::reverse(marks);
  return marks;
}

const Keyframe& History::before(double clock) const {
  const auto later = std::ranges::upper_bound(keyframes_, clock, {},
                                              [](const Kept& kept) { return kept.keyframe.place.clock; });
  return later == keyframes_.begin() ? first() : std::prev(later)->keyframe;
}

}  // namespace phasebox::sim
