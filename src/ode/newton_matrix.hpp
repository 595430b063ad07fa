#pragma once

// The linear algebra of implicit methods: solving (I - γJ) y = b.
//
// With s coupled stages γ is an s × s matrix and each stage has its own J:  yᵢ - Σⱼ γᵢⱼ Jⱼ yⱼ = bᵢ.

#include <memory>

#include "ode/linear/block_matrix.hpp"
#include "ode/system.hpp"

namespace phasebox::ode {

class NewtonMatrix {
 public:
  /// Takes J = df/du at (u, t).
  void linearize(System& system, ConstSpan u, double t, Purpose purpose = Purpose::exact);

  /// The same for one stage of Newton's iteration, which a large system may speed with Purpose::iteration.
  void linearize_stage(System& system, ConstSpan u, double t, std::size_t stage,
                       ConstSpan previous_iterate = {});

  /// Factors I - γJ. False if it is singular.
  bool factor(double gamma) { return factor(ConstSpan(&gamma, 1), 1); }

  /// The same for coupled stages, with γ row by row. `shift` is added to the diagonal, except in the rows
  /// x' = v.
  bool factor(ConstSpan gamma, std::size_t stages, double shift = 0);

  /// Replaces b by y. False if the matrix turns out to be singular.
  bool solve(Vector& b) { return solve(std::span(&b, 1)); }
  bool solve(std::span<Vector> b);

  /// With one stage, roughly the axes along which some mode grows faster than 1/γ. See Factorization.
  Axes unstable_axes();

  /// True if factoring costs far more than solving.
  static bool large(const Layout& layout, std::size_t stages);
  bool large() const { return large(layout_, stages_); }

  /// Jacobian::weights.
  ConstSpan weights() const { return jacobians_[0].weights; }

 private:
  /// A product of one stage's Jacobian, and the solution with γ times its effect for a right side.
  struct Response {
    std::size_t stage;
    std::size_t product;
    std::vector<Vector> y;
  };

  void take_jacobian(System& system, Purpose purpose, ConstSpan u, double t, std::size_t stage);
  bool has_same_places();
  void find_slots();
  void add_stage(std::size_t j, const std::uint32_t* slots);
  void add_lone_stage(const std::uint32_t* slots);
  void set_rows(std::size_t begin, std::size_t end, double shift);
  void add_diagonal(std::size_t j, const Jacobian::Diagonal& diagonal, const std::uint32_t* slots,
                    std::size_t begin, std::size_t end);
  void add_stiffness_terms(std::size_t j, const Vector& b);
  bool solve_sparse(std::span<Vector> b, std::span<const Vector> unconstrained);
  bool factor_products();
  void add_responses(std::span<Vector> y);
  double change_of_sum(const Response& response, std::span<const Vector> y) const;
  void invert_gamma();
  Vec3 condition_row(const Jacobian::Condition& condition, std::size_t j, std::size_t k) const;
  void add_conditions();
  double left_over(const Jacobian::Condition& condition, std::size_t j, std::span<const Vector> b) const;
  bool solve_with_conditions(std::span<const Vector> b);
  double gamma(std::size_t i, std::size_t j) const { return gamma_[i * stages_ + j]; }

  Layout layout_;
  std::size_t stages_ = 1;
  std::vector<double> gamma_, inverse_gamma_;
  double spring_ = 0;  ///< That stands for each condition.
  std::vector<Jacobian> jacobians_;
  std::vector<Place> places_;                  ///< Of every stage's entries, in turn.
  std::vector<Jacobian::Diagonal> diagonals_;  ///< Likewise.
  std::vector<std::uint32_t>
      slots_;  ///< Where those go in the matrix: the entries, the diagonals, and then I.
  BlockMatrix matrix_;
  std::unique_ptr<Factorization> factorization_;
  std::vector<double> unknowns_;
  std::vector<Vec3> bx_, k_bx_;
  std::vector<Response> responses_;
  std::unique_ptr<Factorization> capacitance_;  ///< See newton_products.cpp.
};

}  // namespace phasebox::ode
