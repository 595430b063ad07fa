// Physics does not care about units, origin or direction, nor about a particle far away. So none of those may
// change a verdict, an order or the ranking of lanes, unless a warning comes with the change. The scenes are
// random, from fixed seeds; PHASEBOX_SCENES sets how many of each kind.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <random>

#include "analysis/convergence.hpp"
#include "analysis/scenes.hpp"
#include "analysis/stability.hpp"
#include "elements/registry.hpp"
#include "step/lane.hpp"

namespace phasebox::analysis {
namespace {

/// Another way of writing the same scene.
struct Guise {
  std::string name = "plain";
  double length = 1;
  double mass = 1;
  double time = 1;
  double angle = 0;
  double shift = 0;
  bool stray = false;
  bool may_warn = true;

  Vec3 turned(double x, double y) const {
    return {x * std::cos(angle) - y * std::sin(angle), x * std::sin(angle) + y * std::cos(angle), 0};
  }
  std::string vector(double x, double y, double unit) const {
    return fmt::format("[{:.17e}, {:.17e}]", unit * turned(x, y).x, unit * turned(x, y).y);
  }
  std::string point(double x, double y) const {
    return fmt::format("[{:.17e}, {:.17e}]", length * turned(x, y).x + shift,
                       length * turned(x, y).y + shift);
  }
  std::string particle(const char* called, double x, double y, double vx, double vy, double m) const {
    return fmt::format(
        "[[particle]]\nname = '{}'\nposition = {}\nvelocity = {}\nmass = {:.17e}\nradius = {:.17e}\n", called,
        point(x, y), vector(vx, vy, length / time), m * mass, 0.05 * length);
  }
  std::string spring(const std::string& from, const char* to, double k, double rest, double damping) const {
    return fmt::format(
        "[[spring]]\nfrom = {}\nto = '{}'\nstiffness = {:.17e}\nrest_length = {:.17e}\ndamping = {:.17e}\n",
        from, to, k * mass / time / time, rest * length, damping * mass / time);
  }
  std::string gravity(double g) const {
    return "[world]\ngravity = " + vector(0, -g, length / time / time) + "\n";
  }
};

const std::array guises{Guise{.name = "tiny", .length = 1e-12},
                        Guise{.name = "huge", .length = 1e12, .may_warn = false},
                        Guise{.name = "light", .mass = 1e-12, .may_warn = false},
                        Guise{.name = "heavy", .mass = 1e12, .may_warn = false},
                        Guise{.name = "fast", .time = 1e-12, .may_warn = false},
                        Guise{.name = "slow", .time = 1e12, .may_warn = false},
                        Guise{.name = "atomic", .length = 1e-12, .mass = 1e-12, .time = 1e-12},
                        Guise{.name = "turned", .angle = 2.1, .may_warn = false},
                        Guise{.name = "moved", .shift = 50, .may_warn = false},
                        Guise{.name = "moved far", .shift = 1e6},
                        Guise{.name = "moved very far", .shift = 1e12},
                        Guise{.name = "with a stray", .stray = true}};

enum class Family { spring_pendulum, chain, orbit, typed_force, bounce, rods };

std::string random_scene(Family family, unsigned seed, const Guise& g) {
  std::mt19937 random(seed);
  std::array<double, 6> r{};
  for (double& value : r) value = 0.5 + static_cast<double>(random()) / std::mt19937::max();
  std::string text = g.particle("a", r[0], 0.3, 0.2, r[1], r[2]);
  switch (family) {
    case Family::spring_pendulum:
      text += g.gravity(2) + g.spring(g.point(0, 0), "a", 8 * r[3], 0.4, 0);
      break;
    case Family::chain:
      text += g.particle("b", r[0] + 1, -0.4, 0, -r[4], r[5]) +
              g.spring(g.point(0, 0), "a", 8 * r[3], 0.4, 0.3) + g.spring("'a'", "b", 5, 0.7, r[4]);
      break;
    case Family::orbit:
      text +=
          g.particle("sun", -0.5, 0, 0, 0, 2) +
          fmt::format("[world]\nattraction = {:.17e}\n", std::pow(g.length, 3) / g.mass / g.time / g.time);
      break;
    case Family::typed_force: {
      const std::string x = fmt::format("((x - {:.17e})/{:.17e})", g.shift, g.length);
      const std::string y = fmt::format("((y - {:.17e})/{:.17e})", g.shift, g.length);
      text += fmt::format(
          "[[force]]\non = ['a']\nvalue = ['-{0}*{1}*({1}^2 + {2}^2) - {3}*vx', '-{0}*{2}*({1}^2 + {2}^2) - "
          "{3}*vy']\n",
          r[3] * g.mass * g.length / g.time / g.time, x, y, r[4] * g.mass / g.time);
      break;
    }
    case Family::rods:
      text += g.gravity(2) + g.particle("b", r[0] + 1, -0.4, 0, -r[4], r[5]) +
              fmt::format("[[rod]]\nfrom = {}\nto = 'a'\n[[rod]]\nfrom = 'a'\nto = 'b'\n", g.point(0, 0));
      break;
    case Family::bounce:
      text += g.gravity(9) +
              fmt::format("[[wall]]\npoint = {}\nnormal = {}\n", g.point(0, -r[3]), g.vector(0.2, 1, 1));
      break;
  }
  if (g.stray) text += g.particle("stray", 3e11, 1e12, 0, 0, 1e-3);
  return text;
}

/// What a teacher would read off one lane, in the plain scene's units.
struct Finding {
  step::Status status = step::Status::ok;
  Vec3 travel{0};
  bool stable = true;
  std::optional<double> max_dt;
  std::optional<double> order;
  double error = 0;
  bool run_warned = false;
  bool study_warned = false;
};

const std::array raced{"euler", "verlet", "rk4", "backward-euler", "implicit-midpoint", "dopri5", "radau5"};

std::vector<Finding> findings(Family family, unsigned seed, const Guise& guise) {
  const scene::Scene scene = scene_of(fmt::format("simulation.dt = {:.17e}\n", 0.04 * guise.time) +
                                      random_scene(family, seed, guise));
  const auto model = elements::make_model(scene);
  std::vector<scene::Lane> lanes(raced.size(), scene.simulation);
  for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i].method = raced[i];
  const double until = 1.2 * guise.time;
  const Stability stability = study_stability(scene, lanes);
  // Impacts leave no order to compare, and an adaptive method's is too rough.
  const Convergence convergence = family == Family::bounce
                                      ? Convergence{}
                                      : study_convergence(scene, std::span(lanes).first(5), {until, 3});

  std::vector<Finding> all;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    step::Lane lane(model, lanes[i]);
    lane.run_until(until);
    const Vec3 moved = (lane.position(0) - model->positions(model->start())[0]) / guise.length;
    Finding finding{.status = lane.state().status,
                    .travel = Guise{.angle = -guise.angle}.turned(moved.x, moved.y),
                    .stable = stability.lanes[i].stable,
                    .max_dt = stability.lanes[i].max_dt,
                    .run_warned = !lane.warnings().empty()};
    if (finding.max_dt) *finding.max_dt /= guise.time;
    if (i < convergence.lanes.size()) {
      finding.order = convergence.lanes[i].at_end.order;
      finding.error = convergence.lanes[i].at_end.points.back().error.value_or(0);
      finding.study_warned = !convergence.lanes[i].warnings.empty();
    }
    all.push_back(finding);
  }
  return all;
}

void expect_alike(const Finding& plain, const Finding& other, Family family, bool adaptive) {
  EXPECT_EQ(other.status, plain.status);
  // An adaptive method may choose other steps, and a bounce may land elsewhere within its threshold.
  EXPECT_LT(glm::distance(other.travel, plain.travel), family == Family::bounce ? 0.1
                                                       : adaptive               ? 1e-3
                                                                                : 1e-6);
  EXPECT_EQ(other.stable, plain.stable);
  ASSERT_EQ(other.max_dt.has_value(), plain.max_dt.has_value());
  EXPECT_NEAR(other.max_dt.value_or(0), plain.max_dt.value_or(0), 1e-3 * plain.max_dt.value_or(0));
  if (other.study_warned || !plain.order) return;
  EXPECT_EQ(std::round(other.order.value_or(0)), std::round(*plain.order));
}

class Invariance : public testing::TestWithParam<Family> {};

TEST_P(Invariance, AnotherGuiseChangesNothingOrWarns) {
  const char* const asked = std::getenv("PHASEBOX_SCENES");
  for (unsigned seed = 1; seed <= (asked != nullptr ? std::stoul(asked) : 1); ++seed) {
    const std::vector<Finding> plain = findings(GetParam(), seed, {});
    for (const Guise& guise : guises) {
      const std::vector<Finding> other = findings(GetParam(), seed, guise);
      for (std::size_t i = 0; i < plain.size(); ++i) {
        SCOPED_TRACE(fmt::format("seed {}, {}, {}", seed, guise.name, raced[i]));
        EXPECT_FALSE(plain[i].run_warned);
        EXPECT_TRUE(guise.may_warn || !other[i].run_warned);
        if (other[i].run_warned) continue;
        expect_alike(plain[i], other[i], GetParam(), integrators::find_builtin(raced[i])->adaptive());
        // The error is the largest in any position or velocity, and units decide which of those that is. So
        // only a clear lead has to last.
        for (std::size_t j = 0; j < plain.size(); ++j) {
          if (plain[i].error == 0 || plain[j].error < 20 * plain[i].error || other[i].study_warned) continue;
          EXPECT_LT(other[i].error, other[j].error) << raced[j];
        }
      }
    }
  }
}

TEST(ImplicitStep, WithNoRootStallsInEveryGuise) {
  // With this seed the two bodies pass so close that backward Euler's equation has no solution.
  for (const Guise& guise : guises) {
    if (guise.shift > 1e6) continue;
    step::Lane lane(elements::make_model(scene_of(random_scene(Family::orbit, 5, guise))),
                    {.method = "backward-euler", .dt = 0.04 * guise.time});
    lane.run_until(1.2 * guise.time);
    EXPECT_EQ(lane.state().status, step::Status::stalled) << guise.name;
  }
}

INSTANTIATE_TEST_SUITE_P(RandomScenes, Invariance,
                         testing::Values(Family::spring_pendulum, Family::chain, Family::orbit,
                                         Family::typed_force, Family::bounce, Family::rods));

}  // namespace
}  // namespace phasebox::analysis
