// Any Runge-Kutta method, from its Butcher tableau:
//
//     kᵢ = f(u + h Σⱼ aᵢⱼ kⱼ, t + cᵢ h),   u₁ = u + h Σᵢ bᵢ kᵢ,   cᵢ = Σⱼ aᵢⱼ

#include <fmt/format.h>

#include <Eigen/LU>
#include <numeric>

#include "base/number.hpp"
#include "integrators/order_conditions.hpp"
#include "integrators/own_methods.hpp"
#include "integrators/subscript.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;
using Row = std::vector<double>;
using Rows = std::vector<Row>;

double sum_of(const Row& row) { return std::accumulate(row.begin(), row.end(), 0.0); }

/// True if `a` is zero from `offset` places right of its diagonal on.
bool zero_from(const Rows& a, std::size_t offset) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = i + offset; j < a.size(); ++j) {
      if (a[i][j] != 0) return false;
    }
  }
  return true;
}

/// out = u + h Σ weights[j] vectors[j]
class Advance {
 public:
  void operator()(Vector& out, const Vector& u, double h, ConstSpan weights,
                  std::span<const Vector> vectors) {
    terms_.assign(1, {1, u.data()});
    for (std::size_t j = 0; j < weights.size(); ++j) {
      if (weights[j] != 0) terms_.push_back({h * weights[j], vectors[j].data()});
    }
    out.resize(u.size());
    combine(out, terms_);
  }

 private:
  std::vector<Term> terms_;
};

/// Each stage needs only those before it, and perhaps itself.
class StageByStage final : public Integrator {
 public:
  StageByStage(Rows a, Row b) : a_(std::move(a)), b_(std::move(b)), k_(b_.size()) {}

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    for (std::size_t i = 0; i < k_.size(); ++i) {
      if (i > 0) advance_(known_, u, h, ConstSpan(a_[i]).first(i), k_);
      const Vector& known = i > 0 ? known_ : u;
      const double time = t + sum_of(a_[i]) * h;
      const double gamma = h * a_[i][i];
      if (gamma == 0) {
        k_[i] = f(known, time);
        continue;
      }
      if (const Outcome outcome = newton_.solve(f, u, known, gamma, time, stage_); outcome.failure)
        return outcome;
      k_[i] = stage_ - known;
      k_[i] = 1 / gamma * k_[i];
    }
    advance_(next, u, h, b_, k_);
    return {};
  }

 private:
  Rows a_;
  Row b_;
  std::vector<Vector> k_;
  Vector known_, stage_;
  Newton newton_;
  Advance advance_;
};

/// Newton's method finds all the stages' states U at once.
class AllAtOnce final : public Integrator {
 public:
  AllAtOnce(const Rows& a, Row b) : b_(std::move(b)), stages_(b_.size()), k_(b_.size()) {
    for (const Row& row : a) {
      a_.insert(a_.end(), row.begin(), row.end());
      c_.push_back(sum_of(row));
    }
    const auto s = static_cast<Eigen::Index>(b_.size());
    const Eigen::MatrixXd transposed = Eigen::Map<const Eigen::MatrixXd>(a_.data(), s, s);
    const Eigen::VectorXd weights = Eigen::Map<const Eigen::VectorXd>(b_.data(), s);
    const Eigen::VectorXd d = transposed.fullPivLu().solve(weights);
    if ((transposed * d - weights).norm() < 1e-14 && d.norm() < 1e3) d_.assign(d.begin(), d.end());
  }

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    if (const Outcome outcome = newton_.solve_stages(f, u, t, h, a_, stages_); outcome.failure)
      return outcome;
    if (d_.empty()) {
      for (std::size_t i = 0; i < k_.size(); ++i) k_[i] = f(stages_[i], t + c_[i] * h);
      advance_(next, u, h, b_, k_);
    } else {
      for (Vector& stage : stages_) stage = stage - u;
      advance_(next, u, 1, d_, stages_);
    }
    return {};
  }

 private:
  Row a_, b_, c_;

  /// If b = d A, then u₁ = u + Σ dᵢ (Uᵢ - u). That spares evaluating f again, which on a stiff scene would
  /// magnify the stages' rounding.
  Row d_;

  std::vector<Vector> stages_, k_;
  Newton newton_;
  Advance advance_;
};

bool is_symplectic(const Rows& a, const Row& b) {
  for (std::size_t i = 0; i < b.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      if (std::abs(b[i] * a[i][j] + b[j] * a[j][i] - b[i] * b[j]) > 1e-9) return false;
    }
  }
  return true;
}

/// "u + 0.25 h k₁ + 0.75 h k₂"
std::string spell(const Row& weights, int digits = 3) {
  std::string text = "u";
  for (std::size_t j = 0; j < weights.size(); ++j) {
    if (weights[j] == 0) continue;
    const double size = std::abs(weights[j]);
    text += fmt::format(" {} {}h k{}", weights[j] < 0 ? "−" : "+",
                        size == 1 ? "" : base::format_digits(size, digits) + " ", subscript(j + 1));
  }
  return text;
}

}  // namespace

Method tableau_method(const std::string& name, const Rows& a, const Row& b) {
  const TableauOrder found = order_of(a, b);
  Method method{.id = name,
                .name = name,
                .order = found.order,
                .implicit = !zero_from(a, 0),
                .symplectic = is_symplectic(a, b)};
  const bool coupled = !zero_from(a, 1);
  method.make = [a, b, coupled](const Options&) -> std::unique_ptr<Integrator> {
    if (coupled) return std::make_unique<AllAtOnce>(a, b);
    return std::make_unique<StageByStage>(a, b);
  };

  for (std::size_t i = 0; i < b.size(); ++i) {
    method.evaluations += coupled || a[i][i] != 0 ? 2 : 1;
    method.formula += fmt::format("k{} = f({})\n", subscript(i + 1), spell(a[i]));
    const std::string symbol = "k" + subscript(i + 1);
    method.working += fmt::format("{} = f({})\n", symbol, spell(a[i], 12));
    method.stages.push_back({symbol, fmt::format("{} is the slope at {}.", symbol, spell(a[i]))});
  }
  method.formula += "u₁ = " + spell(b);
  method.working += "u₁ = " + spell(b, 12);
  if (method.implicit)
    method.stages = {{"f", "The method evaluates the slope here, as it solves for its stages."}};
  if (coupled) method.coupled_stages = static_cast<int>(b.size());

  method.expect = found.order > 0 ? fmt::format("It meets the conditions for order {}.", found.order)
                                  : "Its error does not shrink with h: it is solving some other equation.";
  if (!found.obstacle.empty())
    method.expect += fmt::format(" It misses order {} because {}.", found.order + 1, found.obstacle);
  if (method.symplectic && found.order > 0)
    method.expect += " It is symplectic, so the energy should not drift.";
  return method;
}

}  // namespace phasebox::integrators
