#include "diagnose/habits.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace phasebox::diagnose {
namespace {

using Indices = std::vector<std::size_t>;

Indices indices_from(std::size_t first, std::size_t end) {
  Indices indices(end - first);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

/// The parts of the state that take their steps separately; one part if the habit has none.
std::vector<Indices> parts_of(const ode::Layout& layout, Habit habit) {
  const std::size_t half = layout.second_order.size();
  const Indices positions = indices_from(0, half);
  const Indices others = indices_from(half, layout.size());
  if (habit == Habit::positions_first || habit == Habit::halves_apart) return {positions, others};
  if (habit == Habit::velocities_first) return {others, positions};
  if (habit != Habit::bodies_in_turn && habit != Habit::bodies_apart) return {indices_from(0, layout.size())};
  std::vector<Indices> bodies(layout.nodes());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const ode::Node node = layout.node(i);
    for (std::size_t axis = 0; axis < node.width; ++axis) {
      bodies[i].push_back(node.index(axis));
      if (node.second_order()) bodies[i].push_back(node.highest(axis));
    }
  }
  return bodies;
}

/// To the method it is the equation, and to the replay the method.
class Habitual final : public ode::Integrator, public ode::System {
 public:
  Habitual(std::unique_ptr<ode::Integrator> method, Habit habit, bool remembers)
      : method_(std::move(method)), habit_(habit), remembers_(remembers) {}

  ode::Outcome step(ode::Equation& f, const ode::Vector& u, double t, double h, ode::Vector& next,
                    ode::Memory& /*memory*/) override {
    begin_step(f.system(), u, t, h);
    const bool apart = habit_ == Habit::halves_apart || habit_ == Habit::bodies_apart;
    next = u;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      held_ = apart ? u : next;
      moving_ = &parts_[part];
      if (!remembers_) memories_[part].forget();
      const ode::Outcome outcome = method_->step(as_equation_, held_, t, h, result_, memories_[part]);
      if (outcome.failure != nullptr) return outcome;
      for (const std::size_t i : *moving_) next[i] = result_[i];
    }
    return {};
  }

  ode::Layout layout() const override { return true_->layout(); }
  bool depends_on_velocity() const override { return true_->depends_on_velocity(); }
  std::vector<ode::Turn> turns() const override { return true_->turns(); }
  void jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) override { true_->jacobian(u, seen(t), out); }

  void derivative(const ode::ConstSpan& u, double t, const ode::Span& du) override {
    shown_ = held_;
    for (const std::size_t i : *moving_) shown_[i] = u[i];
    if (habit_ == Habit::velocity_of_step) std::copy_n(held_.data() + half_, half_, shown_.data() + half_);
    true_->derivative(shown_, seen(t), du);
    if (habit_ == Habit::velocity_of_step) std::copy_n(u.data() + half_, half_, du.data());
    if (!force_.empty()) std::copy_n(force_.data() + half_, half_, du.data() + half_);
  }

  void acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) override {
    std::ranges::copy(v, std::ranges::copy(x, whole_.begin()).out);
    derivative(whole_, t, slope_);
    std::copy_n(slope_.data() + half_, half_, a.data());
  }

 private:
  void begin_step(ode::System& system, const ode::Vector& u, double t, double h) {
    const bool first = true_ == nullptr;
    true_ = &system;
    t_ = t;
    h_ = h;
    if (first) {
      start_ = t;
      half_ = layout().second_order.size();
      parts_ = parts_of(layout(), habit_);
      memories_.resize(parts_.size());
      result_ = whole_ = slope_ = u;
    }
    if (habit_ != Habit::force_of_step && habit_ != Habit::force_piles_up &&
        !(first && habit_ == Habit::force_of_run))
      return;
    system.derivative(u, t, slope_);
    if (habit_ == Habit::force_piles_up && !first) slope_ = slope_ + force_;
    force_ = slope_;
  }

  double seen(double t) const {
    switch (habit_) {
      case Habit::clock_stands_still: return start_ + (t - t_);
      case Habit::clock_ignored: return start_;
      case Habit::clock_runs_ahead: return t + h_;
      case Habit::clock_waits: return t_;
      default: return t;
    }
  }

  std::unique_ptr<ode::Integrator> method_;
  Habit habit_;
  bool remembers_;
  ode::Equation as_equation_{*this};
  ode::System* true_ = nullptr;
  double start_ = 0, t_ = 0, h_ = 0;
  std::size_t half_ = 0;
  std::vector<Indices> parts_;
  std::vector<ode::Memory> memories_;
  const Indices* moving_ = nullptr;
  ode::Vector held_;   ///< What the force sees of all that is not moving.
  ode::Vector force_;  ///< A slope whose accelerations stand for the true ones; empty if none do.
  ode::Vector result_, shown_, whole_, slope_;
};

}  // namespace

std::unique_ptr<ode::Integrator> with_habit(std::unique_ptr<ode::Integrator> method, Habit habit,
                                            bool remembers) {
  if (habit == Habit::none) return method;
  return std::make_unique<Habitual>(std::move(method), habit, remembers);
}

}  // namespace phasebox::diagnose
