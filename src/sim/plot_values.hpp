#pragma once

// Works out the expressions of a scene's cautions and [[plot]]s for a lane's trace.

#include <optional>
#include <string>
#include <vector>

#include "physics/scope.hpp"
#include "sim/trace.hpp"
#include "step/lane.hpp"

namespace phasebox::sim {

/// Where Trace::values keeps a plot of curves: after the cautions, and the plots before it.
struct PlotColumns {
  std::optional<std::size_t> x;  ///< None if it is the time.
  std::size_t first_curve = 0;
};

/// The first few stepped variables, as a plot. It is recorded after the scene's own, and has the next index.
scene::Plot variables_plot(const scene::Scene& scene);

/// A variable's place among that plot's curves, which gives it a colour. None unless there are several.
std::optional<int> curve_of_variable(const scene::Scene& scene, std::string_view name);

PlotColumns plot_columns(const scene::Scene& scene, std::size_t plot);

/// The expression of each column.
std::vector<std::string> column_expressions(const scene::Scene& scene);

class PlotValues {
 public:
  /// The lane must outlive it.
  explicit PlotValues(step::Lane& lane);
  PlotValues(const PlotValues&) = delete;
  PlotValues& operator=(const PlotValues&) = delete;

  /// Adds the lane's present values to a trace whose last sample is the present one, and a point to each
  /// section whose caution is among `events`.
  void record(Trace& trace, const std::vector<step::Event>& events, std::uint64_t serial);

  /// The columns alone, at a point inside a step. The energies are not known there.
  void record_between(Trace& way, const step::Moment& moment);

  /// The present value of each curve of a plot that has `over`.
  std::vector<double> swept_values(std::size_t plot);

  /// Each moving particle's present value, for every histogram.
  std::vector<Distribution> distributions(const Sample& now);

 private:
  /// One curve of a section, a histogram or a sweep.
  struct Formula {
    std::uint32_t plot;
    std::uint32_t curve;
    expr::Expression x;
    expr::Expression y;
  };

  expr::Expression compile(std::string_view text);
  void load(const Sample& now);

  step::Lane& lane_;
  physics::Scope scope_;
  step::Energy energy_;
  std::vector<expr::Expression> columns_;
  std::vector<Formula> sections_;
  std::vector<Formula> histograms_;
  std::vector<Formula> swept_;
};

}  // namespace phasebox::sim
