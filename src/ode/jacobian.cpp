#include "ode/jacobian.hpp"

namespace phasebox::ode {
namespace {

void add_product(const Jacobian::Product& product, const Node& row, const Node& column,
                 Jacobian::Entry& entry) {
  for (std::size_t r = 0; r < row.width; ++r) {
    for (std::size_t c = 0; c < column.width; ++c) {
      const double effect = product.effect[row.highest(r)];
      entry.by_x[3 * r + c] += effect * product.gradient[column.index(c)];
      if (column.second_order()) entry.by_v[3 * r + c] += effect * product.gradient[column.highest(c)];
    }
  }
}

}  // namespace

void Jacobian::clear() {
  entries.clear();
  diagonals.clear();
  slopes.clear();
  products.clear();
  conditions.clear();
}

std::vector<Jacobian::Entry> Jacobian::corner(const Layout& layout, std::size_t first,
                                              std::size_t count) const {
  const auto inside = [&](std::size_t node) { return node >= first && node < first + count; };
  std::vector<Entry> found;
  for (const Entry& entry : entries) {
    if (inside(entry.row) && inside(entry.column)) found.push_back(entry);
  }
  for (const Diagonal& diagonal : diagonals) {
    for (std::uint32_t k = 0; k < diagonal.count; ++k) {
      if (!inside(diagonal.row + k) || !inside(diagonal.column_of(k))) continue;
      Entry& entry = found.emplace_back(Entry{diagonal.row + k, diagonal.column_of(k), {}, {}});
      (diagonal.by_velocity ? entry.by_v : entry.by_x)[0] = slopes[diagonal.first + k];
    }
  }
  for (auto row = static_cast<std::uint32_t>(first); !products.empty() && inside(row); ++row) {
    for (auto column = static_cast<std::uint32_t>(first); inside(column); ++column) {
      Entry entry{row, column, {}, {}};
      for (const Product& product : products)
        add_product(product, layout.node(row), layout.node(column), entry);
      if (entry.by_x != Block{} || entry.by_v != Block{}) found.push_back(entry);
    }
  }
  return found;
}

void Jacobian::write_out(const Layout& layout) {
  if (diagonals.empty() && products.empty()) return;
  entries = corner(layout, 0, layout.nodes());
  diagonals.clear();
  slopes.clear();
  products.clear();
}

}  // namespace phasebox::ode
