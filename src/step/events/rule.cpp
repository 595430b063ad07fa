// Rules run after the motion of each trial, so that cautions see what they do, and take effect if it stands.

#include "step/present.hpp"

namespace phasebox::step {
namespace {

class RuleEvents final : public EventSource {
 public:
  using EventSource::EventSource;

  Verdict judge(Trial& trial) override {
    now.script.run_rules(trial.rules.reset(trial.u, now.state.variables), trial.end, trial.h);
    if (trial.rules.bounded()) return {};
    return now.stop(Status::diverged, "a rule gave a value that is not finite, or is past 1e100");
  }

  void respond(const Trial& trial) override {
    now.take(trial.rules, Cause::rule);
    if (trial.rules.changes.stops) now.finish("a rule");
  }
};

}  // namespace

std::unique_ptr<EventSource> rule_events(Present& now) {
  return now.model.scene().rules.empty() ? nullptr : std::make_unique<RuleEvents>(now);
}

}  // namespace phasebox::step
