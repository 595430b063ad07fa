// Loops over packs of numbers, for the files that Highway compiles once for each instruction set. That is why
// this header has no #pragma once.
//
// No result may depend on how wide a pack is. So nothing here uses a fused multiply-add or an approximate
// reciprocal, and sums go through OrderedSum.

#if defined(PHASEBOX_PACKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PHASEBOX_PACKS_INL
#undef PHASEBOX_PACKS_INL
#else
#define PHASEBOX_PACKS_INL
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace phasebox::physics::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t widest_pack = 8;
using Tag = hn::CappedTag<double, widest_pack>;
using Pack = hn::Vec<Tag>;

HWY_INLINE Pack all(double value) { return hn::Set(Tag(), value); }

/// Memory access for a whole pack of numbers, and for the few left over at the end, which zeros fill up.
struct Whole {
  HWY_INLINE Pack load(const double* from) const { return hn::LoadU(Tag(), from); }
  HWY_INLINE void store(Pack pack, double* to) const { hn::StoreU(pack, Tag(), to); }
};
struct Partial {
  std::size_t count;
  HWY_INLINE Pack load(const double* from) const { return hn::LoadN(Tag(), from, count); }
  HWY_INLINE void store(Pack pack, double* to) const { hn::StoreN(pack, Tag(), to, count); }
};

template <class Body>
HWY_INLINE void for_each_pack(std::size_t count, const Body& body) {
  const std::size_t width = hn::Lanes(Tag());
  std::size_t i = 0;
  for (; i + width <= count; i += width) body(i, Whole{});
  if (i < count) body(i, Partial{count - i});
}

/// Rounding depends on the order of a sum. Here term i always joins partial sum i % 8, at any width.
class OrderedSum {
 public:
  /// Adds the terms from number i on.
  HWY_INLINE void add(std::size_t i, Pack terms) {
    double* const place = hn::Lanes(Tag()) == widest_pack ? parts_ : parts_ + i % widest_pack;
    hn::Store(hn::Add(hn::Load(Tag(), place), terms), Tag(), place);
  }

  HWY_INLINE double total() const {
    return ((parts_[0] + parts_[4]) + (parts_[2] + parts_[6])) +
           ((parts_[1] + parts_[5]) + (parts_[3] + parts_[7]));
  }

 private:
  alignas(widest_pack * sizeof(double)) double parts_[widest_pack]{};
};

}  // namespace phasebox::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
