// `reverse_at`: a step ends at that time, and every velocity is turned round.

#include "step/interventions.hpp"

namespace phasebox::step {
namespace {

class ReversalEvents final : public EventSource {
 public:
  ReversalEvents(Present& present, double time) : EventSource(present), time_(time) {}

  void begin() override {
    if (now.state.t == time_) turn_round(now);
  }

  double next_stop(double end) override {
    is_ahead_ = !now.reached(time_);
    return is_ahead_ ? std::min(end, time_) : end;
  }

  void respond(const Trial& /*trial*/) override {
    if (is_ahead_ && now.reached(time_)) turn_round(now);
  }

 private:
  double time_;
  bool is_ahead_ = false;
};

}  // namespace

std::unique_ptr<EventSource> reversal_events(Present& now) {
  const std::optional<double> time = now.model.scene().reverse_at;
  return time ? std::make_unique<ReversalEvents>(now, *time) : nullptr;
}

}  // namespace phasebox::step
