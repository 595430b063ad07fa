// What must cost in proportion to a scene's size: implicit steps of rows and of sums, and the instruments.

#include <fmt/format.h>

#include "app/measure.hpp"
#include "contest.hpp"
#include "elements/registry.hpp"
#include "parts.hpp"
#include "work.hpp"

namespace phasebox::bench {
namespace {

struct Work {
  std::string_view name;
  std::string_view tables;  ///< Of the size n.

  std::string text(int size, std::string_view method, double dt) const {
    return fmt::format("parameters.n = {}\nsimulation = {{dt = {}, methods = ['{}']}}\n{}", size, dt, method,
                       tables);
  }
};

constexpr Work heat{"heat", R"toml(
variable = [{name = "u", count = "n", value = "sin(i/100)", rate = "u[i-1] - 2*u[i] + u[i+1]"}])toml"};

constexpr Work ring{"a nonlinear ring", R"toml(
variable = [{name = "u", count = "n", ends = "periodic", value = "sin(i/100)", rate = "u[i-1] - u[i] + u[i+1] - u[i]^3"}])toml"};

constexpr Work brusselator{"two coupled rows", R"toml(
formulas.reaction = "u[i]^2*w[i] - 3*u[i]"
variable = [{name = "u", count = "n", value = "1 + sin(i/100)", ends = [1, 1], rate = "u[i-1] - 2*u[i] + u[i+1] + (1 - u[i] + reaction)/10"},
            {name = "w", count = "n", value = 3, ends = [3, 3], rate = "w[i-1] - 2*w[i] + w[i+1] - reaction/10"}])toml"};

constexpr Work wave{"a wave", R"toml(
variable = [{name = "u", count = "n", value = "sin(i/100)", acceleration = "u[i-1] - 2*u[i] + u[i+1]"}])toml"};

constexpr Work mixing{"a row that reads its mean", R"toml(
variable = [{name = "u", count = "n", value = "sin(i/100)", rate = "mean(u[i], u) - u[i]"}])toml"};

constexpr Work huddle{"mean(x) in a force", R"toml(
cloud = [{count = "n", min = [-100, -100], max = [100, 100], speed = 1}]
force = [{value = ["mean(x) - x", "mean(y) - y"]}])toml"};

constexpr Work sheet{"cloth", R"toml(
world.gravity = [0, -9.8]
grid = [{count = ["n/100", 100], stiffness = 100, damping = 0.01, pin = "first-row"}])toml"};

constexpr Work dust{"tracers", R"toml(
flow.velocity = ["y", "x - x^3"]
cloud = [{count = "n", min = [-2, -2], max = [2, 2], radius = 0}])toml"};

}  // namespace

void sparse_steps() {
  const auto measure = [](const Work& work, std::string_view method) {
    growth(fmt::format("{}, {}", work.name, method), parse(work.text(10'000, method, 0.5)),
           parse(work.text(100'000, method, 0.5)), 4);
  };
  fmt::print("from 10,000 to 100,000:\n");
  for (const Work& work : {heat, ring, brusselator, wave, huddle}) measure(work, "backward-euler");
  for (const char* method : {"linearized-euler", "trapezoid", "bdf2", "gauss4", "radau5"})
    measure(heat, method);
  measure(mixing, "symplectic-euler");
}

void instruments() {
  for (const Work& work : {heat, sheet, dust}) {
    const auto costs_at = [&](int size) {
      return app::measure_instruments(sim::Setup(elements::read(work.text(size, "rk4", 0.01), "benchmark")),
                                      0.2);
    };
    const std::vector<app::InstrumentCosts> small = costs_at(10'000);
    const std::vector<app::InstrumentCosts> large = costs_at(100'000);
    for (std::size_t i = 0; i < small.size(); ++i) {
      fmt::print("{:<44} 10,000 open in {}, and 100,000 in {}; a frame {} and {}\n",
                 fmt::format("{}: {}", work.name, small[i].name), duration(small[i].opening),
                 duration(large.at(i).opening), duration(small[i].frame), duration(large.at(i).frame));
    }
  }
}

}  // namespace phasebox::bench
