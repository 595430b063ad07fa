#pragma once

// The small numbers of a step, each with its reason.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace phasebox::step::tolerances {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// An unknown may be off by this many roundings of its size. A value that this could put on either side of
/// zero has not crossed.
constexpr double roundings = 16;

/// An instant is the time within which a step of length h lands on an event: well above the rounding of t,
/// and far below any method's error.
inline double instant(double t, double h) { return 4 * roundings * epsilon * std::abs(t) + 1e-12 * h; }

/// A step halved this often is an instant. A value that is still not near zero must jump across it.
constexpr int most_halvings = 40;

/// A bounce lower than this many times the rounding of its height has died away. Each landing is off by about
/// that rounding, so far lower ones could feed on it for ever.
constexpr double least_bounce = 1e6;
constexpr double least_single_bounce = 100;  ///< Single precision has not so many digits to spare.

/// The rounding of a load, as a share of its range. It is the quotient of two differences.
constexpr double of_load = 1e3 * epsilon;

/// This share of dt is a hop: so short that the slope alone gets it right, and that a method which divides by
/// h does not.
constexpr double hop = 1e-9;

/// This share of dt is short enough to see which way something goes, and long enough to show above rounding.
constexpr double probe = 1e-3;

/// No step can resolve what is this near, as a spike that blows up is, so it is due at once. Where t is so
/// large that instants are long, it is still only a sliver of dt.
inline double due_within(double instant, double dt) { return std::clamp(probe * dt, instant, 1e4 * instant); }

/// Where no stage may lie beyond a place, and the way there is only foreseen as a straight line, a step goes
/// this share of it.
constexpr double approach = 0.8;

/// A lane has diverged beyond this. Squares and cubes of it are still finite, so its energy can be shown.
constexpr double largest_value = 1e100;

/// A lane that makes this many trials and gets almost nowhere has stalled.
constexpr std::uint64_t most_trials_without_headway = 1'000'000;

/// This many firings or fresh starts at one instant are a circle of conditions that set each other off. A
/// heavy ball that lands on a light one takes tens of thousands to stop.
constexpr int most_firings = 100'000;

}  // namespace phasebox::step::tolerances
