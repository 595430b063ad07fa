#pragma once

#include <algorithm>
#include <string>

#include "output/scale.hpp"
#include "plots/plot.hpp"
#include "sim/open.hpp"
#include "sim/sandbox.hpp"

namespace phasebox::plots {

inline sim::Frame run_to(const scene::Document& document, double t, const sim::Watch& watch = {}) {
  sim::Sandbox sandbox{sim::Setup(document)};
  sandbox.watch(watch);
  sandbox.advance(t);
  return sandbox.frame();
}

inline sim::Frame run_text(const std::string& text, double t, const sim::Watch& watch = {}) {
  return run_to(sim::checked_document(text, "test.toml"), t, watch);
}

inline output::Chart builtin_chart(const std::string& scene, const char* plot, double t,
                                   const sim::Watch& watch = {}) {
  return run_chart(plot, run_to(sim::open_builtin(scene), t, watch)).value();
}

/// How high each of a series' points is drawn, from 0 at the foot of the plot to 1 at its top.
inline std::vector<double> heights(const output::Chart& chart, std::size_t series) {
  const output::Scale scale(chart, output::Along::y);
  std::vector<double> shares = chart.series.at(series).y;
  for (double& share : shares) share = scale.share(share);
  return shares;
}

inline bool wholly_in_view(const output::Chart& chart, std::size_t series) {
  return std::ranges::all_of(heights(chart, series), [](double share) { return share >= 0 && share <= 1; });
}

/// The share of the plot's height that a series takes up.
inline double height_used(const output::Chart& chart, std::size_t series) {
  const auto [low, high] = std::ranges::minmax(heights(chart, series));
  return high - low;
}

/// x'' = -x from x = 1 at rest, whose energy is 1/2.
inline std::string oscillator(const std::string& lanes, const std::string& more = "") {
  return lanes + R"(
[[particle]]
name = "p"
position = [1, 0]
[[spring]]
from = [0, 0]
to = "p"
stiffness = 1
rest_length = 0
)" + more;
}

/// A pendulum on a spring, let go level with its pivot: its energy is 0.
inline constexpr const char* level_pendulum = R"(
simulation.methods = ["euler", "backward-euler", "rk4"]
world.gravity = [0, -9.8]
particle = [{ name = "bob", position = [1, 0] }]
spring = [{ from = [0, 0], to = "bob", stiffness = 60 }]
)";

}  // namespace phasebox::plots
