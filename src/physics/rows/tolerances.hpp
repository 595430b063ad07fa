#pragma once

// The numbers that rods and contacts are tuned by. The only length that a scene gives is its contact
// threshold. All here are shares of that, of a radius, or of the motion, so they suit any units.

#include <cstddef>

namespace phasebox::physics::tolerance {

// Rounding.

/// Of the largest number in a problem: a few hundred roundings.
constexpr double solver_rounding = 1e-13;

/// A speed, force or direction that is this share of the largest near it is what a solve leaves of zero.
constexpr double negligible = 1e-9;

/// Of a pivot, to its diagonal entry. A mass a million times its neighbour's leaves 1e-6 of a real row.
constexpr double redundant_pivot = 1e-10;

/// The same with equal masses, for contacts that are held through a step: an angle of half a degree.
constexpr double parallel_pivot = 1e-4;

/// A rod's error, as a share of the coordinates: a few roundings, and what is accepted if Newton can do no
/// better.
constexpr double exact_fit = 2e-15;
constexpr double loose_fit = 1e-10;

// Shares of the contact threshold.

/// An overlap smaller than this is rounding.
constexpr double slop = 1e-5;

/// A point particle on a wall of no thickness would be on neither side, so the two keep this many slops
/// apart.
constexpr double skin = 8;

/// How far a moving wall's track may stray from its formula: well within what its riders may sink.
constexpr double track = 1.0 / 16;

/// A speed counts as none if it crosses this much in a step.
constexpr double creep = 0.01;

// Being crushed.

/// There is no way out if it is this many times as far, or as fast, as what closes in: a wedge of one degree.
constexpr double most_leverage = 100;

// Impacts.

/// Contacts rebound together if they close within this factor of the fastest. A slower one would pass for a
/// rigid joint, and the blow would meet two balls as one.
constexpr double together = 20;

/// A contact that parts at this share of the slowest rebound is closed.
constexpr double still = 1e-3;

/// In a round billiard a glancing ball goes on bouncing, however low. Its curve presses it to the wall by
/// this share only, so that coming to rest changes its energy in the eighth digit.
constexpr double billiard_curve = 1e-4;

/// For the friction of one blow. Each sweep takes more energy, so to stop early does no harm.
constexpr int friction_sweeps = 30;

/// Bounces of one particle in one step. A blow fades within a few in a pile that loses energy; more than a
/// few dozen are a collapse into such a pile; and in a narrowing wedge they never end.
constexpr int most_lossy_hits = 4;
constexpr int hits_of_a_collapse = 32;
constexpr int most_hits = 5000;

/// After a blow within a step, rods fly on for this many radians at a time, but at least this share of the
/// step.
constexpr double leg_turn = 0.2;
constexpr double shortest_leg = 1.0 / 8;

// What is solved exactly.

/// Contacts whose forces are found at every evaluation of f, and rows that are solved with any pattern. A
/// solve of 64 that all touch each other takes 0.1 ms.
constexpr std::size_t most_cluster_contacts = 12;
constexpr std::size_t most_exact_rows = 64;

/// Rounding may make the active set go round in a circle. This ends that.
constexpr int most_exact_solves = 500;

/// Radians in a step by which a held contact's normal or slip may turn, and its ball swing about its place.
constexpr double most_turn = 0.25;
constexpr double most_swing = 0.5;

/// Normals turn by under this many radians over a shift for which surfaces count as flat.
constexpr double flat_turn = 0.1;

// Piles. Overlaps are shares of the smaller radius.

/// The deepest overlap that a pile is left with, which cannot be seen, and what a deeper one is undone to.
constexpr double deepest_overlap = 0.047;
constexpr double undone_overlap = 0.04;

/// What is wedged with overlaps as deep as this will not get free.
constexpr double crushing_overlap = 0.15;

/// With the last step's loads to start from, 8 sweeps keep a pile of equal balls calm. They go on while
/// contacts close by `serious_closing` in a step, up to a number that bounds the step's time.
constexpr int usual_sweeps = 8;
constexpr int most_sweeps = 300;
constexpr double serious_closing = 0.003;

/// The share of its free fall that is left to a group at rest: one that can be finished, and a large one.
constexpr double small_pile_residual = 1e-7;
constexpr double large_pile_residual = 3e-5;

/// Position-based sweeps stop at this depth, or this number. They leave a slight overlap from the last step
/// alone, since to undo it would give speed.
constexpr double settled_depth = 3e-4;
constexpr int most_passes = 500;
constexpr double kept_overlap = 0.03;

}  // namespace phasebox::physics::tolerance
