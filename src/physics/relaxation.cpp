// The order of a sweep matters. Row after row, each spring hands its error on in one direction, and with the
// momentum of the next step that feeds waves, until a large cloth blows up. So the springs are coloured like
// a chessboard: for each direction of the weave, first every other one, and then those between. Springs of
// one colour share no particle, so vector instructions can relax several at once, with the same result.

#include "physics/relaxation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/relaxation.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phasebox::physics::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::CappedTag<double, SpringRun::shortest>;
using Single = hn::CappedTag<double, 1>;

/// Reaches the two ends of springs whose near ends are consecutive, and whose far ends lie `gap` further on.
struct Apart {
  std::size_t gap;

  template <class Tag, class Pack>
  HWY_INLINE void load(Tag tag, const double* at, Pack& near, Pack& far) const {
    near = hn::LoadU(tag, at);
    far = hn::LoadU(tag, at + gap);
  }
  template <class Tag, class Pack>
  HWY_INLINE void store(Tag tag, double* at, Pack near, Pack far) const {
    hn::StoreU(near, tag, at);
    hn::StoreU(far, tag, at + gap);
  }
};

/// The same for every other spring along a row.
struct Alternate {
  template <class Tag, class Pack>
  HWY_INLINE void load(Tag tag, const double* at, Pack& near, Pack& far) const {
    hn::LoadInterleaved2(tag, at, near, far);
  }
  template <class Tag, class Pack>
  HWY_INLINE void store(Tag tag, double* at, Pack near, Pack far) const {
    hn::StoreInterleaved2(near, far, tag, at);
  }
};

/// Relaxes as many springs as the tag has lanes, starting with that from the particle `from`.
template <bool damped, class Tag, class Ends>
HWY_INLINE void relax_pack(Tag tag, Ends ends, const Relaxation& sweep, std::size_t from,
                           hn::Vec<Tag> rest_length, const SpringLaw& scaled, double* pushed) {
  using Pack = hn::Vec<Tag>;
  const std::size_t n = sweep.x.size();
  double* const x = sweep.x.axis(0) + from;
  Pack ax, ay, az, bx, by, bz, wa, wb;
  ends.load(tag, x, ax, bx);
  ends.load(tag, x + n, ay, by);
  ends.load(tag, x + 2 * n, az, bz);
  ends.load(tag, sweep.inverse_mass + from, wa, wb);
  const Pack dx = hn::Sub(bx, ax);
  const Pack dy = hn::Sub(by, ay);
  const Pack dz = hn::Sub(bz, az);
  const Pack squared = hn::Add(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Mul(dz, dz));
  const Pack length = hn::Sqrt(squared);
  const Pack so_far = sweep.first ? hn::Zero(tag) : hn::LoadU(tag, pushed);

  // Both sides of the fraction are multiplied by the length, which spares dividing d by it.
  Pack excess = hn::Add(hn::Mul(hn::Set(tag, scaled.stiffness), hn::Sub(length, rest_length)), so_far);
  Pack divisor = hn::Mul(
      hn::Add(hn::Mul(hn::Set(tag, scaled.stiffness + scaled.damping), hn::Add(wa, wb)), hn::Set(tag, 1)),
      length);
  if constexpr (damped) {
    const auto moved_along = [&](std::size_t axis, Pack d) HWY_ATTR {
      Pack near, far;
      ends.load(tag, sweep.before.axis(axis) + from, near, far);
      return hn::Mul(hn::Sub(d, hn::Sub(far, near)), d);
    };
    const Pack moved = hn::Add(hn::Add(moved_along(0, dx), moved_along(1, dy)), moved_along(2, dz));
    excess = hn::Add(hn::Mul(excess, length), hn::Mul(hn::Set(tag, scaled.damping), moved));
    divisor = hn::Mul(divisor, length);
  }
  const Pack pull = hn::IfThenElseZero(hn::Gt(squared, hn::Zero(tag)), hn::Div(excess, divisor));
  hn::StoreU(hn::Sub(so_far, hn::Mul(pull, length)), tag, pushed);
  const Pack sa = hn::Mul(wa, pull);
  const Pack sb = hn::Mul(wb, pull);
  ends.store(tag, x, hn::Add(ax, hn::Mul(sa, dx)), hn::Sub(bx, hn::Mul(sb, dx)));
  ends.store(tag, x + n, hn::Add(ay, hn::Mul(sa, dy)), hn::Sub(by, hn::Mul(sb, dy)));
  ends.store(tag, x + 2 * n, hn::Add(az, hn::Mul(sa, dz)), hn::Sub(bz, hn::Mul(sb, dz)));
}

/// The law with k h² and c h in place of k and c.
HWY_INLINE SpringLaw scaled_law(double stiffness, double damping, double h) {
  return {stiffness * h * h, 0, damping * h};
}

/// Relaxes the springs of one colour, and returns the place after the last λ that it used.
template <bool damped>
HWY_FLATTEN double* relax_colour(const SpringRun& run, const double* rest_lengths, std::size_t colour,
                                 const Relaxation& given, double* pushed) {
  const Relaxation sweep = given;  // A copy of its own, which no store can alias.
  const SpringLaw law = scaled_law(run.stiffness, run.damping, sweep.h);
  const std::size_t width = hn::Lanes(Wide());
  const Apart apart{run.to - run.from};
  const auto relax_one = [&](std::size_t i) HWY_ATTR {
    relax_pack<damped>(Single(), apart, sweep, run.from + i, hn::Set(Single(), rest_lengths[i]), law,
                       pushed++);
  };
  if (apart.gap == 1) {
    std::size_t i = (run.from + colour) % 2;
    for (; i + 2 * width <= run.count; i += 2 * width, pushed += width) {
      hn::Vec<Wide> own, between;
      hn::LoadInterleaved2(Wide(), rest_lengths + i, own, between);
      relax_pack<damped>(Wide(), Alternate(), sweep, run.from + i, own, law, pushed);
    }
    for (; i < run.count; i += 2) relax_one(i);
    return pushed;
  }
  for (std::size_t band = run.from / apart.gap; band * apart.gap < run.from + run.count; ++band) {
    if (band % 2 != colour) continue;
    std::size_t i = std::max<std::size_t>(band * apart.gap, run.from) - run.from;
    const std::size_t end = std::min<std::size_t>((band + 1) * apart.gap - run.from, run.count);
    for (; i + width <= end; i += width, pushed += width)
      relax_pack<damped>(Wide(), apart, sweep, run.from + i, hn::LoadU(Wide(), rest_lengths + i), law,
                         pushed);
    for (; i < end; ++i) relax_one(i);
  }
  return pushed;
}

double* relax_run(const SpringRun& run, const double* rest_lengths, std::size_t colour,
                  const Relaxation& sweep, double* pushed) {
  return (run.damping == 0 ? relax_colour<false> : relax_colour<true>)(run, rest_lengths, colour, sweep,
                                                                       pushed);
}

double* relax_loose(const Patch& patch, std::size_t colour, const Relaxation& sweep, double* pushed) {
  for (const auto& [from, to, law] : patch.loose) {
    if (to < from || from / (to - from) % 2 != colour) continue;
    relax_pack<true>(Single(), Apart{to - from}, sweep, from, hn::Set(Single(), law.rest_length),
                     scaled_law(law.stiffness, law.damping, sweep.h), pushed++);
  }
  return pushed;
}

}  // namespace
}  // namespace phasebox::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phasebox::physics {
namespace {

HWY_EXPORT(relax_run);
HWY_EXPORT(relax_loose);

/// The runs of each direction, which is the gap between a spring's ends, with their rest lengths.
using Weave = std::map<std::uint32_t, std::vector<std::pair<const SpringRun*, const double*>>>;

Weave weave_of(std::span<const Patch> patches) {
  Weave weave;
  for (const Patch& patch : patches) {
    for (const SpringRun& run : patch.runs) {
      // A run between two patches is in both, once from each end.
      if (run.from < run.to)
        weave[run.to - run.from].emplace_back(&run, &patch.rest_lengths[run.first_rest_length]);
    }
  }
  return weave;
}

void relax_anchored(const AnchoredSpring& spring, const Relaxation& sweep, double& pushed) {
  const auto& [i, anchor, law] = spring;
  if (sweep.first) pushed = 0;
  const double length = glm::distance(sweep.x[i], anchor);
  if (length == 0) return;
  const Vec3 n = (sweep.x[i] - anchor) / length;
  const double stiffness = law.stiffness * sweep.h * sweep.h;
  const double damping = law.damping * sweep.h;
  const double excess =
      stiffness * (length - law.rest_length) + damping * glm::dot(n, sweep.x[i] - sweep.before[i]) + pushed;
  const double change = -excess / ((stiffness + damping) * sweep.inverse_mass[i] + 1);
  pushed += change;
  sweep.x.add(i, sweep.inverse_mass[i] * change * n);
}

}  // namespace

void relax_springs(std::span<const Patch> patches, const Relaxation& sweep, std::vector<double>& pushed) {
  if (pushed.empty()) {
    std::size_t count = 0;
    for (const Patch& patch : patches) {
      count += patch.loose.size() + patch.anchored.size();
      for (const SpringRun& run : patch.runs) count += run.count;
    }
    pushed.resize(count);
  }
  double* next = pushed.data();
  for (const Patch& patch : patches) {
    for (const AnchoredSpring& spring : patch.anchored) relax_anchored(spring, sweep, *next++);
  }
  for (const auto& [gap, runs] : weave_of(patches)) {
    for (std::size_t colour = 0; colour < 2; ++colour) {
      for (const auto& [run, rest_lengths] : runs)
        next = HWY_DYNAMIC_DISPATCH(relax_run)(*run, rest_lengths, colour, sweep, next);
    }
  }
  for (std::size_t colour = 0; colour < 2; ++colour) {
    for (const Patch& patch : patches) next = HWY_DYNAMIC_DISPATCH(relax_loose)(patch, colour, sweep, next);
  }
}

}  // namespace phasebox::physics
#endif
