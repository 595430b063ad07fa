// Steps with any linear multistep method. Divided by the last α, and with all that is known on the right,
//
//     u₁ = Σⱼ (-αⱼ uⱼ + h βⱼ kⱼ) + h β f(u₁, t + h)
//
// where j runs over the present step and the remembered ones, and β is the last weight.

#include "integrators/multistep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/number.hpp"
#include "base/text.hpp"
#include "integrators/exact_step.hpp"
#include "integrators/subscript.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class LinearMultistep final : public Integrator {
 public:
  LinearMultistep(std::shared_ptr<const Multistep> method, const Options& options)
      : method_(std::move(method)), starter_(method_->starter ? method_->starter->make(options) : nullptr) {}

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    if (!memory.left_by(h)) memory.vectors.clear();
    k_.resize(u.size());
    if (method_->uses_old_slopes()) k_ = f(u, t);
    const bool starting = memory.vectors.size() < kept();
    const Outcome outcome = starting ? start(f, u, t, h, next) : advance(f, u, t, h, next, memory.vectors);
    remember(u, h, memory);
    return outcome;
  }

 private:
  std::size_t kept() const { return 2 * (method_->steps() - 1); }

  Outcome start(Equation& f, const Vector& u, double t, double h, Vector& next) const {
    Memory none;
    if (starter_) return starter_->step(f, u, t, h, next, none);
    std::optional<Vector> truth = exact_step(f.system(), u, t, h);
    if (!truth) return {.failure = "the true solution, which starts this method, cannot be followed so far"};
    next = std::move(*truth);
    return {};
  }

  Outcome advance(Equation& f, const Vector& u, double t, double h, Vector& next,
                  const std::vector<Vector>& past) {
    const std::vector<double>& alpha = method_->alpha;
    const std::vector<double>& beta = method_->beta;
    const std::size_t now = method_->steps() - 1;
    terms_.clear();
    const auto add = [&](double weight, const Vector& vector) {
      if (weight != 0 || terms_.empty()) terms_.push_back({weight / alpha.back(), vector.data()});
    };
    for (std::size_t ago = 0; ago <= now; ++ago) add(-alpha[now - ago], ago == 0 ? u : past[2 * ago - 2]);
    for (std::size_t ago = 0; ago <= now; ++ago) add(h * beta[now - ago], ago == 0 ? k_ : past[2 * ago - 1]);
    if (beta.back() == 0) {
      combine(next, terms_);
      return {};
    }
    known_.resize(u.size());
    combine(known_, terms_);
    return newton_.solve(f, u, known_, h * beta.back() / alpha.back(), t + h, next);
  }

  /// The oldest state and slope give their places to the newest.
  void remember(const Vector& u, double h, Memory& memory) {
    if (kept() == 0) return;
    std::vector<Vector>& past = memory.vectors;
    past.resize(std::min(past.size() + 2, kept()));
    std::rotate(past.begin(), past.end() - 2, past.end());
    past[0] = u;
    std::swap(past[1], k_);
    memory.h = h;
    memory.valid = true;
  }

  std::shared_ptr<const Multistep> method_;
  std::unique_ptr<Integrator> starter_;
  Newton newton_;
  Vector k_, known_;
  std::vector<Term> terms_;
};

const StageNote slope_note{"k", "k, the slope at the start, is remembered for the steps to come."};
constexpr std::string_view slope_line = "k = f(u, t)\n";

/// "u₁ = u + 1.5 h k − 0.5 h k₋₁"
std::string spell(const Multistep& method, int digits) {
  std::string sum;
  const auto add = [&](double weight, const std::string& symbol) {
    if (weight == 0) return;
    const double share = weight / method.alpha.back();
    sum += share < 0 ? (sum.empty() ? "−" : " − ") : (sum.empty() ? "" : " + ");
    sum += (std::abs(share) == 1 ? "" : base::format_digits(std::abs(share), digits) + " ") + symbol;
  };
  const std::size_t now = method.steps() - 1;
  for (std::size_t ago = 0; ago <= now; ++ago)
    add(-method.alpha[now - ago], ago == 0 ? "u" : kept_name(2 * ago - 2));
  add(method.beta.back(), "h f(u₁, t + h)");
  for (std::size_t ago = 0; ago <= now; ++ago)
    add(method.beta[now - ago], "h " + (ago == 0 ? "k" : kept_name(2 * ago - 1)));
  return fmt::format("{}u₁ = {}", method.uses_old_slopes() ? slope_line : "", sum.empty() ? "0" : sum);
}

}  // namespace

std::string kept_name(std::size_t index) { return (index % 2 == 0 ? "u₋" : "k₋") + subscript(index / 2 + 1); }

std::optional<std::string_view> why_no_starter(const Method& method) {
  if (method.remembers()) return "needs a start itself";
  if (method.adaptive()) return "chooses its own steps";
  if (method.needs_acceleration) return "treats positions and velocities apart";
  return std::nullopt;
}

Method starting_step(const Multistep& multistep) {
  Method step = multistep.starter.value_or(Method{.name = "true"});
  if (!multistep.uses_old_slopes()) return step;
  step.working = std::string(slope_line) + (step.working.empty() ? step.formula : step.working);
  step.stages.insert(step.stages.begin(), slope_note);
  return step;
}

Method multistep_method(const std::string& name, Multistep multistep) {
  if (const auto fault = multistep.starter ? why_no_starter(*multistep.starter) : std::nullopt) {
    throw std::invalid_argument(
        fmt::format("the starter {} {}; use one such as rk4, euler or trapezoid, or \"exact\"",
                    base::in_quotes(multistep.starter->id), *fault));
  }
  const auto shared = std::make_shared<const Multistep>(std::move(multistep));
  Method method{
      .id = name,
      .name = name,
      .formula = spell(*shared, 4),
      .working = spell(*shared, 12),
      .expect = shared->findings(),
      .order = shared->order(),
      .implicit = shared->beta.back() != 0,
      .make = [shared](const Options& options) { return std::make_unique<LinearMultistep>(shared, options); },
      .multistep = shared};
  method.evaluations = (shared->uses_old_slopes() ? 1 : 0) + (method.implicit ? 2 : 0);
  if (shared->uses_old_slopes()) method.stages.push_back(slope_note);
  if (method.implicit) {
    const std::vector<StageNote>& guesses = find_builtin("bdf2")->stages;
    method.stages.insert(method.stages.end(), guesses.begin(), guesses.end());
  }
  return method;
}

}  // namespace phasebox::integrators
