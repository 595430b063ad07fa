// Gases and piles of discs, beside Box2D; and scenes that leave the contact mode to the program.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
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

scene::Scene cloth_on_ball() {
  return parse(R"(
simulation = {dt = 0.005, methods = ["baraff-witkin"]}
world = {gravity = [0, -9.81, 0]}
wall = [{center = [0, 0, 0], radius = 0.25, friction = 0.5, restitution = 0}]
[[grid]]
count = [20, 20]
origin = [-0.475, 0.4, -0.475]
across = [0.05, 0, 0]
down = [0, 0, 0.05]
stiffness = 200
bending = 2
damping = 0.05
mass = 0.002
radius = 0.01
)");
}

scene::Scene round_gas() {
  return parse(R"(
contacts = {particles = true}
cloud = [{count = 1000, min = [-1, -1], max = [1, 1], speed = 1, radius = 0.01}]
wall = [{center = [0, 0], radius = 1.5, inside = true}]
)");
}

/// It lands at a slant, one bead after another.
scene::Scene falling_chain(int beads) {
  return parse(fmt::format(R"(
simulation = {{dt = 0.001}}
world = {{gravity = [0, -9.81]}}
grid = [{{count = [{}, 1], origin = [0, 0.05], across = [0.005, 0.0005], rods = true, radius = 0.0005}}]
wall = [{{point = [0, 0], normal = [0, 1], restitution = 0.3, friction = 0.3}}]
)",
                           beads));
}

scene::Scene bowl_of(int segments, double restitution = 0.5) {
  scene::Scene bowl = parse(R"(
world = {gravity = [0, -9.81]}
cloud = [{count = 100, min = [-0.6, -0.5], max = [0.6, 0.5], radius = 0.03}]
)");
  const auto corner = [&](int i) {
    const double angle = std::numbers::pi * i / segments;
    return Vec3(-std::cos(angle), -std::sin(angle), 0);
  };
  for (int i = 0; i < segments; ++i)
    bowl.walls.push_back(
        {.name = "bowl", .from = corner(i), .to = corner(i + 1), .restitution = restitution});
  return bowl;
}

/// The mean of so many steps from the start: falling, crashing and settling all count. They take turns.
std::vector<double> mean_steps(const std::vector<Contestant*>& contestants, int all_steps) {
  constexpr int rounds = 20;
  const int steps = all_steps / rounds;
  std::vector<double> times(contestants.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < times.size(); ++i)
      times[i] += contestants[i]->timed_steps(steps) / (rounds * steps);
  }
  return times;
}

void compare(std::string_view work, const scene::Scene& first, const scene::Scene& second, int steps) {
  const std::vector<double> times = mean_steps(
      {phasebox_lane(first, Threads::one).get(), phasebox_lane(second, Threads::one).get()}, steps);
  fmt::print("{:<44} {:>9} to {:>9} {:5.1f} times\n", work, duration(times[0]), duration(times[1]),
             times[1] / times[0]);
}

scene::Scene swept(scene::Scene scene) {
  scene.lanes.front().contacts = scene::ContactMode::swept;
  return scene;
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

void default_contacts() {
  compare("a gas of 1,000, swept to the default", swept(round_gas()), round_gas(), 200);
  compare("a cloth on a ball, swept to the default", swept(cloth_on_ball()), cloth_on_ball(), 200);
  compare("a chain of 100 rods to one of 1,000", falling_chain(100), falling_chain(1000), 500);
  compare("a bowl of 100 segments to one of 1,000", bowl_of(100), bowl_of(1000), 200);
  compare("a bowl of 1,000 segments to one of 10,000", bowl_of(1000), bowl_of(10'000), 200);
  compare("an elastic bowl of 100 to one of 10,000", bowl_of(100, 1), bowl_of(10'000, 1), 200);
  scene::Scene position_based = falling_pile(1000);
  position_based.lanes.front().method = "xpbd";
  compare("a pile of 1,000, swept to xpbd", falling_pile(1000), position_based, 960);
}

void piles() {
  const scene::Scene pile = falling_pile(1000);
  const auto small = phasebox_lane(pile, Threads::one);
  const auto large = phasebox_lane(falling_pile(10'000), Threads::one);
  const auto on_all_cores = phasebox_lane(pile, Threads::all);
  const auto peer = box2d_if_installed(pile, 10);
  std::vector<Contestant*> contestants{small.get(), large.get(), on_all_cores.get()};
  if (peer) contestants.push_back(peer.get());
  const std::vector<double> times = mean_steps(contestants, 960);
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
