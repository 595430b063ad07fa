#pragma once

// The most that a scene may hold. Past these it is refused at once, before it can exhaust a laptop.

#include <cstddef>

namespace phasebox::scene::limits {

constexpr std::size_t file_bytes = std::size_t{64} << 20;
constexpr std::size_t text_bytes = std::size_t{1} << 20;
constexpr std::size_t values = 5'000'000;  ///< Numbers, texts, lists and tables in one file.
constexpr std::size_t nesting = 16;        ///< Of brackets, and of the parts of a dotted key.
constexpr std::size_t particles = 4'000'000;
constexpr std::size_t row_elements = 1'000'000;  ///< Of all rows of unknowns together.
constexpr std::size_t springs = 1'000'000;       ///< Listed one by one; a grid's do not count.
constexpr std::size_t walls = 100'000;           ///< And as many pieces of scenery.
constexpr std::size_t tables = 1000;             ///< Of each other kind, parameters, and formulas.
constexpr std::size_t pair_potentials = 100;     ///< Each has a neighbour list of its own in every lane.
constexpr std::size_t lanes = 64;
constexpr std::size_t methods = 64;
constexpr std::size_t stages = 32;               ///< Of a tableau.
constexpr std::size_t steps = 12;                ///< That a multistep method spans.
constexpr std::size_t lines = 200;               ///< Of a `do`, a `step` or a `start`.
constexpr std::size_t curves = 16;               ///< Of one plot.
constexpr int runs = 10'000;                     ///< Of one sweep.
constexpr std::size_t sweep_points = 1'000'000;  ///< Of all its runs together, for each lane.
constexpr std::size_t name_bytes = 200;
constexpr std::size_t problems = 200;  ///< Reported at once.

}  // namespace phasebox::scene::limits
