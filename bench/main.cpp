// phasebox_bench [PART...]: times Phasebox beside its peers. With no PART, it runs them all.

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "app/measure.hpp"
#include "contest.hpp"
#include "elements/registry.hpp"
#include "parts.hpp"
#include "sim/open.hpp"
#include "work.hpp"

namespace phasebox::bench {
namespace {

void memory() {
  const auto lane = phasebox_lane(parse(cloth_text({.side = 1000})));
  lane->timed_steps(3);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  usage.ru_maxrss /= 1024;
#endif
  fmt::print("{:<44} {} MB at most\n", "cloth 1000x1000, RK4", usage.ru_maxrss / 1024);
}

void rk4() {
  const scene::Scene cloth = parse(cloth_text({}));
  race("cloth 316x316, RK4", cloth, "odeint", odeint_rk4(spelled_out(cloth, false)), {.rounds = 7}, 1e-9);
}

void shuffled() {
  const scene::Scene cloth = parse(cloth_text({}));
  race("the same springs shuffled", spelled_out(cloth, true), "odeint", odeint_rk4(spelled_out(cloth, false)),
       {.rounds = 7}, 1e-9);
}

void verlet() {
  // LAMMPS's harmonic bonds have no dampers.
  const scene::Scene cloth = parse(cloth_text({.method = "verlet", .damping = 0}));
  race("cloth 316x316, Verlet, undamped", cloth, "LAMMPS", lammps_verlet(spelled_out(cloth, false)),
       {.rounds = 3, .steps = 100}, 1e-9);
}

void scaling() {
  for (const char* method : {"rk4", "verlet"}) {
    const auto cloth = [&](int side) { return parse(cloth_text({side, method})); };
    growth(fmt::format("10,000 to 100,000 particles, {}", method), cloth(100), cloth(316), 40);
    growth(fmt::format("100,000 to 1,000,000 particles, {}", method), cloth(316), cloth(1000), 8);
  }
}

void window() {
  const auto measure = [](std::string_view work, const std::string& text, int frames) {
    const app::WindowCosts costs = app::measure_window(sim::Setup(elements::read(text, "benchmark")), frames);
    fmt::print("{:<44} frame {}, input answered in {}, first frame {}\n", work, duration(costs.frame),
               duration(costs.input), duration(costs.first_frame));
  };
  measure("window, one mass", one_mass_text(), 30);
  measure("window, 10,000 discs", gas_text(10'000), 30);
  measure("window, cloth of 10,000", cloth_text({.side = 100}), 30);
  measure("window, cloth of 100,000", cloth_text({}), 10);
  measure("window, slow implicit steps", cloth_text({100, "linearized-euler", 1.0 / 60, 1e4}), 6);

  // The opening scene has three methods, and steps of 0.1.
  // Its true path is two more runs, with far more steps, so it has a row of its own.
  for (const bool true_path : {false, true}) {
    const app::SliderCosts slider =
        app::measure_slider(sim::Setup(sim::open_scene("spiral")), 100, true_path);
    fmt::print("{:<44} new picture in {}, after {} frame(s) at most\n",
               true_path ? "the same, with the true path" : "slider, 3 lanes of 1,000 steps",
               duration(slider.seconds), slider.frames);
  }
}

}  // namespace
}  // namespace phasebox::bench

int main(int count, char** arguments) try {
  using namespace phasebox::bench;
  // Memory comes first: the process's peak never goes down again.
  const std::pair<std::string_view, void (*)()> parts[] = {
      {"memory", memory},              //
      {"rk4", rk4},                    //
      {"shuffled", shuffled},          //
      {"verlet", verlet},              //
      {"implicit", implicit},          //
      {"xpbd", position_based},        //
      {"discs", discs},                //
      {"piles", piles},                //
      {"contacts", default_contacts},  //
      {"tracers", tracers},            //
      {"rows", rows},                  //
      {"attraction", attraction},      //
      {"pairs", pairs},                //
      {"small", small_systems},        //
      {"sweep", sweep},                //
      {"browser", browser},            //
      {"scaling", scaling},            //
      {"sparse", sparse_steps},        //
      {"instruments", instruments},    //
      {"window", window},              //
  };
  const std::vector<std::string_view> wanted(arguments + 1, arguments + count);
  for (const std::string_view word : wanted) {
    if (std::ranges::any_of(parts, [&](const auto& part) { return part.first == word; })) continue;
    fmt::print("usage: ./run bench [PART...], where each part is one of:");
    for (const auto& part : parts) fmt::print(" {}", part.first);
    fmt::print("\n");
    return word == "--help" ? 0 : 2;
  }
  fmt::print("{:<44} {:>9}  {:>9} {:>6}\n", "a step, on one thread each", "Phasebox", "peer", "ratio");
  for (const auto& [name, run] : parts) {
    if (wanted.empty() || std::ranges::count(wanted, name) > 0) run();
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
