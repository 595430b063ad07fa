#pragma once

// The f of `k2 = f(u + h / 2 * k1, t + h / 2)`: a System in the notation of the equations, counting its
// calls.

#include <cstdint>
#include <optional>
#include <utility>

#include "ode/system.hpp"

namespace phasebox::ode {

class Equation {
 public:
  explicit Equation(System& system) : system_(&system) {}

  System& system() const { return *system_; }
  void set_system(System& system) { system_ = &system; }
  std::uint64_t evaluations() const { return evaluations_; }

  /// A last stage is at t + h, which rounding can put just past the end of the run, where f may not exist. A
  /// time that is past `end` by no more than `rounding` is taken to be `end`.
  void set_end(double end, double rounding) {
    end_ = end;
    rounding_ = rounding;
  }
  double within_run(double t) const {
    if (t > end_) [[unlikely]]
      return t <= end_ + rounding_ ? end_ : t;
    return t;
  }

  /// f(u, t), computed when it is assigned to a vector, which must not be u itself.
  struct Slope {
    Equation& equation;
    ConstSpan u;
    double t;

    std::size_t size() const { return u.size(); }
    [[gnu::always_inline]] void write_to(const Span& out) const {
      ++equation.evaluations_;
      equation.system_->derivative(u, t, out);
    }
    /// Where the system already has it, if it does, and if it is long enough for that to matter.
    ConstSpan look_up() const {
      const ConstSpan known = size() > short_vector ? equation.system_->known_slope(u, t) : ConstSpan();
      equation.evaluations_ += known.empty() ? 0 : 1;
      return known;
    }
  };

  /// f(u + h k, t), likewise.
  template <std::size_t N>
  struct SlopeAtSum {
    Equation& equation;
    const Sum<N>& u;
    double t;

    std::size_t size() const { return u.size(); }
    [[gnu::always_inline]] void write_to(const Span& out) const {
      if (equation.system_->takes_sums() &&
          equation.system_->derivative_of_sum(std::array(u.terms), t, out)) {
        ++equation.evaluations_;
      } else {
        Slope{equation, equation.probe_ = u, t}.write_to(out);
      }
    }
  };

  /// a(x, v, t), likewise.
  struct Acceleration {
    Equation& equation;
    ConstSpan x;
    ConstSpan v;
    double t;
    void (System::*of)(ConstSpan, ConstSpan, double, Span) = &System::acceleration;
    std::span<const Term> sum_for_v;  ///< If there is one, v has yet to be worked out.

    std::size_t size() const { return x.size(); }
    [[gnu::always_inline]] void write_to(Span out) const {
      ++equation.evaluations_;
      if (!sum_for_v.empty()) [[unlikely]]
        return equation.accelerate_at_sum(x, sum_for_v, t, out);
      (equation.system_->*of)(x, v, t, out);
    }
  };

  Slope operator()(ConstSpan u, double t) { return {*this, u, within_run(t)}; }

  template <std::size_t N>
  SlopeAtSum<N> operator()(const Sum<N>& u, double t) {
    return {*this, u, within_run(t)};
  }

  template <Operand X, Operand V>
  Acceleration a(const X& x, const V& v, double t) {
    if constexpr (requires { v.terms; }) {
      if (v.size() > short_vector && system_->takes_sums())
        return {*this, value_of(x, probe_), {}, within_run(t), &System::acceleration, v.terms};
    }
    return {*this, value_of(x, probe_), value_of(v, probe_v_), within_run(t)};
  }

  Acceleration a_without_springs(ConstSpan x, ConstSpan v, double t) {
    return {*this, x, v, within_run(t), &System::acceleration_without_springs};
  }

  /// Calls update(i, rate) for each unknown i in turn, with its rate at u as the earlier updates have left
  /// it. Each rate is worked out once, so this counts as one evaluation.
  template <class Update>
  void in_turns(const Vector& u, double t, const Update& update) {
    ++evaluations_;
    probe_.resize(u.size());
    std::optional<Turn> before;
    for (const Turn turn : system_->turns()) {
      system_->derivative_in_turn(turn, std::exchange(before, turn), u, within_run(t), probe_);
      for (std::size_t i = turn.first; i < turn.first + turn.count; ++i) update(i, probe_[i]);
    }
  }

 private:
  void accelerate_at_sum(ConstSpan x, std::span<const Term> v, double t, Span a) {
    if (system_->acceleration_of_sum(x, v, t, a)) return;
    probe_v_.resize(x.size());
    combine(probe_v_, v);
    system_->acceleration(x, probe_v_, t, a);
  }

  static ConstSpan value_of(ConstSpan values, Vector& /*scratch*/) { return values; }
  template <std::size_t N>
  static ConstSpan value_of(const Sum<N>& sum, Vector& scratch) {
    return scratch = sum;
  }

  System* system_;
  std::uint64_t evaluations_ = 0;
  double end_ = 0;
  double rounding_ = 0;
  Vector probe_;
  Vector probe_v_;
};

/// A vector for the slope at the start of a step, which can only be read. The lane has often worked that out
/// already, and then nothing is copied.
class FirstSlope {
 public:
  [[gnu::always_inline]] FirstSlope& operator=(const Equation::Slope& slope) {
    values_ = slope.look_up();
    if (values_.empty()) values_ = own_ = slope;
    return *this;
  }
  operator ConstSpan() const { return values_; }

 private:
  ConstSpan values_;
  Vector own_;
};

}  // namespace phasebox::ode
