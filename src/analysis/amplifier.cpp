#include "analysis/amplifier.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "integrators/multistep.hpp"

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

  void derivative(const ConstSpan& u, double t, const Span& du) override {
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

  void derivative(const ConstSpan& u, double t, const Span& du) override {
    std::ranges::copy(u.last(n_), du.begin());
    acceleration(u, u.last(n_), t, du.last(n_));
  }
  void derivative_in_turn(Turn turn, std::optional<Turn> /*before*/, ConstSpan u, double /*t*/,
                          Span du) override {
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

/// Late enough for a method that starts in another way while t is small. The systems here ignore the time.
double time_of(int step, double h) { return (1024 + step) * h; }

/// For each of the steps that together have these multipliers.
double largest_size(std::span<const Complex> multipliers, int steps) {
  double largest = 0;
  for (const Complex multiplier : multipliers) {
    if (std::isnan(std::abs(multiplier))) return infinity;
    largest = std::max(largest, std::abs(multiplier));
  }
  return steps == 1 ? largest : std::pow(largest, 1.0 / steps);
}

/// A complex matrix as it acts on real and imaginary parts. That has its eigenvalues, and their conjugates.
Dense as_real(std::span<const Complex> columns, std::size_t size) {
  Dense matrix(2 * size);
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = 0; i < size; ++i) {
      const Complex z = columns[j * size + i];
      matrix(i, j) = matrix(size + i, size + j) = z.real();
      matrix(size + i, j) = z.imag();
      matrix(i, size + j) = -z.imag();
    }
  }
  return matrix;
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
// To a position-based method a mode is one spring, and on one spring it is backward Euler.
Amplifier::Amplifier(const integrators::Method& method, int corrections)
    : integrator_((method.position_based ? *integrators::find_builtin("backward-euler") : method)
                      .make({.tolerance = 1e-14, .corrections = corrections})),
      multistep_(method.multistep),
      splits_state_(method.needs_acceleration && !method.position_based),
      remembers_(method.remembers()),
      kept_(method.start        ? method.start->kept_vectors.size()
            : method.two_step() ? 1
                                : 0) {
  if (method.start && !method.start->kept_numbers.empty()) find_cycle();
}

/// A method that keeps numbers may start with another formula, or take turns between several. Each of its
/// steps is tried here on one and the same state, to see from when the results repeat.
void Amplifier::find_cycle() {
  constexpr std::size_t steps = 256;
  constexpr std::size_t longest_cycle = 32;
  OneMode system({{-0.3, 1}, {-0.3, -1}}, splits_state_);
  Equation f(system);
  Vector u(system.dimension());
  for (std::size_t i = 0; i < u.size(); ++i) u[i] = std::cos(static_cast<double>(i));
  std::vector<Vector> results(steps, u);
  Memory memory;
  for (std::size_t n = 0; n < steps; ++n) {
    for (std::size_t k = 0; memory.valid && k < kept_; ++k)
      std::ranges::fill(memory.vectors[k], std::sin(static_cast<double>(k + 1)));
    integrator_->step(f, u, time_of(static_cast<int>(n), 0.5), 0.5, results[n], memory);
  }
  warm_up_ = steps;
  for (std::size_t cycle = 1; cycle <= longest_cycle; ++cycle) {
    std::size_t first = steps - cycle;
    while (first > 1 && std::ranges::equal(results[first - 1], results[first - 1 + cycle])) --first;
    if (first > steps - 2 * longest_cycle) continue;
    warm_up_ = static_cast<int>(first);
    cycle_ = static_cast<int>(cycle);
    return;
  }
}

/// Steps from rest leave a memory of the right shape, whose vectors can then be set at will.
void Amplifier::prepare_memory(System& system, double h) {
  u_ = Vector(system.dimension());
  next_.resize(system.dimension());
  at_rest_.forget();
  if (!remembers_) return;
  Equation f(system);
  for (int n = 0; n < warm_up_; ++n) integrator_->step(f, u_, time_of(n, h), h, next_, at_rest_);
  if (at_rest_.valid) return;
  Vector zero(system.dimension());  // An implicit method's first step may fail.
  at_rest_.keep(zero, h);
}

/// One step as a map of the state and the kept vectors, laid end to end. False if it fails.
bool Amplifier::step(System& system, Vector& all, double h) {
  const std::size_t n = u_.size();
  const std::size_t each = splits_state_ ? n / 2 : n;
  const auto kept = [&](std::size_t k) { return Span(all).subspan(n + k * each, each); };
  memory_ = at_rest_;
  std::copy_n(all.data(), n, u_.data());
  for (std::size_t k = 0; k < kept_; ++k) std::ranges::copy(kept(k), memory_.vectors[k].data());
  Equation f(system);
  for (int i = 0; i < cycle_; ++i) {
    if (i > 0) std::swap(u_, next_);
    if (integrator_->step(f, u_, time_of(warm_up_ + i, h), h, next_, memory_).failure) return false;
  }
  std::copy_n(next_.data(), n, all.data());
  for (std::size_t k = 0; k < kept_; ++k) std::copy_n(memory_.vectors[k].data(), each, kept(k).data());
  return max_norm(all) < 1e100;
}

/// The eigenvalues of a step. Beyond two of them, their conjugates come too.
std::vector<Complex> Amplifier::multipliers(const Mode& mode, double h) {
  if (multistep_) return multistep_->roots(h * mode.lambda);
  // In units of time in which the mode's rate is 1, x and v have the same size.
  const double rate = std::abs(mode.lambda) > 0 ? std::abs(mode.lambda) : 1 / h;
  OneMode system({mode.lambda / rate, mode.partner / rate}, splits_state_);
  prepare_memory(system, h * rate);
  const std::size_t size = (splits_state_ ? 2 : 1) + kept_;
  std::vector<Complex> columns;
  for (std::size_t j = 0; j < size; ++j) {
    all_.resize(3 * size);
    for (std::size_t i = 0; i < size; ++i) write(Span(all_).subspan(3 * i), i == j ? 1 : 0);
    if (!step(system, all_, h * rate)) return {infinity, infinity, infinity};
    for (std::size_t i = 0; i < size; ++i) columns.push_back(read(ConstSpan(all_).subspan(3 * i)));
  }
  if (size == 1) return columns;
  if (size > 2) return eigenvalues_of(as_real(columns, size));
  const Complex a = columns[0], c = columns[1], b = columns[2], d = columns[3];
  const Complex half_gap = std::sqrt((a - d) * (a - d) / 4.0 + b * c);
  return {(a + d) / 2.0 + half_gap, (a + d) / 2.0 - half_gap};
}

double Amplifier::growth(const Mode& mode, bool partner_counts, double h) {
  std::vector<Complex> all = multipliers(mode, h);
  if (splits_state_ && !partner_counts) {
    const Complex dropped = std::exchange(*nearest(all, true_multiplier(mode.partner, cycle_ * h)), 0);
    if (kept_ > 0) *nearest(all, std::conj(dropped)) = 0;
  }
  return largest_size(all, cycle_);
}

double Amplifier::growth(const CoupledModes& group, const Spectrum& spectrum, double h) {
  const std::size_t n = group.part.by_x.size();
  const auto unit = [&](std::size_t i) { return i < n ? 1 : spectrum.largest; };
  WholePart system(group.part);
  prepare_memory(system, h);
  Dense matrix(system.dimension() + kept_ * n);
  for (std::size_t j = 0; j < matrix.size(); ++j) {
    all_ = Vector(matrix.size());
    all_[j] = unit(j);
    if (!step(system, all_, h)) return infinity;
    for (std::size_t i = 0; i < matrix.size(); ++i) matrix(i, j) = all_[i] / unit(i);
  }

  // A mode that does not count takes with it the multiplier nearest to the one it would have alone.
  std::vector<Complex> all = eigenvalues_of(matrix);
  for (const Mode& mode : group.modes) {
    if (spectrum.counts(mode.lambda)) continue;
    const bool still = std::abs(mode.lambda) < 1e-5 * spectrum.largest;
    const Complex truth = true_multiplier(mode.lambda, cycle_ * h);
    const std::vector<Complex> alone =
        still || !group.part.second_order ? std::vector{truth} : multipliers(mode, h);
    all.erase(nearest(all, *nearest(alone, truth)));
  }
  return largest_size(all, cycle_);
}

}  // namespace phasebox::analysis
