#pragma once

// Newton's method for the equations of an implicit step, to a relative accuracy of 1e-12.
//
// A nonlinear equation can have several roots. The one that belongs to the method is the one that moves
// away from u continuously as h grows from 0. newton.cpp says how it is told from the others.

#include <optional>

#include "ode/integrator.hpp"
#include "ode/newton_matrix.hpp"

namespace phasebox::ode {

class Newton {
 public:
  /// What to do when plain Newton iteration does not go straight to a root.
  enum class Effort {
    persist,  ///< For a fixed step, which has no other way forward.
    give_up   ///< For an adaptive method, which had better try a shorter step.
  };

  explicit Newton(Effort effort = Effort::persist) : effort_(effort) {}

  /// Solves y = known + gamma f(y, t), in a step that starts from u.
  template <Operand Known>
  Outcome solve(Equation& f, const Vector& u, const Known& known, double gamma, double t, Vector& y) {
    known_ = as_sum(known);
    gamma_.assign(1, gamma);
    times_.assign(1, t);
    return find_root(f, u, std::span(&y, 1));
  }

  /// Solves Uᵢ = u + h Σⱼ aᵢⱼ f(Uⱼ, t + cⱼ h) for all stages U at once. `a` is given row by row, and c is its
  /// row sums.
  Outcome solve_stages(Equation& f, const Vector& u, double t, double h, ConstSpan a,
                       std::span<Vector> stages);

 private:
  struct Problem {
    Equation& f;
    const Vector& u;
    std::span<Vector> y;
    Layout layout;
  };

  enum class Root { none, doubtful, trusted };

  /// With none, an iteration stops once it makes little headway where the matrix is unstable.
  enum class Patience { none, full };

  // Near a root the correct digits double with each iteration, so five are usually enough. From afar an
  // iteration may only halve the distance.
  static constexpr int iterations_before_giving_up = 10;
  static constexpr int iterations_near_root = 12;
  static constexpr int iterations_from_afar = 30;

  /// A correction that is over this share of the one before has stopped shrinking.
  static constexpr double stagnant = 0.9;

  Outcome find_root(Equation& f, const Vector& u, std::span<Vector> y);
  bool find_costly_root(const Problem& problem);
  Root iterate(const Problem& problem, double fraction, int most_iterations,
               Patience patience = Patience::full);
  Root judge(const Problem& problem, double fraction);
  std::optional<int> converge(const Problem& problem, double fraction, int most_iterations,
                              Patience patience = Patience::full);
  void retreat(const Problem& problem, int tries);
  void stay_in_domain(const Problem& problem);

  double follow_branch(const Problem& problem);
  bool round_folds(const Problem& problem, double fraction);
  bool find_correction_and_drift(const Problem& problem, double fraction);
  bool descend(const Problem& problem);
  bool find_way_down(const Problem& problem, double& shift);
  double slope_along_correction(const Problem& problem) const;

  void find_residual(const Problem& problem, double fraction);
  void linearize(const Problem& problem, bool after_previous = false);
  bool factor(double fraction, double shift = 0);
  bool find_correction();
  double length(const Problem& problem, std::span<const Vector> change) const;
  double dot(const Problem& problem, std::span<const Vector> a, std::span<const Vector> b) const;
  bool negligible(const Problem& problem) const;
  bool lost_in_rounding(const Problem& problem) const;
  bool nearly_negligible(const Problem& problem) const;
  static double size_of_state(const Problem& problem);
  static Axes moved_axes(const Vector& change, const Layout& layout);

  Effort effort_;
  Vector known_;
  std::vector<double> gamma_, times_, scaled_gamma_;
  std::vector<Vector> slopes_, residual_, correction_;
  std::vector<Vector> first_guess_, first_residual_, first_correction_, travel_;
  std::vector<Vector> previous_, on_branch_, candidate_, tangent_, drift_;
  NewtonMatrix matrix_, one_stage_;
};

}  // namespace phasebox::ode
