// Keeps each trial on the surfaces that hold the motion, and lands on the moment when one can hold it no
// longer.

#include <map>

#include "step/crossing.hpp"
#include "step/present.hpp"

namespace phasebox::step {
namespace {

using expr::Interval;

/// The holds' margins along a trial. They have no formula to bound, so bounds are estimated from how they
/// bend.
class Margins final : public Signal {
 public:
  Margins(Present& now, const Curve& curve) : now_(now), curve_(curve) {}

  double value(double s) override {
    const auto [known, is_new] = samples_.try_emplace(s);
    if (is_new) {
      curve_.at(s, u_);
      for (const Balance::Push& push : now_.balance.at(u_, curve_.time(s), true))
        known->second.push_back(push.margin);
    }
    return known->second[hold];
  }

  double rate(double s) override {
    const double other = s < 0.5 ? s + tolerances::probe : s - tolerances::probe;
    return (value(s) - value(other)) / ((s - other) * curve_.h);
  }

  Interval values(double from, double to) override {
    const double margin = 2 * bend(from, to);
    return Interval::spanning({value(from), value(to)}) + Interval(-margin, margin);
  }

  Interval rates(double from, double to) override {
    const double margin = 8 * bend(from, to);
    const double change = value(to) - value(from);
    return Interval(change - margin, change + margin) * Interval(1 / ((to - from) * curve_.h));
  }

  double rounding(double /*edge*/) override {
    return tolerances::of_load * (now_.state.holds[hold].is_switch ? 1 : std::abs(value(0)));
  }

  std::size_t hold = 0;

 private:
  /// Three points say little of a piece that is both a large part of the step and longer than dt.
  double bend(double from, double to) {
    if (to - from > 0.2 && (to - from) * curve_.h > 1.01 * now_.settings.dt) return HUGE_VAL;
    return std::abs(value(std::lerp(from, to, 0.47)) - std::lerp(value(from), value(to), 0.47));
  }

  Present& now_;
  const Curve& curve_;
  std::map<double, std::vector<double>> samples_;
  ode::Vector u_;
};

class ReleaseEvents final : public EventSource {
 public:
  using EventSource::EventSource;

  Verdict judge(Trial& trial) override {
    Verdict verdict;
    const std::vector<Hold>& holds = now.state.holds;
    if (!holds.empty()) verdict = find_breaks(trial);
    if (!holds.empty() && verdict.kind == Verdict::clear) {
      trial.slope_known = false;
      now.balance.project(trial.u, trial.end);
      const Curve curve = now.curve(trial);
      Margins margins(now, curve);
      for (; margins.hold < holds.size(); ++margins.hold)
        verdict |= first_crossing(margins, {0, 1, true}, now, trial).verdict;
    }
    // Contacts may yet move the end.
    trial.slope_known = trial.slope_known && !now.contacts;
    releases_ = verdict.kind == Verdict::landed;
    return verdict;
  }

  /// Switches and cautions see to their own, as they do after any jump.
  void respond(const Trial& trial) override {
    if (releases_) now.state.settled = false;
    for (const Hold& hold : trial.broken) std::erase(now.state.holds, hold);
    if (!trial.broken.empty()) now.disturb();
  }

 private:
  /// No push can make the motion follow a floor that drops away, or that starts to move all at once.
  Verdict find_breaks(Trial& trial) {
    Verdict verdict;
    for (const Hold& hold : now.state.holds) {
      physics::Quantity& value = now.balance.value_of(hold);
      auto* const caution = hold.is_switch ? nullptr : &now.script.caution(hold.which);
      // A switch's own jumps are those of other switches.
      for (physics::Quantity* part :
           {caution ? &value : nullptr, caution && caution->gate ? &*caution->gate : nullptr,
            hold.by_rate ? value.derivative() : nullptr}) {
        if (part == nullptr || !part->may_jump()) continue;
        const Curve curve = now.curve(trial);
        Track track(now, curve, trial, *part, hold.row);
        const Verdict own = first_jump(track, now, trial);
        if (own.kind == Verdict::landed) trial.broken.push_back(hold);
        verdict |= own;
      }
    }
    return verdict;
  }

  bool releases_ = false;
};

}  // namespace

std::unique_ptr<EventSource> release_events(Present& now) {
  const bool may_hold = !now.model.scene().cautions.empty() || !now.dynamics.typed().switches().empty();
  return may_hold ? std::make_unique<ReleaseEvents>(now) : nullptr;
}

}  // namespace phasebox::step
