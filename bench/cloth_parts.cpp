// Cloth that is too stiff for an explicit method.

#include <fmt/format.h>

#include "contest.hpp"
#include "parts.hpp"
#include "work.hpp"

namespace phasebox::bench {
namespace {

/// For a row that has no peer: its time beside the time that a step stands for.
void against_the_clock(const std::string& work, const scene::Scene& scene, const Rules& rules) {
  const auto one = phasebox_lane(scene, Threads::one);
  const auto all = phasebox_lane(scene, Threads::all);
  const std::vector<double> seconds = median_steps({one.get(), all.get()}, rules);
  fmt::print("{}: {} on one thread, {} on all cores; real time is {}\n", work, duration(seconds[0]),
             duration(seconds[1]), duration(scene.lanes.front().dt));
}

Cloth stiff_cloth(int side, const char* method) { return {side, method, 1.0 / 60, 1e4}; }

}  // namespace

void position_based() {
  // Bullet's links are rigid and have no dampers, so these springs are as good as rigid too.
  const scene::Scene cloth = parse(cloth_text({100, "xpbd", 1.0 / 1200, 1e9, 0}));
  std::unique_ptr<Contestant> peer;
#ifdef PHASEBOX_HAS_BULLET
  peer = bullet_cloth(spelled_out(cloth, false));
#endif
  // Bullet has single precision, and mends a link by an approximate formula.
  race("cloth 100x100, xpbd, dt 1/1200", cloth, "Bullet", peer, {.steps = 100, .steps_to_compare = 100},
       0.01);
  against_the_clock("the same with dampers", parse(cloth_text({100, "xpbd", 1.0 / 1200, 1e4})),
                    {.steps = 100});
}

void implicit() {
  for (const int side : {100, 64}) {
    const scene::Scene cloth = parse(cloth_text(stiff_cloth(side, "baraff-witkin")));
    race(fmt::format("cloth {0}x{0}, baraff-witkin, dt 1/60", side), cloth, "Eigen",
         eigen_baraff_witkin(spelled_out(cloth, false)), {.steps = 2, .steps_to_compare = 2}, 1e-5);
  }
  // A step's cost depends on how crumpled the cloth is, so each round is a whole second of its swing.
  against_the_clock("cloth 32x32, backward-euler, dt 1/60",
                    parse(cloth_text(stiff_cloth(32, "backward-euler"))), {.rounds = 1, .steps = 60});
}

}  // namespace phasebox::bench
