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
HWY_INLINE void subtract_tile(Tile c, Tile a, Tile b, std::size_t depth, std::size_t columns) {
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
    update(a.row(0)[k], c00, c01, c02);
    update(a.row(1)[k], c10, c11, c12);
    update(a.row(2)[k], c20, c21, c22);
  }
  store(c.row(0), c00, c01, c02);
  store(c.row(1), c10, c11, c12);
  store(c.row(2), c20, c21, c22);
}

template <int Vectors, bool Whole>
HWY_INLINE void subtract_strip(Tile c, Tile a, Tile b, std::size_t rows, std::size_t depth,
                               std::size_t columns) {
  for (std::size_t i = 0; i < rows; i += 3)
    subtract_tile<Vectors, Whole>(c.from(i, 0), a.from(i, 0), b, depth, columns);
}

void subtract_product_here(Tile c, Tile a, Tile b, std::size_t rows, std::size_t depth, std::size_t columns) {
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

/// Each row keeps four partial sums, whatever the width of the vectors.
void subtract_dot_products(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x) {
  constexpr std::size_t parts = 4;
  const hn::CappedTag<double, parts> d;
  const std::size_t whole = columns - columns % parts;
  for (std::size_t i = 0; i < rows; i += 3) {
    HWY_ALIGN double sums[3][parts];
    for (std::size_t part = 0; part < parts; part += hn::Lanes(d)) {
      auto s0 = hn::Zero(d), s1 = hn::Zero(d), s2 = hn::Zero(d);
      for (std::size_t j = part; j < whole; j += parts) {
        const auto factor = hn::LoadU(d, x + j);
        s0 = hn::Add(s0, hn::Mul(hn::LoadU(d, a.row(i) + j), factor));
        s1 = hn::Add(s1, hn::Mul(hn::LoadU(d, a.row(i + 1) + j), factor));
        s2 = hn::Add(s2, hn::Mul(hn::LoadU(d, a.row(i + 2) + j), factor));
      }
      hn::StoreU(s0, d, sums[0] + part);
      hn::StoreU(s1, d, sums[1] + part);
      hn::StoreU(s2, d, sums[2] + part);
    }
    for (std::size_t r = 0; r < 3; ++r) {
      double sum = (sums[r][0] + sums[r][1]) + (sums[r][2] + sums[r][3]);
      for (std::size_t j = whole; j < columns; ++j) sum += a.row(i + r)[j] * x[j];
      y[i + r] -= sum;
    }
  }
}

void subtract_rows(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x) {
  const hn::ScalableTag<double> d;
  for (std::size_t i = 0; i < rows; i += 3) {
    const auto x0 = hn::Set(d, x[i]), x1 = hn::Set(d, x[i + 1]), x2 = hn::Set(d, x[i + 2]);
    std::size_t j = 0;
    for (; j + hn::Lanes(d) <= columns; j += hn::Lanes(d)) {
      const auto sum = hn::Add(
          hn::Add(hn::Mul(x0, hn::LoadU(d, a.row(i) + j)), hn::Mul(x1, hn::LoadU(d, a.row(i + 1) + j))),
          hn::Mul(x2, hn::LoadU(d, a.row(i + 2) + j)));
      hn::StoreU(hn::Sub(hn::LoadU(d, y + j), sum), d, y + j);
    }
    for (; j < columns; ++j)
      y[j] -= x[i] * a.row(i)[j] + x[i + 1] * a.row(i + 1)[j] + x[i + 2] * a.row(i + 2)[j];
  }
}

}  // namespace phasebox::ode::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phasebox::ode {
namespace {

HWY_EXPORT(subtract_product_here);
HWY_EXPORT(subtract_rows);
HWY_EXPORT(subtract_dot_products);

/// In multiplications. Less is done before another core has woken up.
constexpr std::size_t least_parallel_product = 4'000'000;

/// C -= A B, in pieces that fit the processor's caches.
void subtract_product(Tile c, Tile a, Tile b, std::size_t rows, std::size_t depth, std::size_t columns) {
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

using Panel = std::array<std::array<double, panel_width>, panel_width>;

/// Gauss-Jordan elimination, in place.
Pivots invert(Panel& d, std::size_t size) {
  Pivots found;
  for (std::size_t k = 0; k < size; ++k) {
    const double inverse = 1 / d[k][k];
    if (!std::isfinite(inverse)) return {.zero = true};
    if (inverse < 0) found.negative.set(k % 3);
    d[k][k] = 1;
    for (double& value : d[k]) value *= inverse;
    const auto pivot_row = d[k];
    for (std::size_t i = 0; i < size; ++i) {
      if (i == k) continue;
      const double factor = std::exchange(d[i][k], 0);
      for (std::size_t j = 0; j < panel_width; ++j) d[i][j] -= factor * pivot_row[j];
    }
  }
  return found;
}

/// Turns [D B] into [D⁻¹ D⁻¹B].
Pivots divide_rows(Tile rows, std::size_t count, std::size_t columns) {
  Panel d{};
  for (std::size_t i = 0; i < count; ++i) std::copy_n(rows.row(i), count, d[i].data());
  const Pivots found = invert(d, count);
  for (std::size_t i = 0; i < count; ++i) {
    std::copy_n(d[i].data(), count, rows.row(i));
    for (double& value : d[i]) value = -value;
  }
  constexpr std::size_t piece = 192;
  std::array<double, panel_width * piece> before;  // NOLINT: it is filled before it is read
  for (std::size_t j = count; j < columns; j += piece) {
    const std::size_t length = std::min(piece, columns - j);
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(rows.row(i) + j, length, &before[i * piece]);
      std::fill_n(rows.row(i) + j, length, 0.0);
    }
    subtract_product(rows.from(0, j), {d[0].data(), panel_width}, {before.data(), piece}, count, count,
                     length);
  }
  return found;
}

/// Copies the first `count` rows of a square, right of the diagonal, into its first columns.
void mirror(Tile square, std::size_t count, std::size_t size) {
  for (std::size_t j = 1; j < size; ++j) {
    for (std::size_t i = 0; i < std::min(count, j); ++i) square.row(j)[i] = square.row(i)[j];
  }
}

/// C -= A B on and above the diagonal of a square, in bands of rows.
void subtract_upper_product(Tile c, Tile a, Tile b, std::size_t size, std::size_t depth) {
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
Pivots eliminate(Tile matrix, std::size_t size, std::size_t pivots, bool symmetric) {
  Pivots found;
  for (std::size_t k = 0; k < pivots && !found.zero; k += panel_width) {
    const std::size_t count = std::min(panel_width, pivots - k);
    const std::size_t end = k + count;
    subtract_product(matrix.from(k, k), matrix.from(k, 0), matrix.from(0, k), count, k, size - k);
    if (symmetric) {
      mirror(matrix.from(k, k), count, size - k);
    } else {
      subtract_product(matrix.from(end, k), matrix.from(end, 0), matrix.from(0, k), size - end, k, count);
    }
    found.add(divide_rows(matrix.from(k, k), count, size - k));
  }
  const std::size_t rest = size - pivots;
  if (rest == 0) return found;
  const Tile corner = matrix.from(pivots, pivots);
  if (symmetric) {
    subtract_upper_product(corner, matrix.from(pivots, 0), matrix.from(0, pivots), rest, pivots);
  } else {
    subtract_product(corner, matrix.from(pivots, 0), matrix.from(0, pivots), rest, pivots, rest);
  }
  return found;
}

void subtract_transposed_times(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x) {
  HWY_DYNAMIC_DISPATCH(subtract_rows)(y, a, rows, columns, x);
}

void subtract_times(double* y, Tile a, std::size_t rows, std::size_t columns, const double* x) {
  HWY_DYNAMIC_DISPATCH(subtract_dot_products)(y, a, rows, columns, x);
}

}  // namespace phasebox::ode
#endif
