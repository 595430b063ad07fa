// In a second-order system J = [0 I; K D], with K = da/dx and D = da/dv. The upper half of (I - γJ) y = b
// says
//
//     yx = bx + γ yv,
//
// and putting that into the lower half leaves a system of half the size:
//
//     (I - γD - γ²K) yv = bv + γK bx.
//
// A first-order unknown has nothing to eliminate: it stands beside the velocities, and its column of J is
// treated as theirs are.
//
// Each row is multiplied by its node's mass, which makes the matrix symmetric where forces have a potential.
// Every node has three rows; a scalar's last two are those of the identity.

#include "ode/newton_matrix.hpp"

#include <cstring>

namespace phasebox::ode {
namespace {

constexpr std::size_t largest_dense = 36;

double row_scale(double weight) { return weight > 0 ? weight : 1; }

/// Adds factor * block to the 3 × 3 corner that starts at `to`.
void add_block(double* to, std::size_t width, double factor, const Block& block) {
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c) to[r * width + c] += factor * block[3 * r + c];
  }
}

}  // namespace

void NewtonMatrix::linearize(System& system, ConstSpan u, double t, Purpose purpose) {
  jacobians_.resize(1);
  layout_ = system.layout();
  system.jacobian_for(purpose, u, t, jacobians_[0]);
}

void NewtonMatrix::linearize_stage(System& system, ConstSpan u, double t, std::size_t stage,
                                   ConstSpan previous_iterate) {
  if (jacobians_.size() <= stage) jacobians_.resize(stage + 1);
  layout_ = system.layout();
  jacobians_[stage].previous_iterate = previous_iterate;
  system.jacobian_for(large(layout_, 1) ? Purpose::iteration : Purpose::exact, u, t, jacobians_[stage]);
}

bool NewtonMatrix::large(const Layout& layout, std::size_t stages) {
  return stages * (layout.second_order.size() + layout.first_order.size()) > largest_dense;
}

void NewtonMatrix::find_slots() {
  const auto nodes = static_cast<std::uint32_t>(weights().size());
  bool same = factorization_ && nodes == matrix_.pattern.nodes() && matrix_.width == 3 * stages_;
  const bool same_size = same;
  std::size_t count = 0;
  for (std::size_t j = 0; j < stages_; ++j) {
    for (const Jacobian::Entry& entry : jacobians_[j].entries) {
      const Place place{entry.row, entry.column};
      if (count == places_.size() || places_[count] != place) {
        same = false;
        places_.resize(count);
        places_.push_back(place);
      }
      ++count;
    }
  }
  if (same && count == places_.size()) return;

  places_.resize(count);
  Pattern pattern = pattern_of(nodes, places_);
  if (!same_size || pattern != matrix_.pattern) {
    matrix_.pattern = std::move(pattern);
    matrix_.width = 3 * stages_;
    factorization_ =
        matrix_.size() > largest_dense ? make_checked_lu(matrix_.pattern, matrix_.width) : make_dense_lu();
  }
  slots_.clear();
  for (const Place& place : places_) slots_.push_back(matrix_.pattern.slot(place.row, place.column));
}

/// The usual case of add_stage, which a cloth spends much of its step on.
void NewtonMatrix::add_lone_stage(const std::uint32_t* slots) {
  const double h = gamma_[0];
  const ConstSpan weight = weights();
  for (const Jacobian::Entry& entry : jacobians_[0].entries) {
    double* const to = &matrix_.values[std::size_t{9} * *slots++];
    const double factor = weight[entry.row] * h;
    Block sum;
    for (std::size_t k = 0; k < sum.size(); ++k)
      sum[k] = to[k] - factor * entry.by_v[k] - factor * h * entry.by_x[k];
    std::memcpy(to, sum.data(), sizeof sum);
  }
}

void NewtonMatrix::add_stage(std::size_t j, const std::uint32_t* slots) {
  const std::size_t width = matrix_.width;
  if (stages_ == 1 && layout_.first_order.empty()) return add_lone_stage(slots);
  for (const Jacobian::Entry& entry : jacobians_[j].entries) {
    double* const block = matrix_.block(*slots++);
    const bool second_order = layout_.node(entry.column).second_order();
    for (std::size_t i = 0; i < stages_; ++i) {
      const double factor = -weights()[entry.row] * gamma(i, j);
      double* const row = block + 3 * i * width;
      add_block(row + 3 * j, width, factor, second_order ? entry.by_v : entry.by_x);
      if (!second_order) continue;
      for (std::size_t k = 0; k < stages_; ++k)
        add_block(row + 3 * k, width, factor * gamma(j, k), entry.by_x);
    }
  }
}

bool NewtonMatrix::factor(ConstSpan gamma, std::size_t stages, double shift) {
  stages_ = stages;
  gamma_.assign(gamma.begin(), gamma.end());
  find_slots();

  const std::size_t width = matrix_.width;
  matrix_.values.assign(matrix_.pattern.columns.size() * width * width, 0);
  for (std::uint32_t node = 0; node < matrix_.pattern.nodes(); ++node) {
    double* const block = matrix_.block(matrix_.pattern.slot(node, node));
    for (std::size_t k = 0; k < width; ++k) block[k * width + k] = row_scale(weights()[node]) * (1 + shift);
  }
  const std::uint32_t* slots = slots_.data();
  for (std::size_t j = 0; j < stages_; ++j) {
    add_stage(j, slots);
    slots += jacobians_[j].entries.size();
  }
  if (!jacobians_[0].conditions.empty()) add_conditions();
  matrix_.symmetric = stages_ == 1 && jacobians_[0].symmetric;
  return factorization_->factor(matrix_);
}

/// Adds stage j's share of γK bx to the right side.
void NewtonMatrix::add_stiffness_terms(std::size_t j, const Vector& b) {
  const std::size_t nodes = weights().size();
  bx_.assign(nodes, Vec3(0));
  for (std::size_t i = 0; i < nodes; ++i) {
    const Node node = layout_.node(i);
    if (node.second_order()) bx_[i] = {b[node.index(0)], b[node.index(1)], b[node.index(2)]};
  }
  k_bx_.assign(nodes, Vec3(0));
  for (const Jacobian::Entry& entry : jacobians_[j].entries) {
    const Block& k = entry.by_x;
    const Vec3 x = bx_[entry.column];
    k_bx_[entry.row] += Vec3(k[0] * x.x + k[1] * x.y + k[2] * x.z, k[3] * x.x + k[4] * x.y + k[5] * x.z,
                             k[6] * x.x + k[7] * x.y + k[8] * x.z);
  }
  for (std::size_t i = 0; i < stages_; ++i) {
    for (std::size_t node = 0; node < nodes; ++node) {
      const Vec3 term = weights()[node] * gamma(i, j) * k_bx_[node];
      double* const to = &unknowns_[node * matrix_.width + 3 * i];
      to[0] += term.x;
      to[1] += term.y;
      to[2] += term.z;
    }
  }
}

bool NewtonMatrix::solve(std::span<Vector> b) {
  const auto for_each_unknown = [&](const auto& visit) {
    for (std::size_t i = 0; i < weights().size(); ++i) {
      const Node node = layout_.node(i);
      for (std::size_t stage = 0; stage < stages_; ++stage) {
        for (std::size_t axis = 0; axis < node.width; ++axis)
          visit(unknowns_[i * matrix_.width + 3 * stage + axis], node, weights()[i], stage, axis);
      }
    }
  };

  unknowns_.assign(matrix_.size(), 0);
  for_each_unknown([&](double& unknown, const Node& node, double weight, std::size_t stage,
                       std::size_t axis) { unknown = row_scale(weight) * b[stage][node.highest(axis)]; });
  for (std::size_t j = 0; j < stages_; ++j) add_stiffness_terms(j, b[j]);

  if (!(jacobians_[0].conditions.empty() ? factorization_->solve(unknowns_) : solve_with_conditions(b)))
    return false;

  for_each_unknown([&](double unknown, const Node& node, double weight, std::size_t stage, std::size_t axis) {
    b[stage][node.highest(axis)] = unknown;
    if (!node.second_order() || weight == 0) return;
    for (std::size_t i = 0; i < stages_; ++i) b[i][node.index(axis)] += gamma(i, stage) * unknown;
  });
  return true;
}

}  // namespace phasebox::ode
