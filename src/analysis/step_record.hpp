#pragma once

// One step of a real integrator, as one particle saw it. The method is not asked what it does: the System
// that it is handed writes down every question.

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/progress.hpp"
#include "base/vec3.hpp"
#include "integrators/method.hpp"

namespace phasebox::analysis {

/// The particle at one point of a step. In a flow, `v` is the field's value there and `a` is unused.
struct StepPoint {
  double t = 0;
  Vec3 x{0};
  Vec3 v{0};
  Vec3 a{0};
};

struct Evaluation {
  StepPoint at;
  bool of_start = false;  ///< The method passed the starting state itself.
};

struct StepRecord {
  bool second_order = true;
  bool autonomous = false;  ///< The slope at the start would be the same at other times in the step.
  double h = 0;
  StepPoint start;
  std::vector<Evaluation> evaluations;
  std::optional<StepPoint> end;
  Vec3 push{0};                         ///< What a method that keeps constraints added to x for them,
  Vec3 kick{0};                         ///< and then to v.
  std::optional<StepPoint> projected;   ///< Where the lane then puts the end, to be on its rods and wires.
  std::string failure;                  ///< Why there is no end.
  std::optional<double> error;          ///< An adaptive method's estimate, in units of the tolerance.
  std::optional<StepPoint> remembered;  ///< A two-step method's memory, read as a state.
  bool starts_afresh = true;            ///< The method had nothing to remember.

  /// What a typed or a multistep method has kept from before, by its own names.
  std::map<std::string, double> kept_numbers;
  std::map<std::string, StepPoint> kept_vectors;

  /// The particle's own block of the first Jacobian that the method asked for.
  std::optional<ode::Jacobian::Entry> jacobian;

  /// The equation's own solution from the start, at even times across the step; empty if it cannot be
  /// followed.
  std::vector<StepPoint> truth;

  /// Its derivatives at the start: x, x', x'', ...; only the first two or three if it cannot be followed.
  std::vector<Vec3> derivatives;
};

struct StepRequest {
  const integrators::Method& method;
  ode::Options options;
  const ode::Vector& u;
  double t;
  double h;
  ode::Memory memory;
  std::size_t
      particle;  ///< A node of the layout. A scalar is seen with the next two of its block, as y and z.
};

StepRecord record_step(ode::System& system, StepRequest request, const Progress& progress = {});

}  // namespace phasebox::analysis
