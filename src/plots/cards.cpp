#include "plots/cards.hpp"

#include <algorithm>
#include <cmath>

#include "output/units.hpp"
#include "physics/scope.hpp"
#include "plots/health.hpp"
#include "plots/lanes.hpp"
#include "plots/plot.hpp"
#include "scene/variables.hpp"

namespace phasebox::plots {
namespace {

Metric energy_metric(const sim::Frame& frame) {
  double swing = health_of(frame).energy_swing;
  // A declared energy is a single number, so only the size of the state tells a true 0 from a small one.
  const std::vector<sim::Sample>& samples = frame.lanes.front().trace.samples;
  if (swing == 0 && frame.scene->energy && !samples.empty()) swing = 1e-12 * samples.front().size;
  // One measure serves all lanes. A starting energy near 0 is an accident of where the origin lies, and a
  // share of it would mean nothing.
  const double start = frame.lanes.front().energy.initial;
  const bool as_share = std::abs(start) > 0.01 * swing;
  // The ledger sets apart what friction and driving forces do. A flow has none.
  const bool whole = frame.scene->tracers;
  const std::string name = whole ? "energy change " : "energy error ";
  Metric metric{.meaning =
                    whole ? "The energy change is all that the scene's energy has risen or fallen by"
                          : "The energy error is what the method itself has made or lost, leaving out what "
                            "friction, impacts and driving forces did"};
  metric.meaning +=
      as_share ? ", as a share of the energy at the start, " + output::plain_number(start) + "." : ".";
  for (const sim::LaneFrame& lane : frame.lanes) {
    const step::Energy energy = sample_at_clock(frame, lane).energy;
    const double size = std::max({std::abs(energy.initial), std::abs(energy.work), swing});
    const double error = output::without_rounding(energy.error(), size);
    const double percent = 100 * error / std::abs(start);
    if (frame.at_start()) {
      metric.texts.emplace_back();
    } else if (error == 0) {
      const double exchanged =
          output::without_rounding(std::abs(energy.dissipated) + std::abs(energy.work), size);
      metric.texts.emplace_back(exchanged == 0 ? "energy kept" : "no energy error");
    } else if (as_share) {
      const bool everyday = std::abs(percent) >= 1 && std::abs(percent) < 1e6;
      metric.texts.push_back(name + output::signed_number(percent, everyday ? 3 : 2) + " %");
    } else {
      metric.texts.push_back(name + output::signed_number(error, std::abs(error) < 1e-3 ? 2 : 3));
    }
  }
  return metric;
}

Metric plot_metric(const sim::Frame& frame, const scene::View& view, const Plot& plot) {
  const output::Chart chart = chart_of(plot, frame, {.view = &view});
  Metric metric{std::vector<std::string>(frame.lanes.size()),
                "The present value in the plot “" + plot.title + "”."};
  for (const output::Series& series : chart.series) {
    if (!series.lane || chart.time == output::Time::none || !metric.texts[*series.lane].empty()) continue;
    const auto last =
        std::find_if(series.y.rbegin(), series.y.rend(), [](double y) { return !std::isnan(y); });
    if (last == series.y.rend()) continue;
    const std::string& name = chart.key.empty() ? chart.y.label : chart.key.front().label;
    double size = 0;
    for (const double y : std::span(series.y).first(std::min(series.y.size(), series.framed)))
      size = std::fmax(size, std::abs(y));
    // Only an exact 0 that rounding has missed: a quantity that decays never changes its sign.
    const bool crosses_zero = std::ranges::any_of(series.y, [&](double y) { return y * *last < 0; });
    const double value = crosses_zero ? output::without_rounding(*last, size) : *last;
    metric.texts[*series.lane] = name + " " + output::quantity_text(value, chart.y.unit, 3);
  }
  return metric;
}

/// What the scene's typed forces depend on besides position; empty if on nothing else.
std::string what_forces_read(const scene::Scene& scene) {
  physics::Scope scope(scene);
  std::vector<std::string> texts;
  for (const scene::Force& force : scene.forces)
    texts.insert(texts.end(), force.value.begin(), force.value.end());
  for (const scene::Variable& variable : scene.variables) {
    if (variable.acceleration) texts.push_back(*variable.acceleration);
  }
  std::string found;
  for (const std::string& text : texts) {
    const expr::Tree tree = scope.parse(text);
    for (const std::string& name : tree.names()) {
      const std::optional<physics::Source> source = scope.source_of(name);
      if (name.ends_with(".v") || (source && source->is_velocity())) return "the velocity";
      if (name == "t") found = "the time";
    }
  }
  return found;
}

}  // namespace

Metric metric_of(const sim::Frame& frame, const scene::View& view) {
  const std::string name = !view.metric.empty()                    ? view.metric
                           : frame.reference && !has_energy(frame) ? "error"
                                                                   : "energy";
  const bool is_own = std::ranges::count(frame.scene->plots, view.metric, &scene::Plot::name) > 0;
  if (name == "energy" && !is_own) {
    if (has_energy(frame)) return energy_metric(frame);
  } else if (const std::optional<Plot> plot = find_plot(*frame.scene, name); plot && plot->draw) {
    return plot_metric(frame, view, *plot);
  }
  Metric metric;
  for (std::size_t i = 0; i < frame.lanes.size(); ++i)
    metric.texts.emplace_back(has_blown_up(frame, i) ? "blowing up" : "");
  return metric;
}

std::string expectation(const sim::Frame& frame, std::size_t lane) {
  const sim::LaneFrame& run = frame.lanes[lane];
  const integrators::Method& method = *run.method;
  const bool blew_up = has_blown_up(frame, lane);
  if (method.implicit && (blew_up || run.status != step::Status::ok)) {
    return std::string(
               "Its stability is proved for linear equations whose true solution does not grow, and for "
               "steps whose equation can be solved. This scene is not of that kind: the lane ") +
           (blew_up ? "blew up." : "stalled.");
  }
  if (!method.symplectic || scene::is_first_order(*frame.scene)) return method.expect;
  const std::string promise = "It keeps the energy from drifting only ";
  // The implicit methods solve for the velocity that such a force sees.
  if (const std::string read = method.implicit ? "" : what_forces_read(*frame.scene); !read.empty()) {
    return promise + "when the forces depend on position alone. Here one depends on " + read +
           (blew_up ? ", and the lane blew up." : ", so the energy may drift.");
  }
  if (blew_up)
    return promise +
           "while the step is short beside the fastest motion. Here it was not, and the lane blew up.";
  if (run.counts.rejected > 0 || run.counts.events > 0) {
    return promise +
           "when the forces are smooth and all steps are equal. Here impacts or cautions interrupt the "
           "steps, so the energy may drift.";
  }
  return method.expect;
}

std::string stability_caveat(const sim::Frame& frame, std::size_t lane) {
  if (!has_blown_up(frame, lane)) return {};
  return "That holds only for small disturbances, and where the true solution does not grow. This lane blew "
         "up.";
}

std::string stop_text(const sim::Frame& frame, std::size_t lane) {
  const sim::LaneFrame& run = frame.lanes[lane];
  if (run.status == step::Status::ok) return {};
  if (run.status != step::Status::diverged) return "stalled at " + time_text(frame, run.t);
  // Where the plots mark it, which is long before its numbers overflow.
  const std::optional<std::size_t> left = health_of(frame).left_at[lane];
  return "blew up at " + time_text(frame, left ? run.trace.samples[*left].t : run.t);
}

std::vector<std::string> standing_of(const sim::Frame& frame, std::size_t lane) {
  const sim::LaneFrame& run = frame.lanes[lane];
  if (run.settings.track) return {};
  if (run.finished) return {"stopped at " + time_text(frame, run.t, 5)};
  std::vector<std::string> lines = run.sticking;
  for (std::string& line : lines) line.insert(0, "sticking on ");
  return lines;
}

std::string stop_sentence(const sim::Frame& frame, std::size_t lane) {
  const sim::LaneFrame& run = frame.lanes[lane];
  if (run.status == step::Status::ok) return {};
  // The message has the time at which the numbers gave out, and after a colon the reason.
  const std::size_t colon = run.message.find(": ");
  return lane_name(frame, lane) + " " + stop_text(frame, lane) +
         (colon == std::string::npos ? "." : run.message.substr(colon));
}

}  // namespace phasebox::plots
