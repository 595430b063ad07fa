#pragma once

#include <memory>
#include <string>

#include "analysis/spectrum.hpp"
#include "step/lane.hpp"

namespace phasebox::analysis {

struct StiffestMoment {
  double t = 0;
  Spectrum spectrum;
  step::LaneState state;
  std::string warning;  ///< If the true run could not be followed all the way.
};

/// Where the largest eigenvalue that counts is greatest along the true run up to `until`; the first such
/// moment, if there are several. Throws as spectrum_of does.
StiffestMoment stiffest_moment(const std::shared_ptr<const physics::Model>& model, const scene::Lane& lane,
                               double until, const Progress& progress = {});

/// The spectrum of one lane's own equation at that moment, if it is not that of the true run: feedback and
/// penalty springs add modes, and a position-based method steps only some forces.
std::optional<Spectrum> own_spectrum(const std::shared_ptr<const physics::Model>& model,
                                     const scene::Lane& settings, const integrators::Method& method,
                                     const StiffestMoment& moment, const Progress& progress = {});

}  // namespace phasebox::analysis
