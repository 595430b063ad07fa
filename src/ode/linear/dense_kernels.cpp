#include "ode/linear/dense_kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ode/linear/dense_kernels.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file again for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phasebox::ode::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace hn = hwy::HWY_NAMESPACE;

/// C -= A B on three rows and up to three vectors of columns, which stay in registers throughout.
template <int Vectors, bool Whole>
HWY_INLINE void subtract_tile(Tile c, Multipliers a, Tile b, std::size_t depth, std::size_t columns) {
  const hn::ScalableTag<double> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto load = [&](const double* row, int i) HWY_ATTR {
    if (i >= Vectors) return hn::Zero(d);
    return Whole || i + 1 < Vectors ? hn::LoadU(d, row + i * lanes)
                                    : hn::LoadN(d, row + i * lanes, columns - i * lanes);
  };
  const auto store = [&](double* row, auto v0, auto v1, auto v2) HWY_ATTR {
    hn::StoreN(v0, d, row, Whole || Vectors > 1 ? lanes : columns);
    if (Vectors > 1) hn::StoreN(v1, d, row + lanes, Whole || Vectors > 2 ? lanes : columns - lanes);
    if (Vectors > 2) hn::StoreN(v2, d, row + 2 * lanes, Whole ? lanes : columns - 2 * lanes);
  };
  auto c00 = load(c.row(0), 0), c01 = load(c.row(0), 1), c02 = load(c.row(0), 2);
  auto c10 = load(c.row(1), 0), c11 = load(c.row(1), 1), c12 = load(c.row(1), 2);
  auto c20 = load(c.row(2), 0), c21 = load(c.row(2), 1), c22 = load(c.row(2), 2);
  for (std::size_t k = 0; k < depth; ++k) {
    const auto b0 = load(b.row(k), 0), b1 = load(b.row(k), 1), b2 = load(b.row(k), 2);
    const auto update = [&](double factor, auto& v0, auto& v1, auto& v2) HWY_ATTR {
      v0 = hn::Sub(v0, hn::Mul(hn::Set(d, factor), b0));
      if (Vectors > 1) v1 = hn::Sub(v1, hn::Mul(hn::Set(d, factor), b1));
      if (Vectors > 2) v2 = hn::Sub(v2, hn::Mul(hn::Set(d, factor), b2));
    };
    update(a(0, k), c00, c01, c02);
    update(a(1, k), c10, c11, c12);
    update(a(2, k), c20, c21, c22);
  }
  store(c.row(0), c00, c01, c02);
  store(c.row(1), c10, c11, c12);
  store(c.row(2), c20, c21, c22);
}

template <int Vectors, bool Whole>
HWY_INLINE void subtract_strip(Tile c, Multipliers a, Tile b, std::size_t rows, std::size_t depth,
                               std::size_t columns) {
  for (std::size_t i = 0; i < rows; i += 3)
    subtract_tile<Vectors, Whole>(c.from(i, 0), a.from(i, 0), b, depth, columns);
}

void subtract_product_here(Tile c, Multipliers a, Tile b, std::size_t rows, std::size_t depth,
                           std::size_t columns) {
  const std::size_t lanes = hn::Lanes(hn::ScalableTag<double>());
  for (std::size_t j = 0; j < columns; j += 3 * lanes) {
    const std::size_t left = columns - j;
    const auto strip = left >= 3 * lanes  ? subtract_strip<3, true>
                       : left > 2 * lanes ? subtract_strip<3, false>
                       : left > lanes     ? subtract_strip<2, false>
                                          : subtract_strip<1, false>;
    strip(c.from(0, j), a, b.from(0, j), rows, depth, left);
  }
}

/// Calls visit(load, store) for each of the vectors that cover a row. Only the last may be short.
template <class D, class Visit>
HWY_INLINE void along_row(D d, std::size_t columns, const Visit& visit) {
  const std::size_t lanes = hn::Lanes(d);
  std::size_t j = 0;
  for (; j + lanes <= columns; j += lanes) {
    visit([&](const double* row) HWY_ATTR { return hn::LoadU(d, row + j); },
          [&](auto value, double* row) HWY_ATTR { hn::StoreU(value, d, row + j); });
  }
  if (j == columns) return;
  visit([&](const double* row) HWY_ATTR { return hn::LoadN(d, row + j, columns - j); },
        [&](auto value, double* row) HWY_ATTR { hn::StoreN(value, d, row + j, columns - j); });
}

HWY_FLATTEN void add_tile_here(Tile a, Tile b, std::size_t rows, std::size_t columns) {
  along_row(hn::ScalableTag<double>(), columns, [&](auto load, auto store) HWY_ATTR {
    for (std::size_t i = 0; i < rows; ++i) store(hn::Add(load(a.row(i)), load(b.row(i))), a.row(i));
  });
}

/// Each row keeps eight partial sums, whatever the width of the vectors.
HWY_FLATTEN void subtract_dot_products(double* y, Tile a, std::size_t rows, std::size_t columns,
                                       const double* x) {
  constexpr std::size_t parts = 8;
  const hn::CappedTag<double, parts> d;
  for (std::size_t i = 0; i < rows; i += 3) {
    HWY_ALIGN double sums[3][parts];
    for (std::size_t part = 0; part < parts; part += hn::Lanes(d)) {
      auto s0 = hn::Zero(d), s1 = hn::Zero(d), s2 = hn::Zero(d);
      const auto add = [&](const auto& load) HWY_ATTR {
        const auto factor = load(x);
        s0 = hn::Add(s0, hn::Mul(load(a.row(i)), factor));
        s1 = hn::Add(s1, hn::Mul(load(a.row(i + 1)), factor));
        s2 = hn::Add(s2, hn::Mul(load(a.row(i + 2)), factor));
      };
      std::size_t j = part;
      for (; j + hn::Lanes(d) <= columns; j += parts)
        add([&](const double* row) HWY_ATTR { return hn::LoadU(d, row + j); });
      if (j < columns) add([&](const double* row) HWY_ATTR { return hn::LoadN(d, row + j, columns - j); });
      hn::Store(s0, d, sums[0] + part);
      hn::Store(s1, d, sums[1] + part);
      hn::Store(s2, d, sums[2] + part);
    }
    for (std::size_t r = 0; r < 3; ++r) {
      const double* const s = sums[r];
      y[i + r] -= ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    }
  }
}

HWY_FLATTEN void subtract_rows(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x) {
  const hn::ScalableTag<double> d;
  along_row(d, columns, [&](auto load, auto store) HWY_ATTR {
    auto rest = load(y);
    for (std::size_t i = 0; i < rows; i += 3) {
      const auto term = [&](std::size_t k) HWY_ATTR { return hn::Mul(hn::Set(d, x[k]), load(a.row(k))); };
      rest = hn::Sub(rest, hn::Add(hn::Add(term(i), term(i + 1)), term(i + 2)));
    }
    store(rest, y);
  });
}

/// Inverts -D in place by Gauss-Jordan elimination, and tells of D's pivots. Rows are zero beyond `size`.
Pivots invert(double* panel, std::size_t size) {
  const hn::CappedTag<double, 8> d;
  Pivots found;
  for (std::size_t k = 0; k < size; ++k) {
    double* const pivot_row = panel + k * panel_stride;
    const double inverse = 1 / pivot_row[k];
    if (!std::isfinite(inverse)) return {.zero = true};
    if (inverse > 0) found.negative.set(k % 3);
    double factors[panel_width];
    for (std::size_t i = 0; i < size; ++i) factors[i] = panel[i * panel_stride + k];
    for (std::size_t j = 0; j < size; j += hn::Lanes(d)) {
      // Column k has been used, so it takes the identity's column.
      const auto used = hn::Eq(hn::Iota(d, static_cast<double>(j)), hn::Set(d, static_cast<double>(k)));
      const auto pivots =
          hn::Mul(hn::IfThenElse(used, hn::Set(d, 1), hn::Load(d, pivot_row + j)), hn::Set(d, inverse));
      for (std::size_t i = 0; i < size; ++i) {
        double* const row = panel + i * panel_stride + j;
        hn::Store(
            hn::Sub(hn::IfThenZeroElse(used, hn::Load(d, row)), hn::Mul(hn::Set(d, factors[i]), pivots)), d,
            row);
      }
      hn::Store(pivots, d, pivot_row + j);
    }
  }
  return found;
}

}  // namespace phasebox::ode::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phasebox::ode {
namespace {

HWY_EXPORT(subtract_product_here);
HWY_EXPORT(add_tile_here);
HWY_EXPORT(invert);
HWY_EXPORT(subtract_rows);
HWY_EXPORT(subtract_dot_products);

/// In multiplications. Less is done before another core has woken up.
constexpr std::size_t least_parallel_product = 4'000'000;

/// C -= A B, in pieces that fit the processor's caches.
void subtract_product(Tile c, Multipliers a, Tile b, std::size_t rows, std::size_t depth,
                      std::size_t columns) {
  constexpr std::size_t piece = 96;
  const auto some_rows = [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = 0; k < depth; k += piece) {
      HWY_DYNAMIC_DISPATCH(subtract_product_here)
      (c.from(begin, 0), a.from(begin, k), b.from(k, 0), end - begin, std::min(piece, depth - k), columns);
    }
  };
  if (rows * depth * columns > least_parallel_product) {
    base::parallel_pieces(rows, piece, some_rows);
  } else {
    for (std::size_t i = 0; i < rows; i += piece) some_rows(i, std::min(rows, i + piece));
  }
}

/// Writes [D⁻¹ D⁻¹B] for the rows [D B], where there are zeros.
Pivots divide_rows(Tile rows, Tile divided, std::size_t count, std::size_t columns, bool symmetric) {
  alignas(64) std::array<double, panel_width * panel_stride> values{};
  const Tile d{values.data(), panel_stride};
  // The product below subtracts, so it is -D that is inverted.
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j)
      d.row(i)[j] = -(symmetric && j < i ? rows.row(j)[i] : rows.row(i)[j]);
  }
  const Pivots found = HWY_DYNAMIC_DISPATCH(invert)(d.first, count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) divided.row(i)[j] = -d.row(i)[j];
  }
  subtract_product(divided.from(0, count), {d.first, d.stride, 1}, rows.from(0, count), count, count,
                   columns - count);
  return found;
}

/// C -= A B on and above the diagonal of a square, in bands of rows.
void subtract_upper_product(Tile c, Multipliers a, Tile b, std::size_t size, std::size_t depth) {
  const auto band = [&](std::size_t begin, std::size_t end) {
    subtract_product(c.from(begin, begin), a.from(begin, 0), b.from(0, begin), end - begin, depth,
                     size - begin);
  };
  if (size * depth * size > 2 * least_parallel_product) {
    base::parallel_pieces(size, triangle_margin, band);
  } else {
    for (std::size_t i = 0; i < size; i += triangle_margin) band(i, std::min(size, i + triangle_margin));
  }
}

}  // namespace

// Each panel is brought up to date only when its turn comes, and the rest of the matrix once at the end,
// which makes the products as deep as they can be.
Pivots eliminate(Tile matrix, Tile divided, std::size_t size, std::size_t pivots, bool symmetric) {
  const Multipliers c =
      symmetric ? Multipliers{matrix.first, 1, matrix.stride} : Multipliers{matrix.first, matrix.stride, 1};
  Pivots found;
  for (std::size_t k = 0; k < pivots && !found.zero; k += panel_width) {
    const std::size_t count = std::min(panel_width, pivots - k);
    const std::size_t end = k + count;
    std::fill(divided.row(k), divided.row(end), 0.0);
    subtract_product(matrix.from(k, k), c.from(k, 0), divided.from(0, k), count, k, size - k);
    if (!symmetric) {
      subtract_product(matrix.from(end, k), c.from(end, 0), divided.from(0, k), size - end, k, count);
      add_tile(divided.from(k, 0), matrix.from(k, 0), count, k);
    }
    found.add(divide_rows(matrix.from(k, k), divided.from(k, k), count, size - k, symmetric));
  }
  const std::size_t rest = size - pivots;
  if (rest == 0) return found;
  const Tile corner = matrix.from(pivots, pivots);
  if (symmetric) {
    subtract_upper_product(corner, c.from(pivots, 0), divided.from(0, pivots), rest, pivots);
  } else {
    subtract_product(corner, c.from(pivots, 0), divided.from(0, pivots), rest, pivots, rest);
  }
  return found;
}

void add_tile(Tile a, Tile b, std::size_t rows, std::size_t columns) {
  HWY_DYNAMIC_DISPATCH(add_tile_here)(a, b, rows, columns);
}

void subtract_transposed_times(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x) {
  HWY_DYNAMIC_DISPATCH(subtract_rows)(y, a, rows, columns, x);
}

void subtract_times(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x) {
  HWY_DYNAMIC_DISPATCH(subtract_dot_products)(y, a, rows, columns, x);
}

}  // namespace phasebox::ode
#endif
