#pragma once

// A scene's springs, arranged for the force pass.
//
// The particles are cut into patches. A patch holds every spring that touches its particles and writes to
// those alone, so patches run on any thread in any order with the same result; a spring that joins two
// patches is in both. Within a patch, springs (i, i + d), (i + 1, i + 1 + d), ... of one kind form a run,
// which vector instructions can take several at a time. A cloth is all runs, however its springs were listed.

#include <cstdint>
#include <vector>

#include "scene/particles.hpp"

namespace phasebox::physics {

/// With d = (far end) - (near end) and n = d / |d|, the force on the near end is
/// (stiffness (|d| - rest_length) + damping (d' . n)) n.
struct SpringLaw {
  double stiffness = 0;
  double rest_length = 0;
  double damping = 0;
};

struct Spring {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  SpringLaw law;
};

struct AnchoredSpring {
  std::uint32_t from = 0;
  Vec3 anchor{0};
  SpringLaw law;
};

struct SpringRun {
  static constexpr std::uint32_t shortest = 8;
  static constexpr std::uint32_t longest =
      128;  ///< What the runs of one place share stays in the first cache.

  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t count = 0;
  std::uint32_t first_rest_length = 0;  ///< Its place in Patch::rest_lengths.
  double stiffness = 0;
  double damping = 0;
};

/// Every spring's `from` is in the patch. Its `to` may not be.
struct Patch {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t reach_begin =
      begin;  ///< Its own particles and the far ends of its springs lie in this range.
  std::uint32_t reach_end = end;
  std::vector<SpringRun> runs;
  std::vector<double> rest_lengths;
  std::vector<Spring> loose;
  std::vector<AnchoredSpring> anchored;

  bool owns(std::uint32_t particle) const { return begin <= particle && particle < end; }
};

/// Takes springs in any order, and sorts them into patches.
class SpringArranger {
 public:
  explicit SpringArranger(std::size_t particles);

  void join(std::uint32_t a, std::uint32_t b, const SpringLaw& law);
  void anchor(std::uint32_t particle, const Vec3& point, const SpringLaw& law);
  std::vector<Patch> finish();

 private:
  std::size_t patch_size_;
  std::vector<Patch> patches_;
};

/// Visits each spring between two particles once.
template <class Visit>
void for_each_spring(const std::vector<Patch>& patches, const Visit& visit) {
  for (const Patch& patch : patches) {
    for (const SpringRun& run : patch.runs) {
      if (run.to < run.from) continue;
      for (std::uint32_t i = 0; i < run.count; ++i) {
        const double rest_length = patch.rest_lengths[run.first_rest_length + i];
        visit(Spring{run.from + i, run.to + i, {run.stiffness, rest_length, run.damping}});
      }
    }
    for (const Spring& spring : patch.loose) {
      if (spring.from < spring.to) visit(spring);
    }
  }
}

}  // namespace phasebox::physics
