#include "sim/plot_values.hpp"

#include <algorithm>

#include "step/lane.hpp"

namespace phasebox::sim {
namespace {

/// Enough to fill a Poincaré section, and few enough to copy into every frame.
constexpr std::size_t most_section_points = 20'000;

bool has_columns(const scene::Plot& plot) { return plot.at.empty() && !plot.histogram && !plot.over; }

}  // namespace

scene::Plot variables_plot(const scene::Scene& scene) {
  constexpr std::size_t most = 8;  // More curves cannot be told apart.
  scene::Plot plot{.name = "Variables"};
  for (const scene::Variable& variable : scene.variables) {
    if (variable.stepped() && variable.curve == 0 && plot.expressions.size() < most)
      plot.expressions.push_back(variable.shown_name());
  }
  return plot;
}

std::optional<int> curve_of_variable(const scene::Scene& scene, std::string_view name) {
  const std::vector<std::string> curves = variables_plot(scene).expressions;
  const auto is_its = [&](const std::string& curve) { return curve.substr(0, curve.find('[')) == name; };
  const auto found = std::ranges::find_if(curves, is_its);
  if (curves.size() < 2 || found == curves.end()) return std::nullopt;
  return static_cast<int>(found - curves.begin());
}

PlotColumns plot_columns(const scene::Scene& scene, std::size_t plot) {
  std::size_t column = scene.cautions.size();
  for (const scene::Plot& earlier : std::span(scene.plots).first(plot)) {
    if (has_columns(earlier)) column += earlier.expressions.size() + (earlier.x == "t" ? 0 : 1);
  }
  const bool against_time = plot == scene.plots.size() || scene.plots[plot].x == "t";
  return against_time ? PlotColumns{std::nullopt, column} : PlotColumns{column, column + 1};
}

std::vector<std::string> column_expressions(const scene::Scene& scene) {
  std::vector<std::string> texts;
  texts.reserve(scene.cautions.size() + scene.plots.size());
  for (const scene::Caution& caution : scene.cautions) texts.push_back(caution.expression);
  for (const scene::Plot& plot : scene.plots) {
    if (!has_columns(plot)) continue;
    if (plot.x != "t") texts.push_back(plot.x);
    texts.insert(texts.end(), plot.expressions.begin(), plot.expressions.end());
  }
  const scene::Plot variables = variables_plot(scene);
  texts.insert(texts.end(), variables.expressions.begin(), variables.expressions.end());
  return texts;
}

PlotValues::PlotValues(step::Lane& lane) : lane_(lane), scope_(lane.model().scene()) {
  const scene::Scene& scene = lane.model().scene();
  for (const std::string& text : column_expressions(scene)) {
    const bool is_caution = columns_.size() < scene.cautions.size();
    columns_.push_back(
        is_caution ? scope_.compile(step::event_of(scope_, scene, scene.cautions[columns_.size()]).value)
                   : compile(text));
  }
  for (std::uint32_t index = 0; index < scene.plots.size(); ++index) {
    const scene::Plot& plot = scene.plots[index];
    for (std::uint32_t curve = 0; !has_columns(plot) && curve < plot.expressions.size(); ++curve) {
      (plot.histogram ? histograms_
       : plot.over    ? swept_
                      : sections_)
          .push_back({index, curve, compile(plot.x), compile(plot.expressions[curve])});
    }
  }
}

expr::Expression PlotValues::compile(std::string_view text) {
  return {scope_.parse(text), [this](std::string_view name) -> const double* {
            // An author's own `energy` comes first.
            if (const double* own = scope_.resolve(name)) return own;
            if (name == "energy") return &energy_.total;
            if (name == "kinetic") return &energy_.kinetic;
            return name == "potential" ? &energy_.potential : nullptr;
          }};
}

void PlotValues::load(const Sample& now) {
  energy_ = now.energy;
  scope_.dt = now.h > 0 ? now.h : lane_.next_h();
  lane_.show(scope_);
}

void PlotValues::record(Trace& trace, const std::vector<step::Event>& events, std::uint64_t serial) {
  // A section's caution has a column.
  if (columns_.empty()) return;
  const Sample& now = trace.samples.back();
  load(now);
  for (const expr::Expression& column : columns_) trace.values.push_back(column());

  std::vector<SectionPoint>& points = trace.section_points;
  for (const Formula& section : sections_) {
    const auto is_its_crossing = [&](const step::Event& event) {
      return event.kind == step::EventKind::caution &&
             event.name == lane_.model().scene().plots[section.plot].at;
    };
    if (std::ranges::any_of(events, is_its_crossing))
      points.push_back({serial, section.plot, section.curve, now.t, section.x(), section.y()});
  }
  if (points.size() > most_section_points)
    points.erase(points.begin(), points.begin() + most_section_points / 10);
}

void PlotValues::record_between(Trace& way, const step::Moment& moment) {
  energy_.total = energy_.kinetic = energy_.potential = std::numeric_limits<double>::quiet_NaN();
  lane_.show(scope_, moment);
  for (const expr::Expression& column : columns_) way.values.push_back(column());
}

std::vector<double> PlotValues::swept_values(std::size_t plot) {
  load({.h = lane_.state().last_h, .energy = lane_.energy()});
  std::vector<double> values;
  for (const Formula& curve : swept_) {
    if (curve.plot == plot) values.push_back(curve.y());
  }
  return values;
}

std::vector<Distribution> PlotValues::distributions(const Sample& now) {
  std::vector<Distribution> all;
  if (histograms_.empty()) return all;
  load(now);
  all.reserve(histograms_.size());
  for (const Formula& histogram : histograms_) all.push_back({histogram.plot, histogram.curve, {}});
  const physics::Model& model = lane_.model();
  for (std::size_t i = 0; i < model.size(); ++i) {
    if (model.fixed(i) || !lane_.present(i)) continue;
    scope_.load_own(lane_.position(i), lane_.velocity(i), model.mass(i));
    for (std::size_t k = 0; k < all.size(); ++k) all[k].values.push_back(histograms_[k].y());
  }
  return all;
}

}  // namespace phasebox::sim
