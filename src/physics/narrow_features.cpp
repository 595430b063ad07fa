#include "physics/narrow_features.hpp"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>

namespace phasebox::physics {
namespace {

/// From a nucleus to a galaxy, in metres.
constexpr double nearest = 1e-16;
constexpr double furthest = 1e21;

/// Two distances whose ratio is nearer to 1 than this are the same.
constexpr double same = 1e-13;

/// No pair may close by over half its distance in a step, which resolves a feature that is this share as
/// wide.
constexpr double narrow = 0.125;

/// A part that repeats itself for ever is surveyed from the inside out, until it has had this many.
constexpr int most_pieces = 2000;

}  // namespace

NarrowFeatures::NarrowFeatures(const expr::Tree& potential)
    : listing_(std::span(&potential, 1)), values_(listing_.size()) {
  for (const expr::Instruction& step : listing_.instructions) {
    if (listing_.is_polynomial(step)) continue;
    pieces_left_ = most_pieces;
    survey(step.result, nearest, furthest, 1e-3 * bound(step.result, nearest, furthest).width());
  }
  std::ranges::sort(distances_);
  const auto repeats =
      std::ranges::unique(distances_, [](double a, double b) { return b - a < 4 * same * b; });
  distances_.erase(repeats.begin(), repeats.end());
}

expr::Interval NarrowFeatures::bound(expr::Id part, double from, double to) {
  for (std::size_t i = 0; i < listing_.inputs.size(); ++i) {
    const expr::Node& input = listing_.inputs[i];
    values_[i] = input.op == expr::Op::number ? expr::Interval(input.number) : expr::Interval(from, to);
  }
  for (const expr::Instruction& step : listing_.instructions) values_[step.result] = step.perform(values_);
  return values_[part];
}

/// A stretch is split for as long as much of the part's range lies within an eighth of it.
void NarrowFeatures::survey(expr::Id part, double from, double to, double negligible) {
  const double range = bound(part, from, to).width();
  if (!(range > 0 && range >= negligible) || --pieces_left_ < 0) return;
  if (to - from < same * to) return distances_.push_back(to);
  constexpr std::size_t eight = 8;
  std::array<double, eight + 1> ends{from};
  bool is_even = true;
  for (std::size_t k = 1; k <= eight; ++k) {
    ends[k] = k == eight ? to : from * std::pow(to / from, static_cast<double>(k) / eight);
    is_even = is_even && !(bound(part, ends[k - 1], ends[k]).width() >= 0.4 * range);
  }
  if (is_even && to - from < narrow * to) distances_.insert(distances_.end(), {from, to});
  for (std::size_t k = 0; !is_even && k < eight; ++k) survey(part, ends[k], ends[k + 1], negligible);
}

double NarrowFeatures::leap(const Vec3& apart, const Vec3& move) const {
  const double length = glm::length(move);
  if (length == 0) return 0;
  const double start = glm::length(apart);
  const double closest =
      glm::length(apart + std::clamp(-glm::dot(apart, move) / (length * length), 0.0, 1.0) * move);
  const auto first = std::ranges::lower_bound(distances_, closest);
  const auto here = std::ranges::lower_bound(distances_, start);
  const auto last = std::ranges::lower_bound(distances_, glm::length(apart + move));
  // It may go half way from the next distance to the one after.
  if (here - first >= 2) return length / (start - (here[-1] + here[-2]) / 2);
  return last - here >= 2 ? length / ((here[0] + here[1]) / 2 - start) : 0;
}

}  // namespace phasebox::physics
