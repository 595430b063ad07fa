#include "analysis/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/amplifier.hpp"
#include "analysis/stability.hpp"
#include "base/number.hpp"
#include "elements/registry.hpp"

namespace phasebox::analysis {
namespace {

using base::format_digits;
using output::Marker;
using output::Series;
using output::SeriesKind;

constexpr std::size_t most_dots = 400;
constexpr output::Color alarm = 0xE5484D;

std::string growth_text(double growth) {
  const double change = std::abs(growth - 1);
  return format_digits(growth, change < 1e-4  ? 2 - static_cast<int>(std::floor(std::log10(change)))
                               : change < 0.1 ? 5
                                              : 3);
}

std::string limit_text(const std::optional<double>& max_dt) {
  if (!max_dt) return "stable at any h";
  return *max_dt == 0 ? "no h is small enough" : "stable up to h = " + format_digits(*max_dt, 3);
}

std::string limit_sentence(const std::optional<double>& max_dt) {
  return max_dt == 0.0 ? " No h is stable." : " It is " + limit_text(max_dt) + ".";
}

std::string effect_of(double growth, const char* multiplies) {
  return std::isfinite(growth) ? fmt::format("{} a disturbance by {}.", multiplies, growth_text(growth))
                               : "has no result.";
}

std::string present_sentence(const Verdict& verdict) {
  const auto tests_it = [](const Verdict::Dot& dot) {
    return dot.fate != Fate::ignored && dot.lambda != 0.0;
  };
  if (std::ranges::none_of(verdict.dots, tests_it)) return {};
  const std::string when = verdict.at_start   ? "At the scene's start, "
                           : verdict.blown_up ? "Where it began to blow up, "
                                              : "Where it is now, ";
  if (verdict.growth > 1 + growth_margin) {
    return when + "each step " + effect_of(verdict.growth, "multiplies") +
           (verdict.max_dt ? limit_sentence(verdict.max_dt) : "");
  }
  if (verdict.max_dt == 0.0)
    return when + "a disturbance grows at any h, though at this one too slowly to see.";
  const bool truth_grows =
      std::ranges::any_of(verdict.dots, [](const Verdict::Dot& dot) { return dot.lambda.real() > 0; });
  const std::string what =
      truth_grows ? "small errors grow here, but so would any small change in the true motion; the method "
                    "adds no growth of its own."
      : verdict.growth < 1 - growth_margin
          ? "each step multiplies a disturbance by at most " + growth_text(verdict.growth) + "."
          : "no disturbance grows.";
  return when + what + limit_sentence(verdict.max_dt);
}

std::string caption_of(const Verdict& verdict) {
  const auto need = [](double t, const std::optional<double>& max_dt) {
    return "at t = " + format_digits(t, 3) +
           (max_dt > 0.0 ? " it needed h ≤ " + format_digits(*max_dt, 3) : ", " + limit_text(max_dt));
  };
  std::string caption = limit_text(verdict.max_dt);
  if (verdict.blown_up) {
    caption = verdict.max_dt > 0.0 ? "blew up: it needed h ≤ " + format_digits(*verdict.max_dt, 3)
                                   : "blew up: " + caption;
  } else if (verdict.worst && verdict.worst_max_dt != verdict.max_dt) {
    caption = "now " + caption + "; " + need(verdict.worst->t, verdict.worst_max_dt);
  }
  if (verdict.with_range) return caption + " (λ alone would mislead: the ring is the numerical range)";
  return caption + (verdict.extremes_only ? " (extreme λ only)" : "");
}

Series dots_of(const Verdict& verdict, Fate fate, double h, Series series) {
  series.kind = SeriesKind::points;
  for (const auto& [lambda, its_fate] : verdict.dots) {
    if (its_fate != fate) continue;
    series.x.push_back(h * lambda.real());
    series.y.push_back(h * lambda.imag());
  }
  return series;
}

/// It grows by doubling, so that the dots are seen to move and the region to stay.
output::Box view_of(output::Box box, const Verdict& verdict, double h) {
  const auto hold = [](output::Range& range, double value) {
    while (value > range.max && range.max < 1e7) range.max *= 2;
    while (value < range.min && range.min > -1e7) range.min *= 2;
  };
  for (const Verdict::Dot& dot : verdict.dots) {
    hold(box.x, h * dot.lambda.real());
    hold(box.y, h * dot.lambda.imag());
  }
  if (verdict.worst) {
    hold(box.x, verdict.worst->h * verdict.worst->lambda.real());
    hold(box.y, verdict.worst->h * verdict.worst->lambda.imag());
  }
  const double margin = 0.07 * std::max(box.x.max - box.x.min, box.y.max - box.y.min);
  return {{box.x.min - margin, box.x.max + margin}, {box.y.min - margin, box.y.max + margin}};
}

/// The fitted points as a line, and the others as hollow markers.
void add_errors(output::Chart& chart, const ErrorCurve& curve, const Series& look, bool by_cost) {
  Series line = look;
  Series rest{.kind = SeriesKind::points,
              .color = look.color,
              .marker = look.marker,
              .opacity = look.opacity,
              .name = look.label + ", not fitted",
              .hollow = true};
  for (const ErrorPoint& point : curve.points) {
    if (!(point.error > 0.0)) continue;
    Series& series = point.used() ? line : rest;
    series.x.push_back(by_cost ? static_cast<double>(point.evaluations) : point.dt);
    series.y.push_back(*point.error);
  }
  if (curve.order && !by_cost) {
    const std::string slope = fmt::format("slope {:.2f}", *curve.order);
    line.label += ", " + slope;
    chart.notes.push_back({line.x.back(), line.y.back(), slope, line.color});
  }
  if (!curve.order) {
    rest.label = look.label + (by_cost ? "" : ", no order");
    const Use finest = curve.points.back().use;
    if (!chart.caption.empty()) chart.caption += ' ';
    chart.caption += look.label + (finest == Use::stopped     ? " does not get that far."
                                   : finest == Use::too_small ? " has too little error to show an order."
                                                              : " shows no single slope.");
  }
  if (!line.x.empty()) chart.series.push_back(std::move(line));
  if (!rest.x.empty()) chart.series.push_back(std::move(rest));
}

/// One run that blew up would flatten all the others. The axis then stops short of it, and its ring is drawn
/// at the top, with its value.
void keep_blow_ups_at_edge(output::Chart& chart, double largest_sane) {
  const double ceiling = 1e3 * largest_sane;
  output::Range range{ceiling, 0};
  for (const Series& series : chart.series) {
    for (const double y : series.y) range = {std::min(range.min, y), std::max(range.max, y)};
  }
  if (largest_sane == 0 || range.max <= ceiling) return;
  chart.y.range = {range.min / 3, ceiling};
  for (const Series& series : chart.series) {
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      if (series.y[i] > ceiling)
        chart.notes.push_back(
            {series.x[i], ceiling / 3, "○↑ " + format_digits(series.y[i], 1), series.color});
    }
  }
}

}  // namespace

Verdict verdict_of(const integrators::Method& method, scene::Lane settings, const StabilityWatch& watch,
                   const Progress& progress) {
  const JudgedStep& step = watch.present();
  const Spectrum& spectrum = *step.spectrum;
  settings.dt = step.h;
  Verdict verdict{.growth = step.growth,
                  .max_dt = largest_stable_step(method, settings, spectrum, progress),
                  .extremes_only = spectrum.extremes_only,
                  .with_range = !spectrum.range_edge.empty(),
                  .t = step.t,
                  .h = step.h,
                  .at_start = step.is_first,
                  .blown_up = watch.blown_up()};
  // On a linear scene every step is like the worst, and there is nothing to add.
  const JudgedStep& worst = watch.worst();
  if (std::abs(worst.h * worst.lambda - step.h * step.lambda) > 0.02 * std::abs(worst.h * worst.lambda)) {
    verdict.worst = worst;
    verdict.worst_max_dt = largest_stable_step(method, settings, *worst.spectrum, progress);
  }

  std::vector<Mode> modes = spectrum.modes();
  modes.insert(modes.end(), spectrum.range_edge.begin(), spectrum.range_edge.end());
  std::erase_if(modes, [](const Mode& mode) { return mode.lambda.imag() < 0; });
  modes.erase(std::unique(modes.begin(), modes.end()), modes.end());

  Amplifier amplifier(method, settings.corrections);
  const bool all_stable = verdict.growth <= 1 + growth_margin;
  for (std::size_t i = 0; i < modes.size(); i += 1 + 2 * modes.size() / most_dots) {
    const Mode& mode = modes[i];
    Fate fate = Fate::ignored;
    if (spectrum.counts(mode.lambda)) {
      const bool stable = all_stable || amplifier.growth(mode, spectrum.counts(mode.partner), settings.dt) <=
                                            1 + growth_margin;
      fate = stable ? Fate::stable : Fate::unstable;
    }
    verdict.dots.push_back({mode.lambda, fate});
    if (mode.lambda.imag() > 0) verdict.dots.push_back({std::conj(mode.lambda), fate});
  }
  return verdict;
}

std::string verdict_sentence(const Verdict& verdict) {
  std::string sentence = present_sentence(verdict);
  if (!verdict.worst || verdict.worst->growth <= 1 + growth_margin) return sentence;
  return sentence + (sentence.empty() ? "" : " ") +
         "Its worst step so far, at t = " + format_digits(verdict.worst->t, 3) + ", " +
         effect_of(verdict.worst->growth, "multiplied");
}

output::Chart stability_chart(const StabilityRegion& region, const Verdict& verdict,
                              std::optional<output::Color> color) {
  const double h = verdict.h;
  const output::Box view = view_of(region.extent, verdict, h);
  output::Chart chart{.title = "Stability region",
                      .caption = caption_of(verdict),
                      .x = {.label = "Re hλ", .range = view.x},
                      .y = {.label = "Im hλ", .range = view.y},
                      .equal_scale = true};
  chart.regions.push_back({"stable", region.boxes, color});
  chart.marks = {{output::Along::x, 0}};
  chart.series = {
      {.x = region.edge_x, .y = region.edge_y, .color = color, .width = 1.6, .name = "edge of the region"},
      dots_of(verdict, Fate::ignored, h, {.marker = Marker::plus, .opacity = 0.45, .name = "hλ left out"}),
      dots_of(verdict, Fate::stable, h,
              {.marker = Marker::circle, .width = verdict.dots.size() > 40 ? 1.0 : 2.0, .name = "stable hλ"}),
      dots_of(verdict, Fate::unstable, h,
              {.color = alarm, .marker = Marker::cross, .width = 2.6, .name = "growing hλ"})};
  for (const Fate fate : {Fate::unstable, Fate::stable}) {
    const auto dot = std::ranges::find(verdict.dots, fate, &Verdict::Dot::fate);
    if (dot == verdict.dots.end()) continue;
    const bool stable = fate == Fate::stable;
    chart.notes.push_back({h * dot->lambda.real(), h * dot->lambda.imag(), stable ? "hλ" : "hλ grows",
                           stable ? std::nullopt : std::optional(alarm)});
    break;
  }
  if (verdict.worst) {
    const Complex z = verdict.worst->h * verdict.worst->lambda;
    const auto ink = verdict.worst->growth > 1 + growth_margin ? std::optional(alarm) : std::nullopt;
    chart.series.push_back({.kind = SeriesKind::points,
                            .x = {z.real()},
                            .y = {z.imag()},
                            .color = ink,
                            .marker = Marker::diamond,
                            .width = 2.6,
                            .name = "worst hλ so far",
                            .hollow = true});
    // Two notes at one place would be unreadable.
    std::erase_if(chart.notes, [&](const output::Note& note) {
      return std::abs(Complex(note.x, note.y) - z) < 0.1 * (view.y.max - view.y.min);
    });
    chart.notes.push_back({z.real(), z.imag(), "worst so far", ink});
  }
  return chart;
}

output::Chart stability_chart(const scene::Scene& scene, const scene::Lane& lane, double until,
                              std::optional<output::Color> color, const Progress& progress) {
  require_affordable(scene);
  const auto model = elements::make_model(scene);
  step::Lane run(model, lane);
  step::Lane scout(model, lane);
  StabilityWatch watch;
  // Looked in on now and then, as the window does.
  const int looks = until > scene.start && model->start().size() <= 600 ? 20 : 1;
  for (int look = 1; look <= looks; ++look) {
    while (run.step(until) && run.state().t < scene.start + (until - scene.start) * look / looks)
      progress.part(0, 0.5).report(run.state().t, scene.start, until);
    watch.follow(scout, run.state(), true);
  }
  return stability_chart(stability_region(run.method(), lane.corrections, progress.nth(3, 4)),
                         verdict_of(run.method(), lane, watch, progress.part(1, 1)), color);
}

output::Chart convergence_chart(const Convergence& study, ErrorPlot plot, std::span<const Series> looks) {
  const bool cost = plot == ErrorPlot::cost;
  const std::string error =
      plot == ErrorPlot::one_step ? "error of one step" : "error at t = " + format_digits(study.until, 4);
  output::Chart chart{.title = cost ? "Error against cost" : "Convergence",
                      .caption = plot == ErrorPlot::one_step ? "" : study.warning,
                      .x = {cost ? "force evaluations" : "dt", true},
                      .y = {error, true}};
  double largest_sane = 0;
  for (std::size_t i = 0; i < study.lanes.size() && i < looks.size(); ++i) {
    const ErrorCurve& curve = plot == ErrorPlot::one_step ? study.lanes[i].one_step : study.lanes[i].at_end;
    if (curve.points.empty()) continue;  // A table's.
    add_errors(chart, curve, looks[i], cost);
    for (const ErrorPoint& point : curve.points) {
      if (point.use != Use::too_large) largest_sane = std::max(largest_sane, point.error.value_or(0));
    }
  }
  keep_blow_ups_at_edge(chart, largest_sane);
  return chart;
}

}  // namespace phasebox::analysis
