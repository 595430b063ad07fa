#pragma once

#include <memory>
#include <string>

#include "analysis/spectrum.hpp"
#include "physics/model.hpp"

namespace phasebox::analysis {

struct StiffestMoment {
  double t = 0;
  Spectrum spectrum;
  std::string warning;  ///< If the true run could not be followed all the way.
};

/// Where the largest eigenvalue that counts is greatest along the true run up to `until`; the first such
/// moment, if there are several. Throws as spectrum_of does.
StiffestMoment stiffest_moment(const std::shared_ptr<const physics::Model>& model, const scene::Lane& lane,
                               double until, const Progress& progress = {});

}  // namespace phasebox::analysis
