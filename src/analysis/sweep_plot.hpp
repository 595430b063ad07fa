#pragma once

// The runs behind a [[plot]] that has `over`.

#include <mutex>
#include <string>
#include <vector>

#include "analysis/landmarks.hpp"
#include "analysis/progress.hpp"
#include "scene/sliders.hpp"
#include "sim/command.hpp"

namespace phasebox::analysis {

/// What one lane gave at one value.
struct SweptRun {
  bool done = false;
  /// For the end of the run, or for each crossing: the value of each of the plot's curves.
  std::vector<std::vector<double>> points;
  std::string trouble;  ///< Why the run did not reach its end.
};

struct SweptLane {
  std::vector<SweptRun> runs;                    ///< One for each value.
  std::vector<std::vector<Landmark>> landmarks;  ///< For each curve; they come last.

  /// True if no run has more than one point, so that a line can join them.
  bool single_valued() const;
};

struct SweepResults {
  scene::Plot plot;
  std::vector<double> values;
  std::vector<SweptLane> lanes;
  bool finished = false;
};

class PlotSweep {
 public:
  /// Of the scene's plot at this index. `until` is in place of the plot's own. Throws scene::Error.
  PlotSweep(sim::Setup setup, std::size_t plot, std::optional<double> until = std::nullopt);

  /// Makes the runs, and then finds the zeros and extremes. Throws Cancelled.
  void run(const Progress& progress = {});

  /// What has come so far, and a number that rises whenever more does. Any thread may ask at any time.
  SweepResults results() const;
  std::size_t edition() const;

  /// True if the two would make the same runs, wherever the swept slider stands.
  bool same_runs(const PlotSweep& other) const;

 private:
  sim::Setup setup_at(double value, std::size_t lane) const;
  SweptRun run_at(double value, std::size_t lane, const Progress& progress) const;
  void find_landmarks(const Progress& progress);

  sim::Setup setup_;
  std::size_t index_;
  std::optional<double> until_;
  scene::Plot plot_;
  std::vector<double> values_;
  scene::Slider slider_;

  mutable std::mutex mutex_;
  std::vector<SweptLane> lanes_;
  std::size_t edition_ = 0;
  bool finished_ = false;
};

}  // namespace phasebox::analysis
