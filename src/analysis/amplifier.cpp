#include "analysis/amplifier.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace phasebox::analysis {
namespace {

using namespace ode;

constexpr double infinity = std::numeric_limits<double>::infinity();

Complex read(ConstSpan node) { return {node[0], node[1]}; }

void write(Span node, Complex value) {
  node[0] = value.real();
  node[1] = value.imag();
  node[2] = 0;
}

Block multiplying_by(Complex z) { return {z.real(), -z.imag(), 0, z.imag(), z.real()}; }

/// One mode alone, as a particle in the complex plane: x' = λx, or x'' = (λ + λ₂) x' - λλ₂ x.
class OneMode final : public System {
 public:
  OneMode(const Mode& mode, bool second_order)
      : second_order_(second_order),
        by_x_(second_order ? -mode.lambda * mode.partner : mode.lambda),
        by_v_(second_order ? mode.lambda + mode.partner : 0) {}

  Layout layout() const override {
    return second_order_ ? Layout{.second_order = {.points = 1}} : Layout{.first_order = {.points = 1}};
  }
  bool depends_on_velocity() const override { return true; }

  void derivative(ConstSpan u, double t, Span du) override {
    write(du, read(u.last(3)));
    acceleration(u, u.last(3), t, du.last(3));
  }
  void acceleration(ConstSpan x, ConstSpan v, double /*t*/, Span a) override {
    write(a, by_x_ * read(x) + by_v_ * read(v));
  }
  void jacobian(ConstSpan /*u*/, double /*t*/, Jacobian& out) override {
    out.entries.assign(1, {0, 0, multiplying_by(by_x_), multiplying_by(by_v_)});
    out.weights.assign(1, 1);
  }

 private:
  bool second_order_;
  Complex by_x_, by_v_;
};

/// A LinearPart, as an equation to step.
class WholePart final : public System {
 public:
  explicit WholePart(const LinearPart& part) : part_(part), n_(part.by_x.size()) {}

  Layout layout() const override {
    return part_.second_order ? Layout{.second_order = {.scalars = n_}}
                              : Layout{.first_order = {.scalars = n_}};
  }
  bool depends_on_velocity() const override { return true; }

  void derivative(ConstSpan u, double t, Span du) override {
    std::ranges::copy(u.last(n_), du.begin());
    acceleration(u, u.last(n_), t, du.last(n_));
  }
  void derivative_in_turn(Turn turn, ConstSpan u, double /*t*/, Span du) override {
    du[turn.first] = 0;
    for (std::size_t j = 0; j < n_; ++j) du[turn.first] += part_.by_x(turn.first, j) * u[j];
  }
  void acceleration(ConstSpan x, ConstSpan v, double /*t*/, Span a) override {
    std::ranges::fill(a, 0);
    for (std::size_t j = 0; j < n_; ++j) {
      for (std::size_t i = 0; i < n_; ++i) a[i] += part_.by_x(i, j) * x[j] + part_.by_v(i, j) * v[j];
    }
  }
  void jacobian(ConstSpan /*u*/, double /*t*/, Jacobian& out) override {
    out.entries.clear();
    out.weights.assign(n_, 1);
    for (std::uint32_t j = 0; j < n_; ++j) {
      for (std::uint32_t i = 0; i < n_; ++i)
        out.entries.push_back({i, j, {part_.by_x(i, j)}, {part_.by_v(i, j)}});
    }
  }

 private:
  const LinearPart& part_;
  std::size_t n_;
};

double size_of(Complex multiplier) {
  const double size = std::abs(multiplier);
  return std::isnan(size) ? infinity : size;
}

/// If `to` is far away, |μ - to|² - |to|² keeps the digits that |μ - to| would lose.
template <class Multipliers>
auto nearest(Multipliers& multipliers, Complex to) {
  const bool far = std::abs(to) > 1e6;
  return std::ranges::min_element(multipliers, {}, [&](Complex mu) {
    return far ? std::norm(mu) - 2 * (mu * std::conj(to)).real() : std::abs(mu - to);
  });
}

/// exp(hλ), kept small enough to be compared with.
Complex true_multiplier(Complex lambda, double h) {
  return std::polar(std::exp(std::min(h * lambda.real(), 300.0)), h * lambda.imag());
}

}  // namespace

// Corrections "to convergence" go on until nothing but rounding is left, or the step would not be linear.
Amplifier::Amplifier(const integrators::Method& method, int corrections)
    : integrator_(method.make({.tolerance = 1e-14, .corrections = corrections})),
      splits_state_(method.needs_acceleration),
      two_step_(method.two_step()) {}

/// The pair is (x, v), or for a two-step method the state and what it remembers.
Amplifier::Pair Amplifier::step(System& system, Pair start, double h) {
  const Pair failed{infinity, infinity};
  u_.resize(system.dimension());
  next_.resize(system.dimension());
  write(u_, start[0]);
  write(next_, infinity);
  memory_.forget();
  if (splits_state_) write(Span(u_).last(3), start[1]);
  if (two_step_) {
    Vector remembered(3);
    write(remembered, start[1]);
    memory_.keep(remembered, h);
  }
  Equation f(system);
  if (integrator_->step(f, u_, 0, h, next_, memory_).failure) return failed;
  return {read(next_), two_step_ ? read(memory_.vectors[0]) : read(ConstSpan(next_).last(3))};
}

Amplifier::Pair Amplifier::multipliers(const Mode& mode, double h) {
  // In units of time in which the mode's rate is 1, x and v have the same size.
  const double rate = std::abs(mode.lambda) > 0 ? std::abs(mode.lambda) : 1 / h;
  OneMode system({mode.lambda / rate, mode.partner / rate}, splits_state_);
  const auto [a, c] = step(system, {1, 0}, h * rate);
  if (!splits_state_ && !two_step_) return {a, a};
  const auto [b, d] = step(system, {0, 1}, h * rate);
  const Complex half_gap = std::sqrt((a - d) * (a - d) / 4.0 + b * c);
  return {(a + d) / 2.0 + half_gap, (a + d) / 2.0 - half_gap};
}

double Amplifier::growth(const Mode& mode, bool partner_counts, double h) {
  Pair pair = multipliers(mode, h);
  if (splits_state_ && !partner_counts) *nearest(pair, true_multiplier(mode.partner, h)) = 0;
  return std::max(size_of(pair[0]), size_of(pair[1]));
}

double Amplifier::growth(const CoupledModes& group, const Spectrum& spectrum, double h) {
  const std::size_t n = group.part.by_x.size();
  const auto unit = [&](std::size_t i) { return i < n ? 1 : spectrum.largest; };
  WholePart system(group.part);
  Equation f(system);
  Dense matrix(system.dimension());
  next_.resize(system.dimension());
  for (std::size_t j = 0; j < matrix.size(); ++j) {
    u_ = Vector(system.dimension());
    u_[j] = unit(j);
    memory_.forget();
    if (integrator_->step(f, u_, 0, h, next_, memory_).failure || !(max_norm(next_) < 1e100)) return infinity;
    for (std::size_t i = 0; i < matrix.size(); ++i) matrix(i, j) = next_[i] / unit(i);
  }

  // A mode that does not count takes with it the multiplier nearest to the one it would have alone.
  std::vector<Complex> all = eigenvalues_of(matrix);
  for (const Mode& mode : group.modes) {
    if (spectrum.counts(mode.lambda)) continue;
    const bool still = std::abs(mode.lambda) < 1e-5 * spectrum.largest;
    const Complex truth = true_multiplier(mode.lambda, h);
    const Pair alone = still || !group.part.second_order ? Pair{truth, truth} : multipliers(mode, h);
    all.erase(nearest(all, *nearest(alone, truth)));
  }
  double largest = 0;
  for (const Complex multiplier : all) largest = std::max(largest, size_of(multiplier));
  return largest;
}

}  // namespace phasebox::analysis
