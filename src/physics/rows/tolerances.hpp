#pragma once

// The numbers that rods and contacts are tuned by. The only length that a scene gives is its contact
// threshold. All here are shares of that, of a radius, or of the motion, so they suit any units.

#include <cstddef>

namespace phasebox::physics::tolerance {

// Rounding.

/// Of the largest number in a problem: a few hundred roundings. Of the fastest speed: ten times that, since
/// an impact takes several solves. Pushes that cancel each other count by a share of their size.
constexpr double solver_rounding = 1e-13;
constexpr double speed_rounding = 1e-12;
constexpr double push_rounding = 0.1;

/// A speed, force or direction that is this share of the largest near it is what a solve leaves of zero.
constexpr double negligible = 1e-9;

/// Of a pivot, to its diagonal entry. A mass a million times its neighbour's leaves 1e-6 of a real row.
constexpr double redundant_pivot = 1e-10;

/// The same with equal masses, for contacts that are held through a step: an angle of half a degree.
constexpr double parallel_pivot = 1e-4;

/// Of a number, the step by which it is varied for a central difference: the cube root of rounding. A
/// length counts as at least a share of the coordinates, whose rounding it has.
constexpr double difference_step = 1e-5;
constexpr double coordinate_share = 1e-3;

// Rods and wires.

/// A rod's error, as a share of the coordinates: a few roundings, a few more beside contacts, and what is
/// accepted if Newton can do no better.
constexpr double exact_fit = 2e-15;
constexpr double close_fit = 4 * exact_fit;
constexpr double loose_fit = 1e-10;

/// Newton's method needs two or three iterations after a usual step. Where rods come into line it only halves
/// the error in each, and the start of a scene may be far off. A correction is halved down to `least_share`.
constexpr int newton_iterations = 50;
constexpr int assembling_iterations = 200;
constexpr double least_share = 1e-4;

/// Up to so many, an implicit method gets them worked into a dense Jacobian, which is exact. A position-based
/// one only shows their forces, and beyond so many those would cost far more than its step.
constexpr std::size_t most_dense_constraints = 12;
constexpr std::size_t most_shown_multipliers = 200;

/// Of a rod's length: a place that cannot be told from another, and how far each rod of a straight line is
/// lowered to let it buckle. Gravity bends it, unless the cosine between the two is over `upright`.
constexpr double same_place = 1e-6;
constexpr double sag = 0.3;
constexpr double upright = 0.99;

/// A line of rods that bends by this angle is slack by a few parts in a billion.
constexpr double straight = 1e-4;

/// The mouse makes a particle this much heavier, so that the others follow it. A drag is cut into strides, of
/// which some fail and are halved. A drag, like other searches, ends at `least_gain`.
constexpr double dragged_mass = 1e4;
constexpr int drag_strides = 16;
constexpr int most_strides = 40;
constexpr double least_gain = 1.0 / 300;

/// In a stride, sweeps draw the rods along, and Newton's method is quick if the place is within reach. If it
/// is missed by `out_of_reach` of a rod, those that bear a fair share of the pull are taut.
constexpr int drag_sweeps = 40;
constexpr int drag_iterations = 8;
constexpr double out_of_reach = 1e-4;
constexpr double taut_share = 0.05;

// Lengths.

/// Of the threshold. An overlap smaller than the slop is rounding. So it is at least 50 roundings of a
/// coordinate, and the threshold is raised to stay well above it.
constexpr double slop = 1e-5;
constexpr double least_slop = 1e-14;
constexpr double least_threshold = 100;

/// In slops. A point particle on a wall of no thickness would be on neither side, so the two keep a skin
/// apart. An overlap counts as cleared, a jammed particle as going deeper, and an entry as found, each well
/// within the one before.
constexpr double skin = 8;
constexpr double cleared = 1.0 / 4;
constexpr double jammed = 1.0 / 8;
constexpr double entry = 1.0 / 16;

/// In thresholds: what stands for a point's radius, and the distance in a step of a speed that counts as
/// none.
constexpr double size_of_a_point = 100;
constexpr double creep = 0.01;

/// A particle is jammed if it is this many times as deep as it is allowed to sink.
constexpr double jammed_depth = 3;

// Paths.

/// How far a moving wall's track may stray from its formula, in thresholds: well within what its riders may
/// sink. A piece is probed off its middle, where a whole number of swings would hide.
constexpr double track = 1.0 / 16;
constexpr double track_probe = 0.382;

/// Enough for some hundreds of swings in a step. What is still no cubic over this share of a step is a jump.
constexpr std::size_t most_pieces = 4096;
constexpr double shortest_piece = 1e-9;

/// An entry takes about five clips. Each piece is at least this share of the last, so that a path that leaves
/// a surface gets going. An entry is set back along a tangent only by a share of the way to it.
constexpr int most_clips = 500;
constexpr double clip_shrink = 0.25;
constexpr double overshoot = 1e-3;

// Finding pairs.

/// So few balls are tested against each other, and so is one of this many times the mean radius. The grid
/// covers a sample of the others with a margin, in no more cells than are quick to clear.
constexpr std::size_t few_balls = 24;
constexpr double oversized = 3;
constexpr std::size_t grid_samples = 64;
constexpr double grid_margin = 0.1;
constexpr double cells_a_ball = 4;

/// Fewer balls are not worth moving to another core. So many copies, or tests, last as long as a load from
/// memory.
constexpr std::size_t balls_a_task = 16'384;
constexpr std::size_t balls_ahead = 32;
constexpr std::size_t pairs_ahead = 16;
constexpr std::size_t rows_ahead = 16;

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

/// For the friction of one blow. To stop early adds no energy.
constexpr int friction_sweeps = 30;

/// These bound one instant: its rebounds to some tens of milliseconds, or to about one where they lose
/// energy, and its log to some megabytes. The hits of one step are kept within about a second.
constexpr std::size_t most_rounds(std::size_t contacts, bool elastic) {
  return elastic ? 200 + 3'000'000 / (contacts * contacts * contacts) : 16 + 2000 / contacts;
}
constexpr std::size_t most_logged = 100'000;
constexpr std::size_t most_responses(std::size_t particles) { return 500'000 + 10 * particles; }

/// Bounces of one particle in one step. A blow fades within a few in a pile that loses energy; more than a
/// few dozen are a collapse into such a pile; and in a narrowing wedge they never end.
constexpr int most_lossy_hits = 4;
constexpr int hits_of_a_collapse = 32;
constexpr int most_hits = 5000;

// Overlaps.

/// Parting two particles may push one into a third, and leaving one wall may enter another. These rounds are
/// for a scene's start (with no gain), for a step, and for one particle. The next step does the rest.
constexpr int clearing_rounds = 16;
constexpr int settling_rounds = 6;
constexpr int confining_rounds = 8;
constexpr int projection_sweeps = 100;

// What is solved exactly.

/// Contacts whose forces are found at every evaluation of f, and rows that are solved with any pattern. A
/// solve of 64 that all touch each other takes 0.1 ms. To order only a few costs more than it saves.
constexpr std::size_t most_cluster_contacts = 12;
constexpr std::size_t most_exact_rows = 64;
constexpr std::size_t few_rows = 8;

/// Letting go of all that pull mostly finishes within a few rounds. Rounding may make the active set go round
/// in a circle. Two refinements after a solve take out what is added to its diagonal.
constexpr int bold_rounds = 12;
constexpr int most_exact_solves = 500;
constexpr int refinements = 3;

/// The friction of resting contacts is found to this share of their accelerations, or else they are wedged.
/// One that is left with a thousand times that is stuck. No force stops a slip at `unstoppable` times them.
constexpr double rest_residual = 1e-10;
constexpr int rest_sweeps = 25;
constexpr int most_rest_sweeps = 200;
constexpr double stuck = 1000 * rest_residual;
constexpr double unstoppable = 1e12;

/// Radians in a step by which a struck rod, or a held contact's normal or slip, may turn, and its ball swing
/// about its place.
constexpr double most_turn = 0.25;
constexpr double most_swing = 0.5;

/// Landing on a change of rest halves everybody's step some ten times. That is worth it for a few dozen
/// groups, but not for the hundreds of a cloth. Holding a cluster exactly is worth four halvings.
constexpr std::size_t most_watched = 64;
constexpr double shortest_held = 1.0 / 16;

/// A driving force can rise past a contact's limit and fall again within a step, so it is sampled.
constexpr int strain_samples = 4;

// Piles. Overlaps and margins are shares of the smaller radius.

/// A deep pile can squeeze a ball out with many times its weight. So neighbours are listed within this many
/// times a step's free fall, or the walls' advance, between these bounds; and walls and the pairs of a
/// position-based step within margins of their own.
constexpr double pile_margin = 15;
constexpr double least_margin = 1.0 / 20;
constexpr double most_margin = 1.0 / 3;
constexpr double wall_margin = 0.5;
constexpr double sweep_margin = 0.1;

/// Radians by which a normal turns over a shift for which surfaces count as flat, and over a move too short
/// to ask where along it two balls meet.
constexpr double flat_turn = 0.1;
constexpr double short_move = 0.02;

/// The deepest overlap that a pile is left with, which cannot be seen, and what a deeper one is undone to, in
/// a few rounds since surfaces curve. Those shifts reach no contact with more than `shift_room`.
constexpr double deepest_overlap = 0.047;
constexpr double undone_overlap = 0.04;
constexpr double shift_residual = undone_overlap / 100;
constexpr int shift_rounds = 3;
constexpr double shift_room = 0.25;

/// Spare energy undoes overlaps down to this, if it is at least `least_lift` of what lifts all by the
/// deepest.
constexpr double unnoticed_overlap = undone_overlap / 4;
constexpr double least_lift = 1e-4;

/// A position-based step leaves this much from the last alone.
constexpr double kept_overlap = 0.03;

/// What is wedged with overlaps as deep as this will not get free.
constexpr double crushing_overlap = 0.15;

/// With the last step's loads to start from, 8 sweeps keep a pile of equal balls calm. They go on while one
/// contact in so many closes by `serious_closing` in a step, up to a number that bounds the step's time.
/// Judging a sweep costs a third as much as making it.
constexpr int usual_sweeps = 8;
constexpr int most_sweeps = 300;
constexpr double serious_closing = 0.003;
constexpr std::size_t rows_a_serious_one = 1000;
constexpr int sweeps_a_check = 4;

/// Once one contact in so many has nearly used up its overlap, less closing is serious.
constexpr double squeezed_overlap = 0.9 * undone_overlap;
constexpr std::size_t rows_a_squeezed_one = 50;
constexpr double stricter = 10;

/// The share of its free fall that is left to a group at rest: one that can be finished, and a large one.
constexpr double small_pile_residual = 1e-7;
constexpr double large_pile_residual = 3e-5;

/// Friction that unfinished sweeps leave at this share of its limit is sliding.
constexpr double sliding = 0.999;

}  // namespace phasebox::physics::tolerance
