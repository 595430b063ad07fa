// Solving with a Jacobian that has products, by Woodbury's identity. With A for I - γJ without them,
//
//     A y - Σ γ effect σ = b,     where each   σ = gradient . y   is how much a sum changes.
//
// So y = A⁻¹b + Σ σ z, with the response z = A⁻¹ γ effect. Putting that into each σ leaves a dense system
// with one unknown for each sum and stage, whose matrix is called the capacitance:
//
//     σ - Σ (gradient . z) σ = gradient . A⁻¹b.

#include <numeric>

#include "ode/newton_matrix.hpp"

namespace phasebox::ode {

double NewtonMatrix::change_of_sum(const Response& response, std::span<const Vector> y) const {
  const Vector& gradient = jacobians_[response.stage].products[response.product].gradient;
  return std::inner_product(gradient.begin(), gradient.end(), y[response.stage].begin(), 0.0);
}

bool NewtonMatrix::factor_products() {
  // The last ones' vectors are used again.
  std::size_t count = 0;
  for (std::size_t j = 0; j < stages_; ++j) {
    for (std::size_t k = 0; k < jacobians_[j].products.size(); ++k, ++count) {
      if (count == responses_.size()) responses_.emplace_back();
      responses_[count].stage = j;
      responses_[count].product = k;
    }
  }
  responses_.resize(count);
  if (responses_.empty()) return true;

  const std::vector<Vector> at_rest(stages_, Vector(jacobians_[0].conditions.empty() ? 0 : layout_.size()));
  for (auto& [j, k, y] : responses_) {
    y.resize(stages_);
    for (std::size_t i = 0; i < stages_; ++i) y[i] = gamma(i, j) * jacobians_[j].products[k].effect;
    if (!solve_sparse(y, at_rest)) return false;
  }
  BlockMatrix matrix{.pattern = pattern_of(1, {}), .width = responses_.size(), .axes = 1};
  for (const Response& row : responses_) {
    for (const Response& column : responses_)
      matrix.values.push_back((&row == &column ? 1 : 0) - change_of_sum(row, column.y));
  }
  capacitance_ = make_dense_lu();
  return capacitance_->factor(matrix);
}

/// Takes A⁻¹b, and leaves y.
void NewtonMatrix::add_responses(std::span<Vector> y) {
  std::vector<double> changes;
  changes.reserve(responses_.size());
  for (const Response& response : responses_) changes.push_back(change_of_sum(response, y));
  capacitance_->solve(changes);
  for (std::size_t k = 0; k < changes.size(); ++k) {
    for (std::size_t i = 0; i < stages_; ++i) y[i] = y[i] + changes[k] * responses_[k].y[i];
  }
}

}  // namespace phasebox::ode
