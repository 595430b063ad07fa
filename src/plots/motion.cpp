// The plots of one coordinate of the particle that is followed or, with no particles, of a variable.

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <limits>

#include "plots/axes.hpp"
#include "plots/charter.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"

namespace phasebox::plots {
namespace {

using Quantity = Vec3 sim::Sample::*;

/// The coordinate, or its first or second derivative in time.
struct Component {
  output::Axis axis;
  Reading read;
};

Component component(const Charter& charter, std::size_t derivative) {
  constexpr std::array<Quantity, 3> quantities{&sim::Sample::position, &sim::Sample::velocity,
                                               &sim::Sample::acceleration};
  constexpr std::array prefixes{"", "v", "a"};
  constexpr std::array primes{"", "′", "″"};
  const int axis = followed_axis(charter.frame(), charter.axes());
  const std::optional<std::uint32_t> focus = charter.frame().focus;
  const std::vector<std::string> names = scene::focus_names(charter.scene());
  const std::string name = names.empty() ? "x" : names.at(static_cast<std::size_t>(axis));
  const std::string label =
      focus ? scene::particle_name(charter.scene(), *focus) + "." + prefixes.at(derivative) + name
            : name + primes.at(derivative);
  const scene::View& view = charter.scene().view;
  std::string unit = focus ? view.length_unit : "";
  if (!unit.empty() && derivative > 0)
    unit = view.time_unit.empty() ? "" : unit + "/" + view.time_unit + (derivative == 2 ? "²" : "");
  return {{.label = label, .unit = unit},
          of_sample([quantity = quantities.at(derivative), axis](const sim::Sample& s) {
            return (s.*quantity)[axis];
          })};
}

output::Chart phase_chart(const Charter& charter) {
  const Component x = component(charter, 0);
  const Component v = component(charter, 1);
  output::Chart chart{.title = "Phase", .x = x.axis, .y = v.axis};
  charter.add_lanes(chart, {.y = v.read, .x = x.read, .inside_steps = true});
  // Where both axes have much the same size, a circle should look like one.
  const output::Range across = framed_extent(chart, output::Along::x);
  const output::Range up = framed_extent(chart, output::Along::y);
  const double ratio = (across.max - across.min) / (up.max - up.min);
  chart.equal_scale = ratio > 0.5 && ratio < 2;
  return chart;
}

output::Chart jerk_chart(const Charter& charter) {
  const Reading jerk = [read = component(charter, 2).read](const sim::Trace& trace, std::size_t i) {
    if (i == 0 || trace.skips_to(i) || !(trace.samples[i].t > trace.samples[i - 1].t))
      return std::numeric_limits<double>::quiet_NaN();
    return (read(trace, i) - read(trace, i - 1)) / (trace.samples[i].t - trace.samples[i - 1].t);
  };
  const std::string label = charter.frame().focus ? std::string("jerk along ") +
                                                        "xyz"[followed_axis(charter.frame(), charter.axes())]
                                                  : component(charter, 0).axis.label + "‴";
  output::Chart chart = charter.against_time(
      "Jerk", {label}, {.y = jerk, .kind = output::SeriesKind::stairs, .with_reference = false});
  chart.caption = "change of acceleration ÷ step";
  return chart;
}

Plot of_motion(const char* title, const char* tooltip, std::function<output::Chart(const Charter&)> draw) {
  return {
      .title = title,
      .tooltip = tooltip,
      .group = Group::motion,
      .suits =
          [](const sim::Frame& frame) { return frame.focus || !scene::focus_names(*frame.scene).empty(); },
      .draw = std::move(draw)};
}

Plot of_derivative(const char* title, const char* tooltip, std::size_t derivative) {
  return of_motion(title, tooltip, [=](const Charter& charter) {
    const Component plotted = component(charter, derivative);
    return charter.against_time(title, plotted.axis, {.y = plotted.read, .inside_steps = true});
  });
}

}  // namespace

int followed_axis(const sim::Frame& frame, const scene::Axes& axes) {
  const std::vector<std::string> names = scene::focus_names(*frame.scene);
  if (const auto chosen = std::ranges::find(names, axes.coordinate); chosen != names.end())
    return static_cast<int>(chosen - names.begin());
  if (!frame.focus) return 0;
  for (const Quantity quantity : {&sim::Sample::acceleration, &sim::Sample::velocity}) {
    if (quantity == &sim::Sample::acceleration && frame.scene->tracers) continue;
    for (const sim::Sample& sample : frame.lanes.front().trace.samples) {
      const Vec3 size = glm::abs(sample.*quantity);
      if (size.x + size.y + size.z > 0)
        return size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    }
  }
  return 0;
}

namespace builtin {

Plot phase() {
  return of_motion("Phase", "Velocity against position. Click a particle to follow it.", phase_chart);
}

Plot position() { return of_derivative("Position", "The followed particle's position against time.", 0); }

Plot velocity() { return of_derivative("Velocity", "The followed particle's velocity against time.", 1); }

Plot acceleration() {
  return of_derivative("Acceleration", "The followed particle's acceleration at the end of each step.", 2);
}

Plot jerk() {
  return of_motion("Jerk", "How fast the acceleration changes. Methods err most where this is large.",
                   jerk_chart);
}

}  // namespace builtin
}  // namespace phasebox::plots
