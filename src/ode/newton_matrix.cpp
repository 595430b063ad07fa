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
// Every node has three rows, and a scalar's last two are those of the identity; unless all nodes are scalars
// and the matrix is small or nearly a band, when each has one.

#include "ode/newton_matrix.hpp"

#include <algorithm>
#include <cstring>

#include "ode/linear/envelope.hpp"

namespace phasebox::ode {
namespace {

constexpr std::size_t largest_dense = 36;

double row_scale(double weight) { return weight > 0 ? weight : 1; }

/// Adds factor * block to the corner of `axes` rows and columns that starts at `to`.
void add_block(double* to, const BlockMatrix& matrix, double factor, const Block& block) {
  if (matrix.axes == 1) {
    *to += factor * block[0];
    return;
  }
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c) to[r * matrix.width + c] += factor * block[3 * r + c];
  }
}

/// Calls visit(number, node, count) for each stretch of nodes of one kind, with the first of them. Each next
/// one is one further on in u.
template <class Visit>
void for_each_stretch(const Layout& layout, const Visit& visit) {
  std::size_t number = 0;
  for (const std::size_t count : {layout.second_order.points, layout.first_order.points,
                                  layout.second_order.scalars, layout.first_order.scalars}) {
    if (count > 0) visit(number, layout.node(number), count);
    number += count;
  }
}

}  // namespace

void NewtonMatrix::linearize(System& system, ConstSpan u, double t, Purpose purpose) {
  jacobians_.resize(1);
  take_jacobian(system, purpose, u, t, 0);
}

void NewtonMatrix::linearize_stage(System& system, ConstSpan u, double t, std::size_t stage,
                                   ConstSpan previous_iterate) {
  if (jacobians_.size() <= stage) jacobians_.resize(stage + 1);
  jacobians_[stage].previous_iterate = previous_iterate;
  take_jacobian(system, large(system.layout(), 1) ? Purpose::iteration : Purpose::exact, u, t, stage);
}

void NewtonMatrix::take_jacobian(System& system, Purpose purpose, ConstSpan u, double t, std::size_t stage) {
  if (layout_ != system.layout()) factorization_.reset();
  layout_ = system.layout();
  system.jacobian_for(purpose, u, t, jacobians_[stage]);
  if (!large(layout_, 1)) jacobians_[stage].write_out(layout_);
}

bool NewtonMatrix::large(const Layout& layout, std::size_t stages) {
  return stages * (layout.second_order.size() + layout.first_order.size()) > largest_dense;
}

/// Whether the Jacobians' entries and diagonals are where they were last time. Notes where they are.
bool NewtonMatrix::has_same_places() {
  bool same = true;
  const auto note = [&same](auto& list, std::size_t& count, const auto& item) {
    if (count == list.size() || list[count] != item) {
      same = false;
      list.resize(count);
      list.push_back(item);
    }
    ++count;
  };
  std::size_t entries = 0;
  std::size_t diagonals = 0;
  for (const Jacobian& jacobian : std::span(jacobians_).first(stages_)) {
    for (const Jacobian::Entry& entry : jacobian.entries)
      note(places_, entries, Place{entry.row, entry.column});
    for (const Jacobian::Diagonal& diagonal : jacobian.diagonals) note(diagonals_, diagonals, diagonal);
  }
  same = same && entries == places_.size() && diagonals == diagonals_.size();
  places_.resize(entries);
  diagonals_.resize(diagonals);
  return same;
}

void NewtonMatrix::find_slots() {
  const auto nodes = static_cast<std::uint32_t>(weights().size());
  const bool same_size = factorization_ && matrix_.width == matrix_.axes * stages_;
  if (has_same_places() && same_size) return;

  std::vector<Place> places = places_;
  for (const Jacobian::Diagonal& diagonal : diagonals_) {
    for (std::uint32_t k = 0; k < diagonal.count; ++k)
      places.push_back({diagonal.row + k, diagonal.column_of(k)});
  }
  Pattern pattern = pattern_of(nodes, places);
  if (!same_size || pattern != matrix_.pattern) {
    matrix_.axes = layout_.points() == 0 && (!large() || Envelope::is_narrow(pattern, stages_)) ? 1 : 3;
    matrix_.width = matrix_.axes * stages_;
    matrix_.pattern = std::move(pattern);
    factorization_ = matrix_.size() > largest_dense ? make_checked_lu(matrix_) : make_dense_lu();
  }
  slots_.clear();
  slots_.reserve(places.size() + nodes);
  for (const Place& place : places) slots_.push_back(matrix_.pattern.slot(place.row, place.column));
  for (std::uint32_t node = 0; node < nodes; ++node) slots_.push_back(matrix_.pattern.slot(node, node));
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
  const std::size_t axes = matrix_.axes;
  if (stages_ == 1 && axes == 3 && layout_.first_order.empty()) return add_lone_stage(slots);
  for (const Jacobian::Entry& entry : jacobians_[j].entries) {
    double* const block = matrix_.block(*slots++);
    const bool second_order = layout_.node(entry.column).second_order();
    for (std::size_t i = 0; i < stages_; ++i) {
      const double factor = -weights()[entry.row] * gamma(i, j);
      double* const row = block + axes * i * matrix_.width;
      add_block(row + axes * j, matrix_, factor, second_order ? entry.by_v : entry.by_x);
      if (!second_order) continue;
      for (std::size_t k = 0; k < stages_; ++k)
        add_block(row + axes * k, matrix_, factor * gamma(j, k), entry.by_x);
    }
  }
}

/// As far as it is in the rows from `begin` up to `end`.
void NewtonMatrix::add_diagonal(std::size_t j, const Jacobian::Diagonal& diagonal, const std::uint32_t* slots,
                                std::size_t begin, std::size_t end) {
  begin = std::max<std::size_t>(begin, diagonal.row);
  end = std::min<std::size_t>(end, diagonal.row + diagonal.count);
  if (begin >= end) return;
  const ConstSpan slopes = jacobians_[j].slopes_of(diagonal);
  const double* const weight = &weights()[diagonal.row];
  const bool is_stiffness = layout_.node(diagonal.column).second_order() && !diagonal.by_velocity;
  std::vector<std::pair<std::size_t, double>> cells;  // Of a block, each with its factor.
  for (std::size_t i = 0; i < stages_; ++i) {
    for (std::size_t k = 0; k < stages_; ++k) {
      if (!is_stiffness && k != j) continue;
      cells.emplace_back(matrix_.axes * (i * matrix_.width + k),
                         gamma(i, j) * (is_stiffness ? gamma(j, k) : 1));
    }
  }
  for (std::size_t n = begin - diagonal.row; n < end - diagonal.row; ++n) {
    double* const block = matrix_.block(slots[n]);
    const double slope = weight[n] * slopes[n];
    for (const auto& [cell, factor] : cells) block[cell] -= factor * slope;
  }
}

/// Gives some nodes' rows their share of the identity and of the diagonals.
void NewtonMatrix::set_rows(std::size_t begin, std::size_t end, double shift) {
  const std::size_t width = matrix_.width;
  const ConstSpan weight = weights();
  const auto start_of = [&](std::size_t node) {
    return matrix_.values.data() + matrix_.pattern.starts[node] * width * width;
  };
  std::fill(start_of(begin), start_of(end), 0.0);
  const auto own_slots = std::span(slots_).last(weight.size());
  for (std::size_t node = begin; node < end; ++node) {
    double* const block = matrix_.block(own_slots[node]);
    for (std::size_t k = 0; k < width; ++k) block[k * width + k] = row_scale(weight[node]) * (1 + shift);
  }
  const std::uint32_t* slots = slots_.data() + places_.size();
  for (std::size_t j = 0; j < stages_; ++j) {
    for (const Jacobian::Diagonal& diagonal : jacobians_[j].diagonals) {
      add_diagonal(j, diagonal, slots, begin, end);
      slots += diagonal.count;
    }
  }
}

bool NewtonMatrix::factor(ConstSpan gamma, std::size_t stages, double shift) {
  stages_ = stages;
  gamma_.assign(gamma.begin(), gamma.end());
  find_slots();

  matrix_.values.resize(matrix_.pattern.columns.size() * matrix_.width * matrix_.width);
  // So many rows stay in the cache while one diagonal after another passes over them.
  constexpr std::size_t rows_at_a_time = 512;
  const std::size_t nodes = weights().size();
  for (std::size_t begin = 0; begin < nodes; begin += rows_at_a_time)
    set_rows(begin, std::min(begin + rows_at_a_time, nodes), shift);
  const std::uint32_t* slots = slots_.data();
  for (std::size_t j = 0; j < stages_; ++j) {
    add_stage(j, slots);
    slots += jacobians_[j].entries.size();
  }
  if (!jacobians_[0].conditions.empty()) add_conditions();
  matrix_.symmetric = stages_ == 1 && jacobians_[0].symmetric;
  return factorization_->factor(matrix_) && factor_products();
}

/// The pivots' signs lose their meaning by the stiff, unsymmetric springs that stand for conditions, and by a
/// sum that turns the determinant's sign.
Axes NewtonMatrix::unstable_axes() {
  const bool turned = !responses_.empty() && capacitance_->unstable_axes().any();
  return jacobians_[0].conditions.empty() && !turned ? factorization_->unstable_axes() : Axes();
}

/// Adds stage j's share of γK bx to the right side.
void NewtonMatrix::add_stiffness_terms(std::size_t j, const Vector& b) {
  const ConstSpan weight = weights();
  bx_.assign(weight.size(), Vec3(0));
  for_each_stretch(layout_, [&](std::size_t first, const Node& node, std::size_t count) {
    for (std::size_t axis = 0; node.second_order() && axis < node.width; ++axis) {
      for (std::size_t n = 0; n < count; ++n)
        bx_[first + n][static_cast<int>(axis)] = b[node.index(axis) + n];
    }
  });
  k_bx_.assign(weight.size(), Vec3(0));
  for (const Jacobian::Entry& entry : jacobians_[j].entries) {
    const Block& k = entry.by_x;
    const Vec3 x = bx_[entry.column];
    k_bx_[entry.row] += Vec3(k[0] * x.x + k[1] * x.y + k[2] * x.z, k[3] * x.x + k[4] * x.y + k[5] * x.z,
                             k[6] * x.x + k[7] * x.y + k[8] * x.z);
  }
  for (const Jacobian::Diagonal& diagonal : jacobians_[j].diagonals) {
    const ConstSpan slopes = jacobians_[j].slopes_of(diagonal);
    for (std::uint32_t n = 0; !diagonal.by_velocity && n < diagonal.count; ++n)
      k_bx_[diagonal.row + n].x += slopes[n] * bx_[diagonal.column_of(n)].x;
  }
  for (std::size_t i = 0; i < stages_; ++i) {
    for (std::size_t axis = 0; axis < matrix_.axes; ++axis) {
      double* const to = &unknowns_[matrix_.axes * i + axis];
      const double factor = gamma(i, j);
      for (std::size_t node = 0; node < weight.size(); ++node)
        to[node * matrix_.width] += weight[node] * factor * k_bx_[node][static_cast<int>(axis)];
    }
  }
}

bool NewtonMatrix::solve(std::span<Vector> b) {
  if (!solve_sparse(b, b)) return false;
  if (!responses_.empty()) add_responses(b);
  return true;
}

/// Solves with all of J but its products. The conditions hold for how the solution differs from
/// `unconstrained`.
bool NewtonMatrix::solve_sparse(std::span<Vector> b, std::span<const Vector> unconstrained) {
  const ConstSpan weight = weights();
  const auto for_each_unknown = [&](const auto& visit) {
    for_each_stretch(layout_, [&](std::size_t first, const Node& node, std::size_t count) {
      for (std::size_t stage = 0; stage < stages_; ++stage) {
        for (std::size_t axis = 0; axis < node.width; ++axis) {
          double* const unknown = &unknowns_[first * matrix_.width + matrix_.axes * stage + axis];
          for (std::size_t n = 0; n < count; ++n)
            visit(unknown[n * matrix_.width], weight[first + n], stage, node.index(axis) + n, node.to_v);
        }
      }
    });
  };

  unknowns_.resize(matrix_.size());
  const bool has_spare_rows = matrix_.axes == 3 && layout_.points() < layout_.nodes();
  if (has_spare_rows) std::ranges::fill(unknowns_, 0.0);
  for_each_unknown([&](double& unknown, double mass, std::size_t stage, std::size_t x, std::size_t to_v) {
    unknown = row_scale(mass) * b[stage][x + to_v];
  });
  for (std::size_t j = 0; j < stages_ && !layout_.second_order.empty(); ++j) add_stiffness_terms(j, b[j]);

  const bool free = jacobians_[0].conditions.empty();
  if (!(free ? factorization_->solve(unknowns_) : solve_with_conditions(unconstrained))) return false;

  for_each_unknown([&](double unknown, double mass, std::size_t stage, std::size_t x, std::size_t to_v) {
    b[stage][x + to_v] = unknown;
    if (to_v == 0 || mass == 0) return;
    for (std::size_t i = 0; i < stages_; ++i) b[i][x] += gamma(i, stage) * unknown;
  });
  return true;
}

}  // namespace phasebox::ode
