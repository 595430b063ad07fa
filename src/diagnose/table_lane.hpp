#pragma once

// A table as one more lane, with the plots, the error and the energy of any other.

#include <memory>
#include <string>
#include <vector>

#include "diagnose/evidence.hpp"
#include "diagnose/verdict.hpp"
#include "scene/track.hpp"

namespace phasebox::diagnose {

/// The table's first `rows` rows. `author`, if any, is a program that gives them all, and so knows the
/// unknowns that were not printed. Without one, a velocity comes from the differences of its position.
scene::Track track_of(const Table& table, const Reading& reading, std::size_t rows,
                      const physics::Model& model, const Program* author, Effort& effort);

/// The rows round the first bad one, in the column that differs most there.
Verdict::Excerpt excerpt_of(const Evidence& evidence, const Reading& reading, const Program& standard,
                            std::size_t first_bad_row, Effort& effort);

/// The lane of a verdict that has a track.
scene::Lane lane_of(const Verdict& verdict, const std::string& path, const std::vector<std::string>& columns);

}  // namespace phasebox::diagnose
