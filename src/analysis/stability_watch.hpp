#pragma once

// A nonlinear scene's eigenvalues change as it moves, so a verdict on its start says little. This follows one
// lane, and keeps its spectrum now and at its worst step so far.

#include <memory>
#include <optional>

#include "analysis/spectrum.hpp"
#include "step/lane.hpp"

namespace phasebox::analysis {

/// One step of a lane, linearised where it begins.
struct JudgedStep {
  double t = 0;
  double h = 0;
  double size = 0;  ///< Of the state.
  bool is_first = false;
  double growth = 0;
  Complex lambda;  ///< The largest eigenvalue that counts; 0 if none does.
  std::shared_ptr<const Spectrum> spectrum;
};

/// A value, so that a copy can be moved on in the background.
class StabilityWatch {
 public:
  explicit StabilityWatch(std::size_t most_coordinates = exact_coordinates)
      : most_coordinates_(most_coordinates) {}

  /// Moves on to the state `now`. A lane can blow up between two calls, so the steps since the last one are
  /// taken again by `scout`, a lane like it that stands at the scene's start. With `from_start` false, what
  /// came before the first call is left out. Throws as spectrum_of does.
  void follow(step::Lane& scout, const step::LaneState& now, bool from_start, const Progress& progress = {});

  /// The step to judge the lane by: its next, or if it has blown up, the one that did it. Call follow first.
  const JudgedStep& present() const { return blown_up_ ? worst_ : latest_; }
  const JudgedStep& worst() const { return worst_; }
  bool blown_up() const { return blown_up_; }

 private:
  void judge(step::Lane& lane, const Progress& progress);
  bool ruined() const;

  std::size_t most_coordinates_;
  std::optional<step::LaneState> last_;
  JudgedStep latest_, worst_;
  bool blown_up_ = false;
};

}  // namespace phasebox::analysis
