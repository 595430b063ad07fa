#include "ui/plots/sweep_plots.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/number.hpp"
#include "plots/axes.hpp"
#include "plots/sweep.hpp"
#include "sim/sliders.hpp"
#include "ui/lab/worker.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

struct SweepPlots::Job {
  explicit Job(const Run& run) : worker(run.wake) {}

  // What the frame held when the runs were last compared with it.
  std::shared_ptr<const scene::Scene> scene;
  std::vector<scene::Lane> lanes;
  bool equal_cost = false;

  std::shared_ptr<analysis::PlotSweep> sweep;
  std::optional<std::size_t> edition;
  analysis::SweepResults results;
  analysis::SweepResults earlier;  ///< The last that were whole, drawn faintly while others come.
  Worker worker;
};

SweepPlots::SweepPlots(Run& run, Viewer& viewer) : run_(run), viewer_(viewer) {}
SweepPlots::~SweepPlots() = default;

bool SweepPlots::busy() const {
  return std::ranges::any_of(jobs_, [](const auto& job) { return job.second->worker.busy(); });
}

void SweepPlots::update() {
  const std::vector<scene::Plot>& plots = run_.scene().plots;
  const auto is_wanted = [&](const scene::Plot& plot) { return plot.over && viewer_.plot_shown(plot.name); };
  const bool reloaded = std::exchange(loads_, run_.loads()) != run_.loads();
  for (auto& [name, job] : jobs_) {
    job->worker.collect();
    if (reloaded) job->earlier = job->results = {};
    if (reloaded) job->edition.reset();
    const auto plot = std::ranges::find(plots, name, &scene::Plot::name);
    if ((plot != plots.end() && is_wanted(*plot)) || !job->worker.busy()) continue;
    job->worker.cancel();
    job->sweep.reset();
  }
  for (std::size_t i = 0; i < plots.size(); ++i) {
    if (!is_wanted(plots[i])) continue;
    std::unique_ptr<Job>& job = jobs_[plots[i].name];
    if (!job) job = std::make_unique<Job>(run_);
    start(*job, i);
    const std::size_t edition = job->sweep->edition();
    if (std::exchange(job->edition, edition) != edition) job->results = job->sweep->results();
  }
}

/// Unless it already has the runs that the frame calls for.
void SweepPlots::start(Job& job, std::size_t plot) {
  const sim::Frame& frame = run_.frame();
  if (job.sweep && job.scene == frame.scene && job.lanes == frame.setup.lanes &&
      job.equal_cost == frame.setup.equal_cost)
    return;
  job.scene = frame.scene;
  job.lanes = frame.setup.lanes;
  job.equal_cost = frame.setup.equal_cost;
  const auto sweep = std::make_shared<analysis::PlotSweep>(frame.setup, plot);
  if (job.sweep && job.sweep->same_runs(*sweep)) return;
  if (job.results.finished) job.earlier = std::move(job.results);
  job.sweep = sweep;
  job.edition.reset();
  job.worker.start([sweep](const analysis::Progress& progress) -> Worker::Delivery {
    sweep->run(progress);
    return [] {};
  });
}

output::Chart SweepPlots::chart(const std::string& name) {
  const sim::Frame& frame = run_.frame();
  const auto found = jobs_.find(name);
  if (found == jobs_.end() || found->second->results.lanes.size() != frame.lanes.size())
    return {.caption = "Running…"};
  if (run_.withholding) return {.caption = "Shown with the answer."};
  const Job& job = *found->second;
  if (!job.worker.busy() && !job.results.finished)
    return {.caption = "No plot: " + job.worker.failure() + "."};

  const plots::Options options{theme().dark, run_.selected_lane};
  output::Chart chart = plots::sweep_chart(job.results, frame, options);
  plots::mark_slider(chart, job.results, frame, options);
  if (!job.results.finished && job.earlier.plot == job.results.plot &&
      job.earlier.lanes.size() == frame.lanes.size()) {
    for (output::Series& ghost : plots::sweep_chart(job.earlier, frame, options).series) {
      if (!ghost.lane) continue;
      ghost.opacity = 0.25;
      ghost.label = ghost.name = "";
      ghost.lane.reset();
      chart.series.insert(chart.series.begin(), std::move(ghost));
    }
  }
  return plots::with_axes(std::move(chart), plots::axes_of(run_.scene(), viewer_.view, name));
}

void SweepPlots::click(const std::string& name, const output::PlotArea& drawn, glm::vec2 mouse) {
  const analysis::SweepResults& results = jobs_.at(name)->results;
  const double pointed = drawn.x.value_at((mouse.x - drawn.area.min.x) / drawn.area.size().x);
  const auto gap = [&](double value) { return std::abs(drawn.place({value, 1}).x - mouse.x); };
  double value = *std::ranges::min_element(results.values, {}, gap);
  if (!(gap(value) < px(6))) value = base::parse_number(base::format_digits(pointed, 6)).value_or(pointed);
  double reach = px(16);
  for (const std::vector<analysis::Landmark>& of_curve :
       plots::marked_landmarks(results, run_.frame(), run_.selected_lane)) {
    for (const analysis::Landmark& landmark : of_curve) {
      const double distance = glm::distance(drawn.place({landmark.x, landmark.y}), glm::dvec2(mouse));
      if (!(distance < reach)) continue;
      reach = distance;
      value = landmark.x;
    }
  }
  const std::optional<scene::Slider> slider = find_slider(run_.scene(), results.plot.over->name);
  if (slider && (value > 0 || slider->of == scene::Slider::Of::parameter))
    run_.send(sim::move_of(*slider, value, run_.selected_lane));
}

}  // namespace phasebox::ui
