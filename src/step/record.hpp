#pragma once

// What a lane reports about its run.

#include <cstdint>
#include <optional>
#include <string>

#include "base/vec3.hpp"

namespace phasebox::step {

enum class Status { ok, diverged, stalled };

struct Counts {
  std::uint64_t steps = 0;
  std::uint64_t rejected = 0;
  std::uint64_t evaluations = 0;
  std::uint64_t events = 0;
};

/// The energy ledger. In a flow, `total` is the energy expression and the four parts are 0.
struct Energy {
  double initial = 0;
  double total = 0;
  double kinetic = 0;
  double potential = 0;
  double dissipated = 0;
  double work = 0;

  /// What no physical cause accounts for: the method's own doing.
  double error() const { return total - initial + dissipated - work; }
};

enum class EventKind { caution, wall, collision };

struct Event {
  double t = 0;
  EventKind kind = EventKind::caution;
  std::string name;            ///< The caution's or the wall's; for a collision, "a, b".
  double value = 0;            ///< The caution's value or the gap, before any response.
  std::uint32_t particle = 0;  ///< Who hit the wall, or the first of the pair.
  int halvings = 0;            ///< Of the step that it ended.
  std::optional<Vec3> turn;    ///< Where the particle was, if it bounced in the middle of a step.
};

enum class Rejection { caution, contact, error };

/// A trial step that was rolled back.
struct RejectedTrial {
  double t = 0;  ///< Where it started. Trials of one step share it, and come in the order tried.
  double h = 0;
  int halvings = 0;    ///< 0 for the step's first trial.
  bool aimed = false;  ///< Its length was chosen to end on an event.
  Rejection cause = Rejection::caution;
  std::uint32_t caution = 0;   ///< Which one, if that was the cause.
  double value = 0;            ///< The caution's value, the gap or the error estimate.
  std::uint32_t particle = 0;  ///< The one concerned, else the focus.
  Vec3 from{0};
  Vec3 to{0};
};

}  // namespace phasebox::step
