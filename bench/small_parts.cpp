// What a student waits for: a system of two or three unknowns, run again and again.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "analysis/sweep.hpp"
#include "base/parallel.hpp"
#include "contest.hpp"
#include "parts.hpp"
#include "work.hpp"

namespace phasebox::bench {
namespace {

constexpr std::string_view lorenz = R"toml(
parameters = {sigma = 10, rho = 28, beta = "8/3"}
simulation = {dt = 0.001, methods = ["rk4"]}
variable = [{name = "a", value = 1, rate = "sigma*(b - a)"},
            {name = "b", value = 1, rate = "a*(rho - c) - b"},
            {name = "c", value = 1, rate = "a*b - beta*c"}]
)toml";

constexpr std::string_view pendulum = R"toml(
parameters = {gamma = 0.5, drive = 1.2, omega = "2/3"}
simulation = {dt = 0.001, methods = ["rk4"]}
variable = [{name = "theta", value = 0.2, acceleration = "-gamma*theta.v - sin(theta) + drive*cos(omega*t)"}]
)toml";

/// A step is one value of a sweep: a lane of its own, for 100,000 steps.
class Sweep final : public Contestant {
 public:
  explicit Sweep(Threads threads) : threads_(threads) {}

  double timed_steps(int runs) override {
    std::optional<base::ThreadLimit> limit;
    if (threads_ == Threads::one) limit.emplace(1);
    ends_.resize(static_cast<std::size_t>(runs));
    const auto start = std::chrono::steady_clock::now();
    analysis::run_each(ends_.size(), {}, [&](std::size_t k, const analysis::Progress& /*progress*/) {
      scene::Scene scene = scene_;
      std::ranges::find(scene.parameters, "rho", &scene::Parameter::name)->value = static_cast<double>(k);
      const auto lane = phasebox_lane(scene);
      lane->timed_steps(100'000);
      ends_[k] = lane->positions().front();
    });
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::vector<Vec3> positions() override { return ends_; }

 private:
  Threads threads_;
  scene::Scene scene_ = parse(std::string(lorenz));
  std::vector<Vec3> ends_;
};

}  // namespace

void small_systems() {
  // XPPAUT prints seven digits.
  const Rules rules{.rounds = 7, .steps = 1'000'000, .steps_to_compare = 2000};
  for (const auto& [work, text] :
       {std::pair("Lorenz as three variables, RK4", lorenz), {"a driven pendulum, RK4", pendulum}}) {
    const scene::Scene scene = parse(std::string(text));
    race(work, scene, "XPPAUT", xppaut_rk4(scene), rules, 1e-6);
  }
  const scene::Scene mass = parse(one_mass_text());
  race("one mass on a spring, RK4", mass, "odeint", odeint_rk4(mass),
       {.rounds = 9, .steps = 200'000, .steps_to_compare = 100}, 1e-9);
}

void sweep() {
  Sweep one(Threads::one);
  Sweep all(Threads::all);
  const std::vector<double> times = median_steps({&one, &all}, {.steps = 100});
  if (one.positions() != all.positions())
    throw std::runtime_error("the result depends on the number of threads");
  fmt::print("{:<44} {:>9}   all cores {:>9} {:5.2f}x\n", "a sweep of 100 Lorenz runs, for each run",
             duration(times[0]), duration(times[1]), times[0] / times[1]);
}

/// Here the page's build is the peer, so the ratio is how many times as long it takes.
void browser() {
  const std::pair<const char*, std::string> works[] = {
      {"Lorenz as three variables, RK4", std::string(lorenz)},
      {"a driven pendulum, RK4", std::string(pendulum)},
      {"one mass on a spring, RK4", one_mass_text()}};
  for (const auto& [work, text] : works)
    race(work, parse(text), "the page's build", page_lane(text),
         {.steps = 1'000'000, .steps_to_compare = 2000}, 1e-9);
}

}  // namespace phasebox::bench
