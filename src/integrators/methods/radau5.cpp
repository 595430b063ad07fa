// Radau IIA: fit a cubic whose slope is right at three points, the last of which is the end of the step.
//
//     Uᵢ = u + h Σⱼ aᵢⱼ f(Uⱼ),   u₁ = U₃
//
// Ending on a stage wipes out modes too fast to follow, as backward Euler does, while the slow ones get fifth
// order. The error estimate is the difference from a third-order formula that also uses f(u, t). On a stiff
// mode that difference grows with hλ, so it is filtered through (I - ghJ)⁻¹.
//
// When it fails: each step is costly, which is wasted on a scene that is not stiff.

#include <limits>

#include "integrators/method.hpp"
#include "ode/newton.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

constexpr double r6 = 2.449489742783178;  // √6
// clang-format off
constexpr std::array radau_a{(88 - 7 * r6) / 360,     (296 - 169 * r6) / 1800, (-2 + 3 * r6) / 225,
                             (296 + 169 * r6) / 1800, (88 + 7 * r6) / 360,     (-2 - 3 * r6) / 225,
                             (16 - r6) / 36,          (16 + r6) / 36,          1. / 9};
// clang-format on
constexpr std::array e{(-13 - 7 * r6) / 3, (-13 + 7 * r6) / 3, -1. / 3};
constexpr double g = 0.27488882959567734;  // The real eigenvalue of radau_a.

constexpr Outcome too_long{.error = std::numeric_limits<double>::infinity()};

class Radau5 final : public Integrator {
 public:
  explicit Radau5(const Options& options) : tolerance_(options.tolerance) {}

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    k_ = f(u, t);
    if (newton_.solve_stages(f, u, t, h, radau_a, stages_).failure) return too_long;
    next = stages_[2];

    matrix_.linearize(f.system(), u, t);
    if (!matrix_.factor(g * h)) return too_long;
    const Outcome first = estimate(u, h, next);
    if (!(first.error > 1)) return first;

    // A fast transient, which the step has rightly wiped out, looks like error. Filtering again removes it.
    k_ = f(u + error_, t);
    return estimate(u, h, next);
  }

 private:
  Outcome estimate(const Vector& u, double h, const Vector& next) {
    error_ = g * h * k_;
    for (std::size_t i = 0; i < 3; ++i) {
      scratch_ = stages_[i] - u;
      error_ = error_ + g * e[i] * scratch_;
    }
    if (!matrix_.solve(error_)) return too_long;
    scratch_ = next + error_;
    return {.error = scaled_error(next, scratch_, tolerance_)};
  }

  Tolerance tolerance_;
  Newton newton_{Newton::Effort::give_up};
  NewtonMatrix matrix_;
  std::array<Vector, 3> stages_;
  Vector k_, error_, scratch_;
};

}  // namespace

Method radau5() {
  return {
      .id = "radau5",
      .name = "Radau IIA 5",
      .formula =
          "Uᵢ = u + h Σ aᵢⱼ f(Uⱼ),  i = 1, 2, 3\n"
          "u₁ = U₃\n"
          "an error estimate sets the next h",
      .working = "u₁ = u + h ((16 − sqrt(6)) f(U₁) + (16 + sqrt(6)) f(U₂) + 4f(U₃))/36",
      .expect =
          "It picks its own steps, and is made for stiff scenes: once the fast motion has died away it "
          "takes long steps where Dormand–Prince must crawl. Each step solves for three slopes at once.",
      .stages = {{"f", "The slope at the start is needed only for the error estimate."},
                 {"first guess", "Newton's first guess at every stage is that nothing moves."},
                 {"guess", "Newton's method improves all the stages together, and checks the slopes there."}},
      .order = 5,
      .evaluations = 7,
      .estimate_order = 4,
      .implicit = true,
      .coupled_stages = 3,
      .make = make<Radau5>,
  };
}

}  // namespace phasebox::integrators
