#include "ui/playback.hpp"

#include <algorithm>
#include <cmath>

#include "plots/plot.hpp"
#include "scene/particles.hpp"
#include "sim/runner.hpp"
#include "ui/stage/traces.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

std::string verdict(const step::RejectedTrial& trial, const scene::Scene& scene) {
  const std::string name = trial_name(trial);
  if (trial.cause == step::Rejection::error) {
    return name + ": error " + number(trial.value, 2) + " times the tolerance";
  }
  if (trial.cause == step::Rejection::contact || trial.caution >= scene.cautions.size()) {
    return name + ": too deep a contact";
  }
  return name + ": too far, " + scene.cautions[trial.caution].name + " is " + number(trial.value);
}

bool plots_need_reference(const Run& run, const Viewer& viewer) {
  return std::ranges::any_of(plots::builtin_plots(), [&](const plots::Plot& plot) {
    return plot.needs_reference && (viewer.plot_shown(plot.name) || viewer.view.metric == plot.name) &&
           std::ranges::count(run.scene().plots, plot.name, &scene::Plot::name) == 0;
  });
}

}  // namespace

Playback::Playback(Run& run, Viewer& viewer) : run_(run), viewer_(viewer) {}

void Playback::send_wishes() {
  const bool fresh = loads_ != run_.loads();
  const sim::Watch watch{.focus = scene::find_particle(run_.scene(), viewer_.view.focus),
                         .reference = viewer_.view.reference || plots_need_reference(run_, viewer_),
                         .arrows = viewer_.view.velocities || viewer_.view.forces ||
                                   viewer_.view.cloth == scene::ClothLook::speed};
  if (fresh || watch != watch_) run_.runner().watch(watch);
  run_.runner().pause_at_events(pause_at_events);
  run_.runner().pause_at(viewer_.view.pause_at);
  if (fresh) replay_.reset();
  loads_ = run_.loads();
  watch_ = watch;
}

void Playback::measure(double seconds) {
  const double advance = run_.frame().clock - last_clock_;
  if (!run_.playing() || replay_ || advance < 0) {
    measured_seconds_ = measured_advance_ = 0;
    lagging_.reset();
    return;
  }
  measured_seconds_ += seconds;
  measured_advance_ += advance;
  if (measured_seconds_ < 1 || (advance == 0 && measured_seconds_ < 4)) return;
  const double rate = measured_advance_ / measured_seconds_;
  lagging_ = rate < 0.8 * viewer_.view.speed ? std::optional(rate) : std::nullopt;
  measured_seconds_ = measured_advance_ = 0;
}

void Playback::find_replay() {
  const sim::Frame& frame = run_.frame();
  const double scale = viewer_.cameras.empty() ? 0 : viewer_.cameras[0].scale();
  const double since = replayed_until_;
  for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
    for (const step::RejectedTrial& trial : frame.lanes[lane].trace.rejected) {
      const bool due = trial.t > since && trial.t >= earliest_ && trial.t < frame.clock;
      if (!due || glm::distance(trial.from, trial.to) * scale < px(3)) continue;
      if (!replay_ || trial.t < replay_->trials[0].t) replay_ = Replay{lane};
      if (replay_->lane == lane && (replay_->trials.empty() || trial.t == replay_->trials[0].t)) {
        replay_->trials.push_back(trial);
      }
    }
  }
  if (!replay_) {
    if (frame.clock > since + run_.lane().settings.dt) replays_in_a_row_ = 0;
    return;
  }
  replayed_until_ = earliest_ = replay_->trials[0].t;
  ++replays_in_a_row_;
  run_.runner().stop();
  run_.runner().seek(replayed_until_);
}

void Playback::advance_replay(double seconds) {
  // Closing in on one crossing takes many steps, each much like the last, so later ones go faster.
  const double each = std::max(0.9 / (replays_in_a_row_ * replays_in_a_row_), 0.04);
  replay_->seconds += seconds;
  if (replay_->seconds < each) return;
  replay_->seconds = 0;
  if (++replay_->shown == replay_->trials.size()) replay_.reset();
}

void Playback::update(double seconds) {
  const sim::Frame& frame = run_.frame();
  if (run_.runner().take_paused()) run_.play(false);
  const bool all_stopped =
      std::none_of(frame.lanes.begin(), frame.lanes.end(),
                   [](const sim::LaneFrame& lane) { return lane.status == step::Status::ok; });
  if (all_stopped && !all_stopped_) run_.play(false);
  all_stopped_ = all_stopped;
  send_wishes();
  measure(seconds);

  if (!slow_motion || frame.clock < earliest_) {
    replay_.reset();
    replayed_until_ = -1;
    earliest_ = frame.clock;
  } else if (run_.playing() && replay_) {
    advance_replay(seconds);
  } else if (run_.playing()) {
    find_replay();
  } else if (frame.clock != last_clock_ && frame.clock != replayed_until_) {
    replay_.reset();
    earliest_ = frame.clock;
  }
  last_clock_ = frame.clock;
  // A frame that took long, as when the window was dragged, is not made up for.
  if (run_.playing() && !replay_) run_.runner().advance_by(std::min(seconds, 0.25) * viewer_.view.speed);
}

void Playback::overlay(Canvas& canvas) const {
  if (!replay_ || replay_->lane >= run_.frame().lanes.size() || !canvas.shows(replay_->lane)) return;
  const Color color = lane_look(run_.frame().lanes[replay_->lane].style).color;
  const step::RejectedTrial& now = replay_->trials[replay_->shown];
  canvas.arrow(now.from, now.to, {theme().danger, 2});
  canvas.mark(now.to, render::Shape::cross, 8, theme().danger);
  canvas.label(now.to, verdict(now, run_.scene()), theme().danger, Font::strong, 14);
  for (std::size_t i = 0; i < replay_->shown; ++i) {
    canvas.mark(replay_->trials[i].to, render::Shape::cross, 5, faded(color, 0.7F));
    canvas.label(replay_->trials[i].to, trial_name(replay_->trials[i]), color, Font::tiny);
  }
  const Rect area = canvas.camera().area();
  canvas.text({area.center().x, area.min.y + px(34)}, {0.5F, 0},
              "Slow motion: the step from t = " + number(now.t, 6) + " is tried again at half the size",
              theme().muted);
}

}  // namespace phasebox::ui
