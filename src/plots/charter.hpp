#pragma once

// What every plot of a run has in common: a series for each lane, the reference, the ghost of an earlier run,
// the time axis and its marks.

#include <functional>
#include <string>

#include "plots/health.hpp"
#include "plots/plot.hpp"

namespace phasebox::plots {

inline constexpr output::Color neutral_color = 0x8A93A3;
inline constexpr output::Color error_color = 0xE8603C;
inline constexpr output::Color good_color = 0x2DB58A;

/// A value at one of a trace's samples.
using Reading = std::function<double(const sim::Trace&, std::size_t)>;

Reading of_sample(std::function<double(const sim::Sample&)> read);

/// One of the values that the trace keeps for cautions and [[plot]]s.
Reading of_column(std::size_t column);

/// One curve in every lane.
struct Curve {
  Reading y;
  Reading x;  ///< The time, if left empty.
  output::SeriesKind kind = output::SeriesKind::line;
  bool with_reference = true;
  bool inside_steps = false;  ///< It can be read on a sample's way too.
};

/// Makes the charts of one frame. All that it is given must outlive it.
class Charter {
 public:
  Charter(const sim::Frame& frame, const Options& options, const scene::View& view, const scene::Axes& axes);

  const sim::Frame& frame() const { return frame_; }
  const scene::Scene& scene() const { return *frame_.scene; }
  const Options& options() const { return options_; }
  const scene::Axes& axes() const { return axes_; }
  const Health& health() const { return health_; }
  std::size_t selected_lane() const;
  bool shows_reference() const { return view_.reference && frame_.reference; }

  /// An empty chart whose x is the time, marked where something was changed and where a lane blew up.
  output::Chart timeline(std::string title, output::Axis y, std::optional<std::size_t> only_lane = {}) const;

  /// The same, with a curve on it.
  output::Chart against_time(std::string title, output::Axis y, const Curve& curve) const;

  void add_lanes(output::Chart& chart, const Curve& curve) const;

 private:
  void add_ghosts(output::Chart& chart, const Curve& curve) const;

  const sim::Frame& frame_;
  const Options& options_;
  const scene::View& view_;
  const scene::Axes& axes_;
  Health health_;
};

/// Fills a series with a curve's points, up to the clock.
output::Series traced(output::Series series, const sim::Trace& trace, double clock, const Curve& curve);

/// How the true solution is drawn: wide and grey, under the lanes.
output::Series reference_series(bool dark);

}  // namespace phasebox::plots
