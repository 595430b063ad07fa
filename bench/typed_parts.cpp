// What a teacher types in: a flow, a row, gravitation, and a pair potential.

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "contest.hpp"
#include "parts.hpp"
#include "work.hpp"

namespace phasebox::bench {
namespace {

std::string lorenz_text(int count) {
  return fmt::format(R"toml(
parameters = {{sigma = 10, rho = 28, beta = "8/3"}}
simulation = {{dt = 0.005, methods = ["rk4"]}}
flow = {{velocity = ["sigma*(y - x)", "x*(rho - z) - y", "x*y - beta*z"]}}
cloud = [{{name = "dust", count = {}, min = [-10, -10, 10], max = [10, 10, 30], radius = 0}}]
)toml",
                     count);
}

scene::Scene heat(int count) {
  return parse(fmt::format(R"toml(
parameters = {{alpha = 1.22e-3, dx = 0.02}}
simulation = {{dt = 0.1, methods = ["rk4"]}}
variable = [{{name = "u", count = {}, ends = "periodic", value = "2 + sin(i/3)", rate = "alpha*(u[i-1] - 2*u[i] + u[i+1])/dx^2"}}]
)toml",
                           count));
}

/// Atoms at a density of 0.84, as a cube with nothing around it, after its lattice has melted.
scene::Scene liquid(int count) {
  scene::Scene atoms = parse(R"toml(
simulation = {dt = 0.005, methods = ["verlet"]}
particle = [{}]
pair = [{potential = "4*(r^-12 - r^-6)", cutoff = 2.5}]
)toml");
  atoms.particles.clear();
  const int side = static_cast<int>(std::ceil(std::cbrt(count)));
  std::mt19937_64 random(1);
  std::normal_distribution<double> speed;
  for (int i = 0; i < count; ++i) {
    const int row = i / side;
    const int layer = row / side;
    const Vec3 site(i % side, row % side, layer);
    atoms.particles.push_back(
        {fmt::format("p{}", i + 1), site / std::cbrt(0.84), {speed(random), speed(random), speed(random)}});
  }
  return later(atoms, 200);
}

}  // namespace

void tracers() {
  const scene::Scene flow = parse(lorenz_text(10'000));
  race("10,000 Lorenz tracers, typed, RK4", flow, "odeint", odeint_lorenz(spelled_out(flow, false)),
       {.rounds = 9, .steps = 200, .steps_to_compare = 100}, 1e-9);
  growth("10,000 to 100,000 tracers", flow, parse(lorenz_text(100'000)), 40);
}

void rows() {
  const scene::Scene rod = heat(100'000);
  race("A row of 100,000, typed, RK4", rod, "odeint", odeint_heat(rod), {.rounds = 9, .steps = 50}, 1e-9);
}

void attraction() {
  constexpr double constant = 1e-3;
  constexpr double softening = 0.05;
  const scene::Scene bodies = parse(fmt::format(R"(
simulation = {{dt = 0.001, methods = ["verlet"]}}
world = {{attraction = {}, softening = {}}}
cloud = [{{name = "stars", count = 2000, min = [-1, -1, -1], max = [1, 1, 1], radius = 0, speed = 0.5}}]
)",
                                                constant, softening));
  // REBOUND's leapfrog drifts first and ours kicks first, so the two agree to the order of h².
  race("2,000 attracting bodies, Verlet", bodies, "REBOUND",
       rebound_leapfrog(spelled_out(bodies, false), constant, softening),
       {.steps = 30, .steps_to_compare = 30}, 1e-4);
}

void pairs() {
  const scene::Scene atoms = liquid(10'000);
  race("10,000 Lennard-Jones atoms, typed, Verlet", atoms, "LAMMPS", lammps_lennard_jones(atoms),
       {.rounds = 3, .steps = 100, .steps_to_compare = 50}, 1e-9);
  growth("10,000 to 100,000 atoms", atoms, liquid(100'000), 20);
}

}  // namespace phasebox::bench
