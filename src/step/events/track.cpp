// A lane that follows a table: each step ends on a row, and the row's numbers replace the method's.

#include "scene/track.hpp"

#include <algorithm>

#include "step/present.hpp"

namespace phasebox::step {
namespace {

class TrackEvents final : public EventSource {
 public:
  TrackEvents(Present& present, const scene::Track& track)
      : EventSource(present), track_(track), hair_(1e-6 * track.step) {}

  void enter(bool /*fresh*/) override {
    if (track_.state_size != now.state.u.size()) return now.finish("an edit that the table does not fit");
    put_row(now.state.t, now.state.u);
    finish_at_end();
  }

  double next_stop(double end) override {
    const auto next = std::ranges::upper_bound(track_.times, now.state.t + now.slack(now.state.t));
    return next == track_.times.end() ? end : std::min(end, *next);
  }

  Verdict judge(Trial& trial) override {
    put_row(trial.end, trial.u);
    trial.slope_known = false;
    return {};
  }

  void respond(const Trial& /*trial*/) override { finish_at_end(); }

 private:
  /// Between two rows it is the straight line. Before the first, the method's own state stands.
  void put_row(double t, ode::Vector& u) const {
    const std::vector<double>& times = track_.times;
    if (t < times.front() - hair_) return;
    const auto after = static_cast<std::size_t>(std::ranges::lower_bound(times, t) - times.begin());
    const std::size_t next = std::min(after, times.size() - 1);
    const std::size_t last = after == 0 ? 0 : after - 1;
    const double share = next == last ? 1 : (t - times[last]) / (times[next] - times[last]);
    const std::size_t width = track_.entries.size();
    for (std::size_t j = 0; j < width; ++j)
      u[track_.entries[j]] =
          std::lerp(track_.values[last * width + j], track_.values[next * width + j], share);
  }

  void finish_at_end() {
    if (now.reached(track_.times.back()))
      now.finish(track_.blows_up ? "a row that is no number" : "the table's end");
  }

  const scene::Track& track_;
  double hair_;
};

}  // namespace

std::unique_ptr<EventSource> track_events(Present& now) {
  return std::make_unique<TrackEvents>(now, *now.settings.track);
}

}  // namespace phasebox::step
