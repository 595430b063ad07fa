#include "physics/springs.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "base/parallel.hpp"

namespace phasebox::physics {
namespace {

/// A patch's positions, velocities and forces should fit in one core's cache.
constexpr std::size_t largest_patch = 8192;

std::int64_t stride(const Spring& spring) { return std::int64_t{spring.to} - spring.from; }

void find_reach(Patch& patch) {
  for (const Spring& spring : patch.loose) {
    patch.reach_begin = std::min(patch.reach_begin, spring.to);
    patch.reach_end = std::max(patch.reach_end, spring.to + 1);
  }
}

/// Where a run finds its rest lengths. Rows of a cloth share theirs, which then stay in the cache.
std::uint32_t place_rest_lengths(Patch& patch, std::span<const Spring> line) {
  std::vector<double>& lengths = patch.rest_lengths;
  const auto rest_length = [](const Spring& spring) { return spring.law.rest_length; };
  if (!patch.runs.empty()) {
    const std::uint32_t last = patch.runs.back().first_rest_length;
    const auto known = std::span(lengths).subspan(last, std::min(line.size(), lengths.size() - last));
    if (std::ranges::equal(known, line, {}, {}, rest_length)) return last;
  }
  std::ranges::transform(line, std::back_inserter(lengths), rest_length);
  return static_cast<std::uint32_t>(lengths.size() - line.size());
}

/// Moves the loose springs that line up into runs.
void find_runs(Patch& patch) {
  std::vector<Spring> springs = std::exchange(patch.loose, {});
  std::stable_sort(springs.begin(), springs.end(), [](const Spring& a, const Spring& b) {
    return std::pair(stride(a), a.from) < std::pair(stride(b), b.from);
  });
  const auto follows = [&](const Spring& last, const Spring& next) {
    return next.from == last.from + 1 && next.to == last.to + 1 &&
           patch.owns(next.to) == patch.owns(last.to) && next.law.stiffness == last.law.stiffness &&
           next.law.damping == last.law.damping;
  };
  for (std::size_t first = 0; first < springs.size();) {
    std::uint32_t count = 1;
    while (count < SpringRun::longest + SpringRun::shortest && first + count < springs.size() &&
           follows(springs[first + count - 1], springs[first + count])) {
      ++count;
    }
    // A line that is cut must leave enough for another run.
    if (count > SpringRun::longest) count = (count / SpringRun::shortest - 1) * SpringRun::shortest;
    const std::span<const Spring> line(&springs[first], count);
    if (count < SpringRun::shortest) {
      patch.loose.insert(patch.loose.end(), line.begin(), line.end());
    } else {
      patch.runs.push_back({line[0].from, line[0].to, count, place_rest_lengths(patch, line),
                            line[0].law.stiffness, line[0].law.damping});
    }
    first += count;
  }
  // Runs that start at the same particles are taken together, while those are still in the cache.
  std::stable_sort(patch.runs.begin(), patch.runs.end(),
                   [](const SpringRun& a, const SpringRun& b) { return a.from < b.from; });
}

}  // namespace

SpringArranger::SpringArranger(std::size_t particles) {
  const std::size_t count = (particles + largest_patch - 1) / largest_patch;
  patch_size_ = count == 0 ? 1 : (particles + count - 1) / count;
  for (std::size_t begin = 0; begin < particles; begin += patch_size_) {
    patches_.push_back({.begin = static_cast<std::uint32_t>(begin),
                        .end = static_cast<std::uint32_t>(std::min(begin + patch_size_, particles))});
  }
}

void SpringArranger::join(std::uint32_t a, std::uint32_t b, const SpringLaw& law) {
  if (a == b) return;
  if (b < a) std::swap(a, b);
  Patch& patch = patches_[a / patch_size_];
  patch.loose.push_back({a, b, law});
  if (!patch.owns(b)) patches_[b / patch_size_].loose.push_back({b, a, law});
}

void SpringArranger::anchor(std::uint32_t particle, const Vec3& point, const SpringLaw& law) {
  patches_[particle / patch_size_].anchored.push_back({particle, point, law});
}

std::vector<Patch> SpringArranger::finish() {
  base::parallel_for(patches_.size(), [&](std::size_t i) {
    find_reach(patches_[i]);
    find_runs(patches_[i]);
  });
  return std::move(patches_);
}

}  // namespace phasebox::physics
