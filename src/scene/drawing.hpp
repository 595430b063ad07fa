#pragma once

// What a lesson draws on the scene, and the live numbers in its words.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phasebox::scene {

/// Which state of the race something is read from. What is left open is decided by where it stands.
struct Moment {
  std::optional<std::size_t> step;  ///< The end of this step; 0 is the start.
  std::optional<std::size_t> lane;  ///< From 0.

  bool operator==(const Moment&) const = default;
};

/// A particle, or else live expressions for x, y and z.
struct DrawnPoint {
  std::string particle;
  std::array<std::string, 3> position{"0", "0", "0"};
  Moment moment;

  bool operator==(const DrawnPoint&) const = default;
};

struct Drawing {
  enum class Shape { label, arrow, span, line, zone, circle };
  static constexpr std::array<std::string_view, 6> shape_words{"label", "arrow", "span",
                                                               "line",  "zone",  "circle"};

  Shape shape = Shape::label;
  std::vector<DrawnPoint> points;
  std::string text;
  std::string radius;  ///< Live. Without one a circle is a dot.
  std::string when;    ///< Live. It is drawn where this is not 0; if empty, always.
  Moment moment;
  bool each_step = false;
  std::optional<std::array<double, 2>>
      range;  ///< A point that names `s` is a curve, as `s` runs through this.
  bool dashed = false;
  bool answer = false;  ///< It waits for the slide's answer.
  std::optional<std::uint32_t> color;

  bool operator==(const Drawing&) const = default;
};

/// `SUBJECT at step 1 in lane 2 to 6 digits`, with any of the three endings in any order.
struct Qualified {
  std::string_view subject;
  Moment moment;
  std::optional<int> digits;
};

Qualified read_qualified(std::string_view text);

/// A `{=...}` in a text.
struct LiveNumber {
  std::string_view whole;  ///< With its braces. Both views lie within the text.
  Qualified inside;
};

std::vector<LiveNumber> live_numbers_in(std::string_view text);

/// The parts of "x + 1, max(y, 0)".
std::vector<std::string_view> split_coordinates(std::string_view text);

/// What a live number or a drawing sees besides the scene's own names, which win over these.
inline constexpr std::array<std::string_view, 11> run_names{
    "h",      "dt",      "steps",        "rejected", "evaluations", "events",
    "energy", "energy0", "energy_error", "error",    "threshold"};

}  // namespace phasebox::scene
