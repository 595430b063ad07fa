#pragma once

// A lane's past, for plots and trails. Its size is bounded: when it fills, its older half is thinned.

#include <glm/ext/vector_float3.hpp>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "base/vec3.hpp"
#include "step/record.hpp"

namespace phasebox::sim {

struct Trace;

/// The lane at its start, at the end of an accepted step, or just after a command.
struct Sample {
  double t = 0;
  double h = 0;  ///< The step that ended here; 0 if none did.
  step::Energy energy;
  Vec3 position{0};  ///< Of the focus particle, or else of scene::focus_variables; so are the next two.
  Vec3 velocity{0};
  Vec3 acceleration{0};
  double error = std::numeric_limits<double>::quiet_NaN();       ///< Largest difference from the reference.
  Vec3 true_position{std::numeric_limits<double>::quiet_NaN()};  ///< The reference's, of the focus.
  std::uint64_t step = 0;                                        ///< How many steps the lane had taken.
  double size = 0;                                               ///< The largest number in its state.
  double constraint_error = 0;
  std::uint64_t evaluations = 0;
  /// Points inside the step that ended here, if a straight line would hide what it did: it was long, or ended
  /// on a jump. They have only times, places, velocities and the trace's columns.
  std::shared_ptr<const Trace> way;
};

/// A point of a [[plot]] that has `at`.
struct SectionPoint {
  std::uint64_t serial = 0;  ///< Of the sample that was taken with it.
  std::uint32_t plot = 0;
  std::uint32_t curve = 0;
  double t = 0;
  double x = 0;
  double y = 0;
};

/// A histogram's expression, for each particle that moves.
struct Distribution {
  std::uint32_t plot = 0;
  std::uint32_t curve = 0;
  std::vector<double> values;
};

struct Trace {
  std::vector<Sample> samples;

  /// For each sample, the value of each caution and then of the [[plot]]s' curves; see plot_values.hpp.
  std::size_t value_count = 0;
  std::vector<double> values;

  /// For each sample, the position of each trailed particle; NaN before it existed and while it is dormant.
  std::vector<std::uint32_t> trailed;
  std::vector<glm::vec3> trail_points;

  /// For each sample, the place of each marker.
  std::size_t marker_count = 0;
  std::vector<glm::vec3> marker_points;

  /// For each sample, some elements of each row; see scene/profiles.hpp.
  std::size_t profile_count = 0;
  std::vector<float> profile_values;

  std::vector<SectionPoint> section_points;  ///< Never thinned; of very many, the latest.
  std::vector<Distribution> distributions;   ///< As they are now, and only in a frame.

  std::vector<step::RejectedTrial> rejected;  ///< The latest.
  std::vector<step::Event> events;            ///< The latest.

  /// Whether thinning has left out steps just before this sample.
  bool skips_to(std::size_t sample) const {
    return sample > 0 && samples[sample].step > samples[sample - 1].step + 1;
  }

  /// Calls visit(way, point) for the points on the way to a sample, if there is one, up to the time t.
  void on_the_way_to(std::size_t sample, double t, const auto& visit) const {
    const Trace* way = sample < samples.size() && !skips_to(sample) ? samples[sample].way.get() : nullptr;
    for (std::size_t i = 0; way != nullptr && i < way->samples.size() && way->samples[i].t <= t; ++i)
      visit(*way, i);
  }

  double value(std::size_t sample, std::size_t which) const { return values[sample * value_count + which]; }
  std::span<const float> profiles(std::size_t sample) const {
    return std::span(profile_values).subspan(sample * profile_count, profile_count);
  }
  glm::vec3 trail_point(std::size_t sample, std::size_t trail) const {
    return trail_points[sample * trailed.size() + trail];
  }
};

}  // namespace phasebox::sim
