#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/markers.hpp"
#include "sim/plot_values.hpp"
#include "step/lane.hpp"

namespace phasebox::sim {

/// A trace, with what is needed to cut it back and to go on with it under another scene.
struct Recording {
  Trace trace;
  std::vector<std::uint64_t> serials;  ///< Of the samples still kept.
  std::uint64_t taken = 0;
  std::vector<std::string> expressions;
  std::vector<scene::Plot> plots;
  std::vector<std::string> trailed_names;
  std::vector<std::string> profile_elements;
  std::vector<std::string> marker_formulas;
  std::string focus_name;

  /// Forgets all but the first `count` samples ever taken.
  void cut_to(std::uint64_t count);

  /// Makes room, leaving the newest samples as they are and one of each stretch of the older ones.
  void thin();

 private:
  void keep_only(const std::vector<std::size_t>& samples);
};

/// Writes one lane's trace.
class Recorder {
 public:
  /// Goes on with `so_far`. The lane must outlive it.
  Recorder(step::Lane& lane, std::optional<std::uint32_t> focus, Recording so_far);

  /// After a step of size h, or 0 after anything else.
  void take_sample(double h);

  /// Gives the latest sample its way, if it needs one. The variables are those that the step began with.
  void note_way(const step::Curve& curve, std::span<const double> variables);

  /// Adds to the latest sample what the reference says of its time.
  void note_error(double error, const ode::Vector& truth);

  /// A copy of the trace, with the histograms' present values.
  Trace snapshot();

  Markers& markers() { return markers_; }

  Recording recording;

 private:
  void sample_variables(Sample& sample);
  void add_to_way(Trace& way, const step::Curve& curve, double s, std::span<const double> variables);

  step::Lane& lane_;
  std::optional<std::uint32_t> focus_;
  std::vector<ode::Node> focus_variables_;
  std::vector<std::size_t> traced_slots_;
  PlotValues values_;
  Markers markers_;
};

}  // namespace phasebox::sim
