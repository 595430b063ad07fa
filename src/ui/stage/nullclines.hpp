#pragma once

// What View::nullclines draws: where each unknown's rate is zero, and the equilibria where those curves meet.

#include <memory>
#include <vector>

#include "analysis/equilibria.hpp"
#include "sim/frame.hpp"
#include "ui/canvas.hpp"

namespace phasebox::ui {

/// True if the stage is the plane of two unknowns or of a flow, or shows a lone unknown against time.
bool has_nullclines(const scene::Scene& scene);

class Nullclines {
 public:
  /// The scene must outlive it.
  explicit Nullclines(const scene::Scene& scene);

  void paint(Canvas& canvas, const sim::LaneFrame& lane, double clock);

 private:
  void paint_nullcline(Canvas& canvas, int axis, const std::function<double(const Vec3&)>& rate) const;
  void paint_equilibria(Canvas& canvas, const sim::LaneFrame& lane);

  const scene::Scene& scene_;
  analysis::PhaseField field_;

  // The equilibria, and what they were found for.
  std::vector<analysis::Equilibrium> equilibria_;
  analysis::PhaseBox box_;
  std::optional<std::vector<double>> constants_;
};

}  // namespace phasebox::ui
