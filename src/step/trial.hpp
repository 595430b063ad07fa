#pragma once

#include <algorithm>
#include <optional>

#include "step/ledger.hpp"
#include "step/script.hpp"
#include "step/tolerances.hpp"

namespace phasebox::step {

/// A step that the method proposes. Only an accepted one is copied into the lane's state, so none has to be
/// undone.
struct Trial {
  double h = 0;
  double end = 0;
  bool whole = false;        ///< A full step, on the time grid.
  int halvings = 0;          ///< Of this step so far.
  bool seeking = false;      ///< A longer trial went past an event.
  bool last_chance = false;  ///< No other length would land better.

  ode::Vector u;  ///< Where the motion ends.
  physics::Slope slope;
  bool slope_known = false;
  bool failed = false;            ///< It has no usable result,
  const char* failure = nullptr;  ///< for this reason, or else because that is out of bounds.

  physics::ContactReport contacts;
  std::optional<Exchange> exchange;  ///< By default the ledger's, along the curve.
  Effect rules;
  std::vector<Hold> broken;  ///< Their surfaces jump, or turn a corner, at its end.

  double instant() const { return tolerances::instant(end, h); }

  void clear_results() {
    slope_known = failed = false;
    failure = nullptr;
    contacts.clear();
    exchange.reset();
    rules.changes = {};
    broken.clear();
  }
};

/// What becomes of a trial. Of several verdicts the gravest stands.
struct Verdict {
  enum Kind {
    clear,    ///< Nothing happens in it.
    landed,   ///< It ends on an event.
    late,     ///< It goes past an event: aim at that.
    halve,    ///< Try half.
    shorten,  ///< It is too long to trust: try `h`.
    again,    ///< The equation or the state has changed: try again.
    stop,     ///< The lane has ended.
  };

  Kind kind = clear;

  /// The length that would end on the first event, as far as can be told. A clear trial that is seeking may
  /// have one too, which is longer than itself.
  double h = HUGE_VAL;

  bool certain = false;  ///< Of a late one: its very end is past the event, and not only its curve.

  Verdict& operator|=(const Verdict& other) {
    if (other.kind > late) return other.kind > kind ? *this = other : *this;
    return *this = {std::max(kind, other.kind), std::min(h, other.h), certain || other.certain};
  }
};

}  // namespace phasebox::step
