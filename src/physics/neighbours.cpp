#include "physics/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace phasebox::physics {
namespace {

/// A thicker skin means fewer lists, but more idle pairs in each. Molecular dynamics has settled on 0.3 for a
/// cutoff of 2.5.
constexpr double skin_per_cutoff = 0.12;

bool both_fixed(const Mobility& mobility, const IndexPair& pair) {
  return mobility.moving_mass[pair.first] == 0 && mobility.moving_mass[pair.second] == 0;
}

}  // namespace

Neighbours::Neighbours(std::vector<std::uint32_t> members, std::optional<double> cutoff)
    : members_(std::move(members)), cutoff_(cutoff) {
  std::ranges::sort(members_);
  members_.erase(std::unique(members_.begin(), members_.end()), members_.end());
}

void Neighbours::update(std::span<const Vec3> x, const Mobility& mobility) {
  const double skin = skin_per_cutoff * cutoff_.value_or(0);
  std::size_t count = 0;
  bool still_good = listed_;
  present_.resize(std::max(present_.size(), members_.size()));
  for (const std::uint32_t i : members_) {
    if (!mobility.present(i) || !std::isfinite(glm::dot(x[i], x[i]))) continue;
    still_good = still_good && count < listed_at_.size() && present_[count] == i &&
                 glm::dot(x[i] - listed_at_[count], x[i] - listed_at_[count]) < skin * skin / 4;
    present_[count++] = i;
  }
  present_.resize(count);
  if (!cutoff_ || (still_good && count == listed_at_.size())) return;
  listed_ = !too_many_to_list(x, *cutoff_ + skin);
  if (listed_) make_list(x, mobility, *cutoff_ + skin);
}

double closing(std::span<const std::uint32_t> members, double stride, ConstPoints from, ConstPoints to,
               const Mobility& mobility) {
  std::vector<std::uint32_t> present(members.begin(), members.end());
  std::erase_if(present, [&](std::uint32_t i) { return !mobility.present(i); });
  const auto move_of = [&](std::uint32_t i) { return to[i] - from[i]; };
  double largest = 0;
  if (stride > 0) {
    for (const std::uint32_t i : present)
      largest = std::max(largest, 2 * glm::distance(move_of(i), move_of(present[0])) / stride);
    // That takes every pair to be close. A small scene can afford to measure the gaps.
    constexpr std::size_t many = 400;
    if (largest < 0.5 || present.size() > many) return largest;
    largest = 0;
  }
  for (std::size_t a = 1; a < present.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const Vec3 apart = from[present[a]] - from[present[b]];
      const Vec3 move = move_of(present[a]) - move_of(present[b]);
      const double squared = glm::dot(apart, apart);
      const double towards = -glm::dot(apart, move);
      // To pass at over half their distance is no closing in, however far they go.
      const bool near_miss = towards > 0 && towards * towards > 0.75 * squared * glm::dot(move, move);
      if (near_miss)
        largest = std::max(largest, glm::length(move) / std::max(std::sqrt(squared) / 2, stride));
    }
  }
  return largest;
}

/// Judged by a sample. A cutoff that takes in a whole large cloud would fill the memory.
bool Neighbours::too_many_to_list(std::span<const Vec3> x, double reach) const {
  constexpr std::size_t most_pairs = 60'000'000;  // About 2 GB, with the copies that sorting needs.
  constexpr std::size_t samples = 32;
  if (size() * size() / 2 < most_pairs) return false;
  const std::size_t stride = 1 + size() / 20'000;
  std::size_t near = 0;
  for (std::size_t k = 0; k < samples; ++k) {
    const Vec3 here = x[present_[k * size() / samples]];
    for (std::size_t j = k % stride; j < size(); j += stride) {
      const Vec3 apart = x[present_[j]] - here;
      near += glm::dot(apart, apart) < reach * reach ? stride : 0;
    }
  }
  return near * size() / samples / 2 > most_pairs;
}

void Neighbours::make_list(std::span<const Vec3> x, const Mobility& mobility, double reach) {
  std::vector<PairGrid::Ball> balls;
  balls.reserve(size());
  listed_at_.clear();
  for (const std::uint32_t i : present_) {
    balls.push_back({x[i], reach / 2, i});
    listed_at_.push_back(x[i]);
  }
  sort_pairs(grid_.overlaps_in_parts(balls), x.size());
  if (std::ranges::any_of(present_, [&](std::uint32_t i) { return mobility.moving_mass[i] == 0; }))
    std::erase_if(pairs_, [&](const IndexPair& pair) { return both_fixed(mobility, pair); });
}

/// Two counting sorts: by the second particle, and then, keeping that order, by the first.
void Neighbours::sort_pairs(std::span<const std::vector<IndexPair>> parts, std::size_t particles) {
  std::vector<std::uint32_t> by_first(particles + 1);
  std::vector<std::uint32_t> by_second(particles + 1);
  for (const auto& [first, second] : parts | std::views::join) {
    ++by_first[first + 1];
    ++by_second[second + 1];
  }
  std::partial_sum(by_first.begin(), by_first.end(), by_first.begin());
  std::partial_sum(by_second.begin(), by_second.end(), by_second.begin());
  firsts_.resize(by_first.back());
  pairs_.resize(by_first.back());
  for (const auto& [first, second] : parts | std::views::join) firsts_[by_second[second]++] = first;
  for (std::uint32_t second = 0, k = 0; second < particles; ++second) {
    for (; k < by_second[second]; ++k) pairs_[by_first[firsts_[k]]++] = {firsts_[k], second};
  }
  reached_.resize(particles);
  for (std::uint32_t first = 0, most = 0; first < particles; ++first)
    reached_[first] = most = std::max(most, by_first[first] > 0 ? pairs_[by_first[first] - 1].second + 1 : 0);
}

std::pair<std::size_t, std::size_t> Neighbours::reach(std::size_t begin, std::size_t end) const {
  if (begin == end) return {};
  return {present_[begin],
          std::max(present_[begin], listed_ ? reached_[present_[end - 1]] : present_.back() + 1)};
}

void Neighbours::visit(std::size_t begin, std::size_t end, const Mobility& mobility,
                       const std::function<void(std::span<const IndexPair>)>& visitor) const {
  if (listed_) {
    const auto first_of = [&](std::size_t k) {
      return k == size() ? pairs_.end()
                         : std::ranges::lower_bound(pairs_, present_[k], {}, &IndexPair::first);
    };
    visitor({first_of(begin), first_of(end)});
    return;
  }
  constexpr std::size_t enough = 1024;  // To repay starting a program.
  std::vector<IndexPair> some;
  for (std::size_t a = begin; a < end; ++a) {
    for (std::size_t b = a + 1; b < size(); ++b) {
      if (const IndexPair pair{present_[a], present_[b]}; !both_fixed(mobility, pair)) some.push_back(pair);
    }
    if (some.size() < enough && a + 1 < end) continue;
    visitor(some);
    some.clear();
  }
}

}  // namespace phasebox::physics
