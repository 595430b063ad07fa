#pragma once

// A sandbox's past: every command, placed by the steps that each lane had taken, and now and then a keyframe.
// Lanes are deterministic, so any moment is a keyframe plus a replay. When memory runs short, keyframes are
// thinned, which only makes some replays longer.

#include <deque>
#include <optional>
#include <vector>

#include "sim/compiled_setup.hpp"
#include "sim/recorded_lane.hpp"
#include "sim/references.hpp"

namespace phasebox::sim {

/// A place on the timeline.
struct TimelinePlace {
  double clock = 0;
  std::uint64_t commands = 0;
  std::uint64_t moves = 0;  ///< Steps of all lanes, and commands.
  int lanes_made = 0;
};

struct LoggedCommand {
  Command command;
  double clock = 0;
  std::vector<std::uint64_t> attempts;  ///< By lane.
  std::string mark;
};

struct Keyframe {
  TimelinePlace place;
  CompiledSetup compiled;
  std::vector<RecordedLane::Saved> lanes;
  References::Saved references;
};

class History {
 public:
  explicit History(std::size_t budget_bytes) : budget_(budget_bytes) {}

  void add(Keyframe keyframe);
  void add(LoggedCommand command);

  /// Forgets all that came after this place.
  void cut(const TimelinePlace& now);

  /// Forgets every keyframe but the first.
  void keep_first_keyframe();

  /// The command with this number, or null.
  const LoggedCommand* command(std::uint64_t number) const;

  /// The marks of the first `commands` commands. A drag of a slider leaves one.
  std::vector<Mark> marks(std::uint64_t commands) const;

  const Keyframe& first() const { return keyframes_.front().keyframe; }
  const Keyframe& last() const { return keyframes_.back().keyframe; }

  /// The last keyframe at or before this time, or else the first.
  const Keyframe& before(double clock) const;

  std::size_t bytes() const { return keyframe_bytes_ + command_bytes_; }

 private:
  struct Kept {
    Keyframe keyframe;
    std::size_t bytes;
  };

  void fit_budget();
  void drop_keyframe(std::size_t index);

  std::size_t budget_;
  std::vector<Kept> keyframes_;
  std::deque<LoggedCommand> commands_;
  std::uint64_t forgotten_commands_ = 0;
  std::size_t keyframe_bytes_ = 0;
  std::size_t command_bytes_ = 0;
};

}  // namespace phasebox::sim
