// RATTLE: velocity Verlet that keeps rods and wires, C(x) = 0, exactly. With G = dC/dx, each half kick gets a
// constraint force of its own, along the directions that the constraints have there:
//
//     x₁ = x + h v + h² (a₀ + M⁻¹ G(x)ᵀ λ) / 2                        λ such that C(x₁) = 0
//     v₁ = v + h (a₀ + M⁻¹ G(x)ᵀ λ + a₁ + M⁻¹ G(x₁)ᵀ μ) / 2           μ such that G(x₁) v₁ = 0
//
// Pushing along the old directions, and not to the nearest point, is what keeps the step symplectic and
// reversible: the energy does not drift. With no constraints it is Verlet.
//
// When it fails: if a rod would turn by a right angle or more in one step, no push along its old direction
// reaches the constraint, and there is no λ. A taut light chain shivers fast, and limits h as a spring does.

#include "integrators/method.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;

class Rattle final : public Integrator {
 public:
  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    const auto [x, v] = split(u);
    auto [x1, v1] = split(next);
    const double t1 = f.within_run(t + h);
    if (!memory.valid) a0_ = f.a(x, v, t);
    const Vector& a0 = memory.valid ? memory.vectors[0] : a0_;

    free_ = x + h * v + h * h / 2 * a0;
    x1 = as_sum(free_);
    if (!f.system().constrain_positions(x, x1, t1)) {
      return {.failure =
                  "no push along the rods and wires brings the step back onto them; the step is too long, or "
                  "they cannot all hold"};
    }
    push_ = x1 - free_;

    const bool needs_v = f.system().depends_on_velocity();
    a1_ = needs_v ? f.a(x1, v + h * a0 + 2 / h * push_, t1) : f.a(x1, v, t1);
    v1 = v + h / 2 * (a0 + a1_) + 1 / h * push_;
    f.system().constrain_velocities(x1, v1, t1);

    if (needs_v) {
      memory.forget();
    } else {
      memory.keep(a1_, h);
    }
    return {};
  }

 private:
  Vector a0_, a1_, free_, push_;
};

}  // namespace

Method rattle() {
  return {
      .id = "rattle",
      .name = "RATTLE",
      .formula =
          "x₁ = x + h v + h² a₀/2 + p\n"
          "v₁ = v + h (a₀ + a₁)/2 + p/h + q\n"
          "p, q keep the rods and wires",
      .working =
          "a₀ = a(x, v, t)\n"
          "x₁ = x + h v + h² a₀/2 + p\n"
          "a₁ = a(x₁, v + h a₀ + 2 p/h, t + h)\n"
          "v₁ = v + h (a₀ + a₁)/2 + p/h + q",
      .expect =
          "Velocity Verlet for rods and wires. In each step it finds the push that keeps every length "
          "exact, so no rod stretches and the energy only wobbles. The lane's Constraints setting does not "
          "apply to it. With no rod or wire it is Verlet.",
      .stages = {{"a₀",
                  "a₀ moves x. Then a push p, along the rods and wires as they lay at the start, puts it "
                  "back on them."},
                 {"a₁",
                  "a₁ is averaged with a₀ to update v. Then a kick q takes out whatever would stretch a rod "
                  "or leave a wire."}},
      .order = 2,
      .evaluations = 1,
      .symplectic = true,
      .needs_acceleration = true,
      .keeps_constraints = true,
      .make = make<Rattle>,
  };
}

}  // namespace phasebox::integrators
