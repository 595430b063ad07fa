#include "analysis/sweep_plot.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "analysis/sweep.hpp"
#include "base/number.hpp"
#include "scene/limits.hpp"
#include "sim/compiled_setup.hpp"
#include "sim/plot_values.hpp"
#include "sim/sliders.hpp"
#include "step/lane.hpp"

namespace phasebox::analysis {
namespace {

/// Runs the lane, and reads the plot's curves off it.
SweptRun follow(step::Lane& lane, std::size_t index, double until, std::size_t most_points,
                const Progress& progress) {
  const scene::Plot& plot = lane.model().scene().plots[index];
  const auto is_its_crossing = [&](const step::Event& event) {
    return event.kind == step::EventKind::caution && event.name == plot.at && !(plot.over->after >= event.t);
  };
  sim::PlotValues values(lane);
  SweptRun run{.done = true};
  const double start = lane.state().t;
  while (run.points.size() < most_points && lane.step(until)) {
    progress.report((lane.state().t - start) / (until - start));
    if (!plot.at.empty() && std::ranges::any_of(lane.take_events(), is_its_crossing))
      run.points.push_back(values.swept_values(index));
  }
  if (run.points.size() == most_points)
    run.trouble = "It was ended after " + base::format_count(most_points) + " points.";
  if (lane.state().status != step::Status::ok) run.trouble = lane.state().message;
  if (plot.at.empty() && run.trouble.empty()) run.points.push_back(values.swept_values(index));
  return run;
}

double value_of(const SweptRun& run, std::size_t curve) {
  return run.points.size() == 1 ? run.points[0][curve] : NAN;
}

}  // namespace

bool SweptLane::single_valued() const {
  return std::ranges::all_of(runs, [](const SweptRun& run) { return run.points.size() <= 1; });
}

PlotSweep::PlotSweep(sim::Setup setup, std::size_t plot, std::optional<double> until)
    : setup_(std::move(setup)), index_(plot), until_(until) {
  plot_ = setup_.document.scene_with(setup_.parameters).plots.at(index_);
  slider_ = find_slider(setup_.document.scene(), plot_.over.value().name).value();
  // Where the swept slider stands has no bearing on the runs, and nor have curves started with the mouse.
  sim::set_slider(setup_, slider_, slider_.track.max);
  setup_.tracers.clear();
  const scene::Over& over = plot_.over.value();
  values_ = spaced_values(over.from, over.to, over.count, over.logarithmic);
  if (slider_.track.whole) {
    for (double& value : values_) value = std::round(value);
    values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
  }
  lanes_.assign(setup_.lanes.size(), {.runs = std::vector<SweptRun>(values_.size())});
}

bool PlotSweep::same_runs(const PlotSweep& other) const {
  const auto essence = [](const PlotSweep& sweep) {
    const sim::Setup& setup = sweep.setup_;
    return std::tie(sweep.index_, setup.document.text(), setup.lanes, setup.equal_cost, setup.parameters,
                    setup.thresholds, setup.contact_threshold, setup.reverse_at);
  };
  return essence(*this) == essence(other);
}

/// With that lane alone, unless equal cost takes its step from another's.
sim::Setup PlotSweep::setup_at(double value, std::size_t lane) const {
  sim::Setup setup = setup_;
  sim::set_slider(setup, slider_, value);
  if (slider_.of == scene::Slider::Of::parameter) {
    scene::Lane& settings = setup.lanes[lane];
    // A step that is as the file has it may be an expression of the parameter.
    const scene::Scene& written = setup.document.scene();
    if (lane < written.lanes.size() && settings.dt == written.lanes[lane].dt) {
      settings.dt = setup.document.lanes_with(setup.parameters)[lane].dt;
    } else if (settings.dt == written.simulation.dt) {
      settings.dt = setup.document.scene_with(setup.parameters).simulation.dt;
    }
  }
  if (!setup.equal_cost)
    setup.lanes.erase(setup.lanes.begin(), setup.lanes.begin() + static_cast<std::ptrdiff_t>(lane));
  setup.lanes.resize(setup.equal_cost ? lane + 1 : 1);
  return setup;
}

SweptRun PlotSweep::run_at(double value, std::size_t lane, const Progress& progress) const {
  try {
    const sim::CompiledSetup compiled(setup_at(value, lane));
    step::Lane running(compiled.models.back(), compiled.lanes.back(), *compiled.methods.back());
    // The times too may be expressions of the parameter.
    const double until = until_.value_or(running.model().scene().plots[index_].over->until);
    return follow(running, index_, until, scene::limits::sweep_points / values_.size(), progress);
  } catch (const scene::Error& error) {
    return {.done = true, .trouble = error.problems().front().message + "."};
  } catch (const std::invalid_argument& error) {
    return {.done = true, .trouble = std::string(error.what()) + "."};
  }
}

void PlotSweep::run(const Progress& progress) {
  constexpr double share_of_runs = 0.9;
  run_each(values_.size(), progress.part(0, share_of_runs), [&](std::size_t v, const Progress& own) {
    for (std::size_t lane = 0; lane < setup_.lanes.size(); ++lane) {
      SweptRun run = run_at(values_[v], lane, own.nth(lane, setup_.lanes.size()));
      const std::scoped_lock lock(mutex_);
      lanes_[lane].runs[v] = std::move(run);
      ++edition_;
    }
  });
  find_landmarks(progress.part(share_of_runs, 1));
}

void PlotSweep::find_landmarks(const Progress& progress) {
  struct Search {
    std::size_t lane;
    std::size_t curve;
    Bracket bracket;
    std::optional<Landmark> found;
  };
  std::vector<Search> searches;
  // Against the step a curve is ragged, since the last step is cut short to end on time; and so it is
  // against whatever else decides the steps.
  const bool smooth = slider_.of == scene::Slider::Of::parameter && !slider_.track.whole;
  for (std::size_t lane = 0; lane < lanes_.size() && smooth; ++lane) {
    for (std::size_t curve = 0; curve < plot_.expressions.size() && lanes_[lane].single_valued(); ++curve) {
      std::vector<double> y(values_.size());
      std::ranges::transform(lanes_[lane].runs, y.begin(),
                             [&](const SweptRun& run) { return value_of(run, curve); });
      for (const Bracket& bracket : brackets_of(values_, y)) searches.push_back({lane, curve, bracket});
    }
  }
  run_each(searches.size(), progress, [&](std::size_t i, const Progress& own) {
    Search& search = searches[i];
    search.found = locate(search.bracket, [&](double value) {
      return value_of(run_at(value, search.lane, own.part(0, 0)), search.curve);
    });
  });
  const std::scoped_lock lock(mutex_);
  for (SweptLane& lane : lanes_) lane.landmarks.resize(plot_.expressions.size());
  for (const Search& search : searches) {
    if (search.found) lanes_[search.lane].landmarks[search.curve].push_back(*search.found);
  }
  finished_ = true;
  ++edition_;
}

SweepResults PlotSweep::results() const {
  const std::scoped_lock lock(mutex_);
  return {plot_, values_, lanes_, finished_};
}

std::size_t PlotSweep::edition() const {
  const std::scoped_lock lock(mutex_);
  return edition_;
}

}  // namespace phasebox::analysis
