#pragma once

// Reading a lesson's live numbers and points off a frame.

#include <deque>
#include <functional>

#include "expr/expression.hpp"
#include "sim/frame.hpp"

namespace phasebox::sim {

/// One lane at the clock, or at the end of one of its steps.
struct Reading {
  const LaneFrame* lane = nullptr;  ///< Null if there is no such lane, or it has not got there yet.
  std::size_t sample = 0;           ///< Of its trace: that step's, or the last that the clock has passed.
  bool at_clock = true;
};

/// By default the first lane, at the clock.
Reading reading_at(const Frame& frame, const scene::Moment& moment);

/// The start and every step up to the clock, as far as the trace still holds them.
std::vector<Reading> readings_of_steps(const Frame& frame, std::size_t lane);

/// NaN where the trace does not say.
Vec3 position_at(const Frame& frame, const Reading& reading, std::uint32_t particle);

/// An expression of the scene's names and scene::run_names. It gives NaN for what cannot be known.
class Gauge {
 public:
  /// The frame must outlive it.
  Gauge(const Frame& frame, std::string_view text);
  Gauge(const Gauge&) = delete;
  Gauge& operator=(const Gauge&) = delete;

  double operator()(const Reading& reading, double s = 0);

  /// Whether it may differ from lane to lane.
  bool reads_lane() const { return reads_lane_; }
  bool reads_s() const { return reads_s_; }

 private:
  struct Input {
    std::function<double(const Reading&)> read;
    double value = 0;
  };

  std::deque<Input> inputs_;
  double s_ = 0;
  bool reads_lane_ = false;
  bool reads_s_ = false;
  std::optional<expr::Expression> expression_;
};

/// The text with each `{=...}` replaced by its value. `context` stands for whatever a number leaves open.
std::string with_live_numbers(std::string_view text, const Frame& frame, const Reading& context);
std::string with_live_numbers(std::string_view text, const Frame& frame);

/// `context`, but for what the moment says.
Reading reading_within(const Frame& frame, const Reading& context, const scene::Moment& moment);

}  // namespace phasebox::sim
