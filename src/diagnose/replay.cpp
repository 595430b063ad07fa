#include "diagnose/replay.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "elements/registry.hpp"
#include "step/lane.hpp"

namespace phasebox::diagnose {

Equations::Equations(scene::Scene scene) : model_(elements::make_model(std::move(scene))) {}

physics::Dynamics& Equations::for_method(const integrators::Method& method) {
  const physics::Enforcement enforcement = step::enforcement_of(model_->scene().simulation, method);
  for (const auto& [known, dynamics] : dynamics_) {
    if (known == enforcement) return *dynamics;
  }
  const step::LaneState start = step::starting_state(*model_);
  auto dynamics = std::make_unique<physics::Dynamics>(*model_, start.inactive, no_contacts_, enforcement);
  dynamics->set_variables(start.variables);
  return *dynamics_.emplace_back(enforcement, std::move(dynamics)).second;
}

void Effort::spend(double work) {
  spent_ += work;
  if (spent_ > most_) throw Spent();
  if (spent_ < reported_ + 1e4) return;
  reported_ = spent_;
  progress_.report(spent_ / most_);
}

Replay::Replay(const Program& program, const Clock& clock, Effort& effort, double jitter)
    : program_(program),
      clock_(clock),
      effort_(effort),
      jitter_(jitter),
      dynamics_(program.equations->for_method(*program.method)),
      f_(dynamics_),
      integrator_(with_habit(program.recipe ? make_integrator(*program.recipe) : program.method->make({}),
                             program.habit, program.method->remembers())),
      u_(program.equations->model()->start()),
      next_(u_.size()),
      summed_time_(static_cast<float>(clock.start)) {
  dynamics_.carry(u_, clock.start);
  for (const auto& [index, value] : program.start) u_[index] = value;
  if (program.stagger == 0) return;
  dynamics_.derivative(u_, clock.start, next_);
  const double lead = program.stagger * clock.interval / static_cast<double>(program.stride);
  for (std::size_t i = u_.size() / 2; i < u_.size(); ++i) u_[i] += lead * next_[i];
}

const ode::Vector& Replay::at(std::size_t row) {
  const auto wanted = static_cast<std::ptrdiff_t>(row * program_.stride) + program_.shift;
  while (static_cast<std::ptrdiff_t>(steps_) < wanted && std::isfinite(ode::max_norm(u_))) step();
  return u_;
}

void Replay::step() {
  const double shown = clock_.even() ? clock_.interval / static_cast<double>(program_.stride)
                                     : clock_.time(steps_ + 1) - clock_.time(steps_);
  const double h = shown * program_.pace * (1 + jitter_);
  const double tick = program_.clock_keeps_pace ? h : shown;
  double t = clock_.even() ? clock_.start + static_cast<double>(steps_) * tick : clock_.time(steps_);
  if (jitter_ >= std::numeric_limits<float>::epsilon() / 4) t = summed_time_;
  summed_time_ += static_cast<float>(tick);
  ++steps_;

  const std::uint64_t before = f_.evaluations();
  const bool failed = integrator_->step(f_, u_, t, h, next_, memory_).failure != nullptr;
  std::swap(u_, next_);
  dynamics_.carry(u_, t + h);
  if (failed || (std::isfinite(ode::max_norm(u_)) && !dynamics_.finish_step(u_)))
    std::ranges::fill(u_, std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; jitter_ != 0 && i < u_.size(); ++i) {
    random_ = random_ * 1664525U + 1013904223U;
    u_[i] *= 1 + ((random_ >> 31U) == 0 ? jitter_ : -jitter_);
  }
  const auto evaluations = static_cast<double>(std::max<std::uint64_t>(f_.evaluations() - before, 2));
  effort_.spend(evaluations * static_cast<double>(u_.size() + 10) * (program_.method->implicit ? 4 : 1));
}

}  // namespace phasebox::diagnose
