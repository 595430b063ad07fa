#include "analysis/linearization.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>

#include "analysis/numerical_range.hpp"

namespace phasebox::analysis {
namespace {

using ode::Vector;

constexpr std::size_t stiffness_directions = 64;
constexpr std::size_t damping_directions = 16;

/// A disturbance soon leaves a shorter row of unknowns, and has not grown much by then.
constexpr std::size_t shortest_row = 8;

struct Coupling {
  std::uint32_t row;
  std::uint32_t column;
  double by_x;
  double by_v;
};

/// A matrix of rank 1: the effect, a column, times a row.
struct RankOne {
  Vector effect, by_x, by_v;
};

struct SparsePart {
  std::uint32_t size = 0;
  std::vector<Coupling> couplings;
  std::vector<RankOne> products;
  std::vector<std::uint32_t> accelerated;  ///< The coordinates that are second order.

  bool second_order() const { return !accelerated.empty(); }
};

/// Calls visit for each number of J that is not zero. Coordinate k of node i is 3i + k. After those, each
/// product has a coordinate of its own, which stands for its sum.
template <class Visit>
void for_each_coupling(const ode::Jacobian& jacobian, const ode::Layout& layout, const Visit& visit) {
  const auto unless_zero = [&](std::size_t row, std::size_t column, double scale, double by_x, double by_v) {
    if (by_x == 0 && by_v == 0) return;
    visit(Coupling{static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column), scale * by_x,
                   scale * by_v});
  };
  const std::vector<double>& weights = jacobian.weights;
  for (const ode::Jacobian::Entry& entry : jacobian.entries) {
    const double scale = std::sqrt(weights[entry.row] / weights[entry.column]);
    for (std::uint32_t k = 0; k < 9; ++k)
      unless_zero(3 * entry.row + k / 3, 3 * entry.column + k % 3, scale, entry.by_x[k], entry.by_v[k]);
  }
  for (const ode::Jacobian::Diagonal& diagonal : jacobian.diagonals) {
    for (std::uint32_t k = 0; k < diagonal.count; ++k) {
      const std::size_t row = diagonal.row + k;
      const std::size_t column = diagonal.column_of(k);
      const double slope = jacobian.slopes[diagonal.first + k];
      unless_zero(3 * row, 3 * column, std::sqrt(weights[row] / weights[column]),
                  diagonal.by_velocity ? 0 : slope, diagonal.by_velocity ? slope : 0);
    }
  }
  std::size_t sum = 3 * weights.size();
  for (const auto& [effect, gradient] : jacobian.products) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const ode::Node node = layout.node(i);
      for (std::size_t axis = 0; axis < node.width; ++axis) {
        unless_zero(3 * i + axis, sum, std::sqrt(weights[i]), effect[node.highest(axis)], 0);
        unless_zero(sum, 3 * i + axis, 1 / std::sqrt(weights[i]), gradient[node.index(axis)],
                    node.second_order() ? gradient[node.highest(axis)] : 0);
      }
    }
    ++sum;
  }
}

std::vector<SparsePart> connected_parts(const ode::Jacobian& jacobian, const ode::Layout& layout) {
  const std::size_t first_sum = 3 * jacobian.weights.size();
  std::vector<std::uint32_t> parent(first_sum + jacobian.products.size());
  std::iota(parent.begin(), parent.end(), 0U);
  const auto root = [&](std::uint32_t i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  for_each_coupling(jacobian, layout, [&](const Coupling& coupling) {
    if (!std::isfinite(coupling.by_x) || !std::isfinite(coupling.by_v)) {
      throw std::runtime_error(
          "the forces have no finite derivative at this state, so there are no eigenvalues");
    }
    const std::uint32_t one = root(coupling.row);
    const std::uint32_t other = root(coupling.column);
    parent[std::max(one, other)] = std::min(one, other);
  });

  std::vector<SparsePart> parts;
  std::vector<std::size_t> part_of(parent.size());
  std::vector<std::uint32_t> place(parent.size());
  for (std::uint32_t i = 0; i < first_sum; ++i) {
    const ode::Node node = layout.node(i / 3);
    if (jacobian.weights[i / 3] == 0 || i % 3 >= node.width) continue;
    part_of[i] = root(i) == i ? parts.size() : part_of[root(i)];
    if (root(i) == i) parts.emplace_back();
    place[i] = parts[part_of[i]].size++;
    if (node.second_order()) parts[part_of[i]].accelerated.push_back(place[i]);
  }
  for (auto sum = static_cast<std::uint32_t>(first_sum); sum < parent.size(); ++sum) {
    if (root(sum) == sum) continue;
    SparsePart& part = parts[part_of[sum] = part_of[root(sum)]];
    place[sum] = static_cast<std::uint32_t>(part.products.size());
    part.products.push_back({Vector(part.size), Vector(part.size), Vector(part.size)});
  }
  for_each_coupling(jacobian, layout, [&](const Coupling& coupling) {
    SparsePart& part = parts[part_of[coupling.row]];
    const std::uint32_t row = place[coupling.row];
    const std::uint32_t column = place[coupling.column];
    if (coupling.column >= first_sum) {
      part.products[column].effect[row] = coupling.by_x;
    } else if (coupling.row >= first_sum) {
      part.products[row].by_x[column] = coupling.by_x;
      part.products[row].by_v[column] = coupling.by_v;
    } else {
      part.couplings.push_back({row, column, coupling.by_x, coupling.by_v});
    }
  });
  return parts;
}

/// Gives each second-order coordinate its velocity as one more coordinate.
SparsePart as_first_order(const SparsePart& mixed) {
  SparsePart part{.size = mixed.size};
  std::vector<std::uint32_t> highest(mixed.size);  // The coordinate whose rate a row of J describes.
  std::iota(highest.begin(), highest.end(), 0U);
  for (const std::uint32_t i : mixed.accelerated) {
    highest[i] = part.size++;
    part.couplings.push_back({i, highest[i], 1, 0});
  }
  for (const auto& [row, column, by_x, by_v] : mixed.couplings) {
    part.couplings.push_back({highest[row], column, by_x, 0});
    if (by_v != 0) part.couplings.push_back({highest[row], highest[column], by_v, 0});
  }
  for (const RankOne& product : mixed.products) {
    RankOne& moved =
        part.products.emplace_back(RankOne{Vector(part.size), Vector(part.size), Vector(part.size)});
    for (std::uint32_t i = 0; i < mixed.size; ++i) {
      moved.effect[highest[i]] = product.effect[i];
      moved.by_x[highest[i]] = product.by_v[i];
      moved.by_x[i] = product.by_x[i];
    }
  }
  return part;
}

/// All that couples `count` coordinates from `first` on, with those numbered from 0.
std::vector<Coupling> written_out(const SparsePart& part, std::uint32_t first, std::uint32_t count) {
  const auto inside = [&](std::uint32_t i) { return i >= first && i < first + count; };
  std::vector<Coupling> all;
  for (const auto& [row, column, by_x, by_v] : part.couplings) {
    if (inside(row) && inside(column)) all.push_back({row - first, column - first, by_x, by_v});
  }
  for (const auto& [effect, by_x, by_v] : part.products) {
    for (std::uint32_t i = first; inside(i); ++i) {
      for (std::uint32_t j = first; inside(j); ++j)
        all.push_back({i - first, j - first, effect[i] * by_x[j], effect[i] * by_v[j]});
    }
  }
  return all;
}

LinearPart in_full(const SparsePart& sparse) {
  LinearPart part{Dense(sparse.size), Dense(sparse.size), sparse.second_order()};
  for (const Coupling& coupling : sparse.couplings) {
    part.by_x(coupling.row, coupling.column) += coupling.by_x;
    part.by_v(coupling.row, coupling.column) += coupling.by_v;
  }
  return part;
}

double dot(const Vector& left, const Vector& right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0);
}

Vector times(const SparsePart& part, double Coupling::* matrix, const Vector& vector) {
  Vector product(part.size);
  for (const Coupling& coupling : part.couplings)
    product[coupling.row] += coupling.*matrix * vector[coupling.column];
  for (const RankOne& term : part.products)
    product = product + dot(matrix == &Coupling::by_x ? term.by_x : term.by_v, vector) * term.effect;
  return product;
}

/// Adds what is new in `direction` to an orthonormal basis, if anything is. Returns its components.
std::vector<double> extend(std::vector<Vector>& basis, Vector direction) {
  std::vector<double> components(basis.size());
  const auto remove_from = [&](std::size_t first) {
    for (std::size_t i = first; i < basis.size(); ++i) {
      const double component = dot(direction, basis[i]);
      direction = direction - component * basis[i];
      components[i] += component;
    }
    return dot(direction, direction);
  };
  const double whole = dot(direction, direction);
  // Under a symmetric matrix only the last two have more than rounding to take away (Lanczos).
  const double before = remove_from(basis.size() - std::min<std::size_t>(basis.size(), 2));
  double after = remove_from(0);
  if (after < before / 2) after = remove_from(0);
  if (!(after > 1e-20 * whole)) return components;
  components.push_back(std::sqrt(after));
  basis.push_back(std::move(direction = 1 / std::sqrt(after) * direction));
  return components;
}

Dense stiffest_stretch_of(const SparsePart& sparse) {
  const auto size = std::min<std::uint32_t>(sparse.size, stiffness_directions + damping_directions);
  const auto strongest = std::ranges::max_element(sparse.couplings, {},
                                                  [](const Coupling& each) { return std::abs(each.by_x); });
  const std::uint32_t middle = strongest == sparse.couplings.end() ? 0 : strongest->row;
  const std::uint32_t first = std::min(std::max(middle, size / 2) - size / 2, sparse.size - size);
  Dense stretch(size);
  for (const Coupling& coupling : written_out(sparse, first, size))
    stretch(coupling.row, coupling.column) += coupling.by_x;
  return stretch;
}

// Multiplying a random vector by a matrix again and again brings out its extreme modes (Arnoldi). Projecting
// stiffness and damping separately, rather than J as a whole, keeps an undamped scene undamped.
LinearPart projected(const SparsePart& sparse, const Progress& progress) {
  std::mt19937 random(1);
  std::vector<Vector> basis;
  // Returns the columns of the projection that it finds on its way, each at its place in the basis.
  const auto explore = [&](double Coupling::* matrix, std::size_t count) {
    const std::size_t first = basis.size();
    std::vector<std::vector<double>> columns(first);
    Vector start(sparse.size);
    for (double& value : start) value = static_cast<double>(random()) / std::mt19937::max() - 0.5;
    extend(basis, start);
    while (columns.size() < basis.size() && basis.size() < first + count) {
      progress.report(0.7 * static_cast<double>(basis.size()) / (stiffness_directions + damping_directions));
      columns.push_back(extend(basis, times(sparse, matrix, basis.back())));
    }
    return columns;
  };
  const auto project = [&](double Coupling::* matrix, std::vector<std::vector<double>> columns) {
    Dense projection(basis.size());
    columns.resize(basis.size());
    for (std::size_t j = 0; j < basis.size(); ++j) {
      progress.report(0.8);
      if (columns[j].empty()) {
        const Vector image = times(sparse, matrix, basis[j]);
        for (const Vector& direction : basis) columns[j].push_back(dot(direction, image));
      }
      for (std::size_t i = 0; i < columns[j].size(); ++i) projection(i, j) = columns[j][i];
    }
    return projection;
  };
  const bool damped =
      std::ranges::any_of(sparse.couplings, [](const Coupling& each) { return each.by_v != 0; }) ||
      std::ranges::any_of(sparse.products, [](const RankOne& each) { return max_norm(each.by_v) > 0; });
  const auto of_stiffness = explore(&Coupling::by_x, stiffness_directions);
  const Dense by_v =
      damped ? project(&Coupling::by_v, explore(&Coupling::by_v, damping_directions)) : Dense(basis.size());
  LinearPart part{project(&Coupling::by_x, of_stiffness), by_v, sparse.second_order(), true};
  if (!part.second_order) part.stiffest_stretch = stiffest_stretch_of(sparse);
  return part;
}

}  // namespace

std::vector<LinearPart> linear_parts(const ode::Jacobian& jacobian, const ode::Layout& layout,
                                     std::size_t most_coordinates, const Progress& progress) {
  std::vector<SparsePart> sparse = connected_parts(jacobian, layout);
  std::vector<LinearPart> parts;
  parts.reserve(sparse.size());
  for (SparsePart& part : sparse) {
    if (part.second_order() && part.accelerated.size() < part.size) part = as_first_order(part);
    if (part.size <= most_coordinates && !part.products.empty()) {
      part.couplings = written_out(part, 0, part.size);
      part.products.clear();
    }
    parts.push_back(part.size <= most_coordinates
                        ? in_full(part)
                        : projected(part, progress.nth(parts.size(), sparse.size())));
    if (part.second_order() || part.size < shortest_row || !part.products.empty()) continue;
    std::vector<MatrixEntry> entries;
    entries.reserve(part.couplings.size());
    for (const Coupling& each : part.couplings) entries.push_back({each.row, each.column, each.by_x});
    parts.back().range_edge = range_edge(part.size, entries);
  }
  return parts;
}

}  // namespace phasebox::analysis
