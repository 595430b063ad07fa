// Every term in the Taylor series of a step belongs to a rooted tree. A method has order p if, for each tree
// of up to p vertices,
//
//     Σᵢ bᵢ Φᵢ = 1 / (vertices × the product of the children's densities),
//
// where Φᵢ is the product over the root's children of Σⱼ aᵢⱼ Φⱼ(child), and the denominator is the density.

#include "integrators/order_conditions.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/number.hpp"

namespace phasebox::integrators {
namespace {

constexpr int highest_order = 12;

struct Tree {
  int vertices = 1;
  double density = 1;
  std::size_t last_child = 0;  ///< Children are added in the order of the list, so each tree is made once.
  std::vector<double> phi;
  std::string factors;  ///< Φ in symbols.
};

double dot(const std::vector<double>& left, const std::vector<double>& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

Tree graft(Tree tree, const Tree& child, std::size_t index, const std::vector<std::vector<double>>& a) {
  const int vertices = tree.vertices + child.vertices;
  tree.density *= child.density * vertices / tree.vertices;
  tree.vertices = vertices;
  tree.last_child = index;
  for (std::size_t i = 0; i < a.size(); ++i) tree.phi[i] *= dot(a[i], child.phi);
  tree.factors += child.vertices == 1 ? " c" : " (A" + child.factors + ")";
  return tree;
}

}  // namespace

TableauOrder order_of(const std::vector<std::vector<double>>& a, const std::vector<double>& b) {
  std::vector<Tree> trees{{.phi = std::vector<double>(b.size(), 1)}};
  std::size_t checked = 0;
  for (int order = 1; order <= highest_order; ++order) {
    for (std::size_t i = 0; i < checked; ++i) {
      for (std::size_t j = trees[i].last_child; j < checked && trees[i].vertices + trees[j].vertices <= order;
           ++j) {
        if (trees[i].vertices + trees[j].vertices == order) trees.push_back(graft(trees[i], trees[j], j, a));
      }
    }
    for (; checked < trees.size(); ++checked) {
      const Tree& tree = trees[checked];
      const double sum = dot(b, tree.phi);
      if (std::abs(sum * tree.density - 1) <= 1e-7) continue;
      if (order > 5) return {order - 1, ""};
      return {order - 1, fmt::format("Σ b{} is {}, not {}", tree.factors, base::format_digits(sum, 8),
                                     order == 1 ? "1" : fmt::format("1/{:.0f}", tree.density))};
    }
  }
  return {highest_order, ""};
}

}  // namespace phasebox::integrators
