// Gases and piles of discs, beside Box2D.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

#include "contest.hpp"
#include "parts.hpp"
#include "work.hpp"

namespace phasebox::bench {
namespace {

std::unique_ptr<Contestant> box2d_if_installed([[maybe_unused]] const scene::Scene& scene,
                                               [[maybe_unused]] double scale) {
#ifdef PHASEBOX_HAS_BOX2D
  return box2d_discs(scene, scale);
#else
  return nullptr;
#endif
}

/// A gas as it is after a long time. Twenty collisions each have shared the speeds out, and the numbers of
/// its discs say nothing about where they are.
scene::Scene mixed_gas(int count, const std::string& method = "symplectic-euler") {
  scene::Scene gas = later(spelled_out(parse(gas_text(count, method)), false), 200);
  std::ranges::shuffle(gas.particles, std::mt19937_64(1));
  return gas;
}

/// Discs that fall into a box, 250 for each unit of its width, and come to lie some 25 deep.
scene::Scene falling_pile(int count) {
  return spelled_out(parse(fmt::format(R"(
simulation = {{dt = "1/240", methods = ["symplectic-euler"]}}
world = {{gravity = [0, -9.8]}}
contacts = {{mode = "swept", particles = true, restitution = 0.2, threshold = 1e-3}}
cloud = [{{count = {0}, min = [0.1, 0.1], max = ["{1} - 0.1", 7]}}]
wall = [{{point = [0, 0], normal = [0, 1], restitution = 0.2}},
        {{point = [0, 0], normal = [1, 0], restitution = 0.2}},
        {{point = [{1}, 0], normal = [-1, 0], restitution = 0.2}}]
)",
                                       count, count / 250)),
                     false);
}

/// The mean step of the first four seconds: falling, crashing and settling all count. They take turns.
std::vector<double> mean_steps(const std::vector<Contestant*>& contestants) {
  constexpr int rounds = 16;
  constexpr int steps = 60;
  std::vector<double> times(contestants.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < times.size(); ++i)
      times[i] += contestants[i]->timed_steps(steps) / (rounds * steps);
  }
  return times;
}

double mean_height(Contestant& contestant) {
  const std::vector<Vec3> positions = contestant.positions();
  double sum = 0;
  for (const Vec3& position : positions) sum += position.y;
  return sum / static_cast<double>(positions.size());
}

}  // namespace

void discs() {
  for (const char* method : {"symplectic-euler", "rk4"}) {
    const scene::Scene gas = mixed_gas(10'000, method);
    // The two resolve a collision at different moments of the step, and a gas soon magnifies that.
    race(fmt::format("10,000 mixed discs, swept, {}", method), gas, "Box2D", box2d_if_installed(gas, 50),
         {.steps = 40, .agreeing_share = 0.9}, 0.2);
  }
  growth("10,000 to 100,000 mixed discs, swept", mixed_gas(10'000), mixed_gas(100'000), 20);
}

void piles() {
  const scene::Scene pile = falling_pile(1000);
  const auto small = phasebox_lane(pile, Threads::one);
  const auto large = phasebox_lane(falling_pile(10'000), Threads::one);
  const auto on_all_cores = phasebox_lane(pile, Threads::all);
  const auto peer = box2d_if_installed(pile, 10);
  std::vector<Contestant*> contestants{small.get(), large.get(), on_all_cores.get()};
  if (peer) contestants.push_back(peer.get());
  const std::vector<double> times = mean_steps(contestants);
  fmt::print("{:<44} {:>9} to {:>9} {:5.1f} times\n", "a pile of 1,000 to one of 10,000", duration(times[0]),
             duration(times[1]), times[1] / times[0]);
  if (!peer) {
    fmt::print("{:<44} skipped: Box2D is not installed\n", "a pile of 1,000 discs");
    return;
  }
  // No two solvers put a disc in the same place, but their piles must be equally high.
  const double difference = std::abs(mean_height(*peer) / mean_height(*small) - 1);
  fmt::print("{:<44} {:>9}  {:>9} {:5.2f}x   all cores {:>9} {:5.2f}x   differ by {:.0e} from Box2D {}\n",
             "a pile of 1,000 discs", duration(times[0]), duration(times[3]), times[3] / times[0],
             duration(times[2]), times[3] / times[2], difference, peer->version());
  if (!(difference <= 0.05)) throw std::runtime_error("the results do not agree");
}

}  // namespace phasebox::bench
