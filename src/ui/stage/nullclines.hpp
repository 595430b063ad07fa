#pragma once

// What View::nullclines draws: where each unknown's rate is zero, and the equilibria where those curves meet.

#include <array>
#include <vector>

#include "analysis/equilibria.hpp"
#include "sim/frame.hpp"
#include "ui/canvas.hpp"
#include "ui/stage/zeros.hpp"

namespace phasebox::ui {

/// True if the stage is the plane of two unknowns or of a flow, or shows a lone unknown against time.
bool has_nullclines(const scene::Scene& scene);

class Nullclines {
 public:
  /// The scene must outlive it.
  explicit Nullclines(const scene::Scene& scene);

  void paint(Canvas& canvas, const sim::LaneFrame& lane, double clock);

 private:
  /// All that decides the picture.
  struct Question {
    analysis::PhaseBox seen;
    glm::vec2 size{0};
    std::vector<double> constants;
    double t = 0;

    bool operator==(const Question&) const = default;
  };

  void find(const Camera& camera);
  Vec3 place_of(const analysis::Equilibrium& equilibrium) const;
  void paint_nullcline(Canvas& canvas, int axis) const;

  const scene::Scene& scene_;
  analysis::PhaseField field_;
  Question asked_;
  std::array<std::vector<Line>, 2> curves_;  ///< Where nothing moves across, and where nothing moves up.
  std::vector<analysis::Equilibrium> equilibria_;
};

}  // namespace phasebox::ui
