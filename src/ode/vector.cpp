#include "ode/vector.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "base/parallel.hpp"

// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ode/vector.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phasebox::ode::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// These take whole packs from `begin` on, and return where they stopped. There is no fused multiply-add: it
/// would make results depend on the processor.
std::size_t combine_packs(double* out, std::span<const Term> terms, std::size_t offset, std::size_t begin,
                          std::size_t end, bool past_cache) {
  const std::size_t count = terms.size();
  const hn::ScalableTag<double> tag;
  const std::size_t width = hn::Lanes(tag);
  std::size_t i = begin;
  for (; i + 2 * width <= end; i += 2 * width) {
    const auto term = [&](std::size_t k, std::size_t at) HWY_ATTR {
      return hn::Mul(hn::Set(tag, terms[k].weight), hn::LoadU(tag, terms[k].values + offset + at));
    };
    auto first = term(count - 1, i);
    auto second = term(count - 1, i + width);
    for (std::size_t k = count - 1; k-- > 0;) {
      first = hn::Add(first, term(k, i));
      second = hn::Add(second, term(k, i + width));
    }
    if (past_cache) {
      hn::Stream(first, tag, out + i);
      hn::Stream(second, tag, out + i + width);
    } else {
      hn::Store(first, tag, out + i);
      hn::Store(second, tag, out + i + width);
    }
  }
  if (past_cache) hwy::FlushStream();
  return i;
}

std::size_t max_norm_packs(const double* values, std::size_t begin, std::size_t end, double& result) {
  // Without its sign, a double's bits order as its magnitude does, with NaN above all.
  const hn::ScalableTag<double> tag;
  const hn::RebindToSigned<decltype(tag)> bits;
  auto largest = hn::Zero(bits);
  std::size_t i = begin;
  for (; i + hn::Lanes(tag) <= end; i += hn::Lanes(tag)) {
    largest = hn::Max(largest, hn::BitCast(bits, hn::Abs(hn::LoadU(tag, values + i))));
  }
  result = hwy::BitCastScalar<double>(hn::ReduceMax(bits, largest));
  return i;
}

}  // namespace
}  // namespace phasebox::ode::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phasebox::ode {
namespace {

/// Whole packs are written at multiples of this many bytes.
constexpr std::size_t alignment = 64;

HWY_EXPORT(combine_packs);
HWY_EXPORT(max_norm_packs);

/// Enough work to be worth handing to another thread.
constexpr std::size_t piece = 65'536;
constexpr std::size_t most_parts = 64;

/// A sum that passes over this many numbers pushes its own result out of the cache, so that is written
/// straight to memory.
constexpr std::size_t beyond_cache = 3'000'000;

/// Cuts [0, size) into parts, and calls visit(part, begin, end) for each.
template <class Visit>
void share_out(std::size_t size, const Visit& visit) {
  if (size <= piece) return visit(0, 0, size);
  const std::size_t parts = std::min(most_parts, 2 * (size / piece + 1));
  const auto start = [&](std::size_t part) { return part == parts ? size : size / parts * part; };
  base::parallel_for(parts, [&](std::size_t part) { visit(part, start(part), start(part + 1)); });
}

}  // namespace

void Vector::change_size(std::size_t size) { values_.resize(size); }

void combine_long(Span out, std::span<const Term> terms, std::size_t offset) {
  const bool is_copy = terms.size() == 1 && terms[0].weight == 1;
  const bool past_cache = (terms.size() + 1) * out.size() > beyond_cache;
  share_out(out.size(), [&](std::size_t /*part*/, std::size_t begin, std::size_t end) {
    if (is_copy) {
      std::memmove(out.data() + begin, terms[0].values + offset + begin, (end - begin) * sizeof(double));
      return;
    }
    const auto misalignment = reinterpret_cast<std::uintptr_t>(out.data() + begin) % alignment;
    const std::size_t aligned =
        std::min(end, begin + (alignment - misalignment) % alignment / sizeof(double));
    combine_one_by_one(out.data(), terms, offset, begin, aligned);
    const std::size_t done =
        HWY_DYNAMIC_DISPATCH(combine_packs)(out.data(), terms, offset, aligned, end, past_cache);
    combine_one_by_one(out.data(), terms, offset, done, end);
  });
}

double max_norm(ConstSpan values) {
  const auto larger = [](double a, double b) {
    return std::bit_cast<double>(
        std::max(std::bit_cast<std::int64_t>(a), std::bit_cast<std::int64_t>(std::abs(b))));
  };
  const auto of_piece = [&](std::size_t begin, std::size_t end) {
    double largest = 0;
    if (end - begin > short_vector)
      begin = HWY_DYNAMIC_DISPATCH(max_norm_packs)(values.data(), begin, end, largest);
    for (std::size_t i = begin; i < end; ++i) largest = larger(largest, values[i]);
    return largest;
  };
  if (values.size() <= piece) return of_piece(0, values.size());

  std::array<double, most_parts> parts{};
  share_out(values.size(), [&](std::size_t part, std::size_t begin, std::size_t end) {
    parts[part] = of_piece(begin, end);
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0, larger);
}

}  // namespace phasebox::ode
#endif
