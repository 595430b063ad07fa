#pragma once

// The one search for a crossing. A value is bounded over a piece of the step's curve: a piece whose bounds
// keep to one side holds no crossing, one in which the value is monotonic holds at most one, and any other is
// split. So none is missed, however brief.

#include "physics/quantity.hpp"
#include "step/sizes.hpp"
#include "step/trial.hpp"

namespace phasebox::step {

class Present;

/// A value along a trial, at shares of it from 0 to 1. Rates are by time.
class Signal {
 public:
  virtual ~Signal() = default;

  virtual double value(double s) = 0;
  virtual double rate(double s) = 0;
  virtual expr::Interval values(double from, double to) = 0;
  virtual expr::Interval rates(double from, double to) = 0;

  /// How far rounding alone could move it, near this edge.
  virtual double rounding(double edge) = 0;

  bool only_time = false;      ///< It reads nothing else, so the curve is exact.
  std::optional<int> samples;  ///< If set, it is looked at only at the ends of this many equal parts.
};

/// A quantity along a trial's curve.
class Track final : public Signal {
 public:
  Track(Present& now, const Curve& curve, const Trial& trial, physics::Quantity& quantity,
        std::uint32_t row = 0);

  Track of(physics::Quantity& other) const { return {*this, other}; }

  /// True if it is exactly this at both ends, and at a point off the centre.
  bool stays_at(double level) { return value(0) == level && value(0.47) == level && value(1) == level; }

  double value(double s) override { return value_of(quantity_, s); }
  double value_of(physics::Quantity& other, double s);
  double rate(double s) override;
  expr::Interval values(double from, double to) override;
  expr::Interval rates(double from, double to) override;
  double rounding(double edge) override;

  /// The state at a share of the curve, and bounds on it between two.
  struct Point;
  struct Piece;

 private:
  Track(const Track& along, physics::Quantity& other)
      : now_(along.now_), curve_(along.curve_), end_(along.end_), quantity_(other), row_(along.row_) {}

  double time(double s) const { return s == 1 ? end_ : curve_.time(s); }

  Present& now_;
  const Curve& curve_;
  double end_;
  physics::Quantity& quantity_;
  std::uint32_t row_;
  std::optional<expr::Interval> whole_;
};

struct Track::Point final : physics::StateOf<double> {
  Point(const Curve& along, double share, double time, std::span<const double> held)
      : StateOf(time, 1, held), curve(along), s(share) {}

  double value(std::size_t i) const override { return curve.value(i, s); }
  double rate(std::size_t i) const override { return curve.rate(i, s); }

  const Curve& curve;
  double s;
};

struct Track::Piece final : physics::StateOf<expr::Interval> {
  Piece(const Curve& along, double first, double last, expr::Interval times, std::span<const double> held)
      : StateOf(times, expr::Interval(1), held), curve(along), from(first), to(last) {}

  expr::Interval value(std::size_t i) const override { return curve.value(i, from, to); }
  expr::Interval rate(std::size_t i) const override { return curve.rate(i, from, to); }

  const Curve& curve;
  double from;
  double to;
};

/// The side of an edge that a value is on.
struct Limit {
  double edge = 0;
  int side = 1;
  bool closed = false;  ///< The edge itself belongs to it.

  double gap(double value) const { return side * (value - edge); }
  Limit moved_out(double by) const { return {edge - side * by, side}; }
  Limit opposite() const { return {edge, -side}; }
};

/// The first share, from `from` on, at which the signal is beyond the limit.
std::optional<double> first_breach(Signal& signal, const Limit& limit, const Trial& trial, double from = 0);

struct Crossing {
  std::optional<double> share;
  Verdict verdict;  ///< That of a lane that is to land on it.
};

/// The first crossing of a limit, by more than rounding. A value that starts beyond it, as a bounce leaves
/// one, crosses only by sinking deeper, or after it has come back.
Crossing first_crossing(Signal& signal, const Limit& limit, const Present& now, const Trial& trial,
                        double from = 0);

/// The verdict of a lane that is to land just beyond this share.
Verdict land_at(double share, const Trial& trial);

/// The same for the first jump in a signal.
Verdict first_jump(Signal& signal, const Present& now, const Trial& trial);

/// True if a quantity is heading for a limit, and nearer to it than any step can resolve.
bool is_due(Present& now, physics::Quantity& quantity, std::uint32_t row, const Limit& limit);

/// True if a quantity that is on the edge of a limit is pressed out of it, and moves in too slowly to get
/// clear of rounding.
bool dies_away(Present& now, physics::Quantity& quantity, std::uint32_t row, const Limit& limit);

/// True if a quantity is zero all along a surface that a particle rests on, as hypot(x, y) - 1 is in a bowl.
/// The step's curve strays from that, but the motion does not.
bool restates_contact(Present& now, physics::Quantity& quantity, std::uint32_t row = 0, double edge = 0);

/// -1, 0 or 1; 0 for NaN.
inline int sign_of(double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

}  // namespace phasebox::step
