// Seeded random hybrid systems, against their closed forms. PHASEBOX_HYBRIDS sets how many.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "step/methods.hpp"
#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using testing_support::Ran;

class Hybrid : public testing::TestWithParam<int> {
 protected:
  double between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(dice_() >> 11U), -53);
  }
  double unit() { return std::pow(10.0, std::round(between(-9, 9))); }

 private:
  std::mt19937_64 dice_{static_cast<std::uint64_t>(GetParam())};
};

int how_many() {
  const char* asked = std::getenv("PHASEBOX_HYBRIDS");
  return asked != nullptr ? std::stoi(asked) : 12;
}

INSTANTIATE_TEST_SUITE_P(, Hybrid, testing::Range(0, how_many()));

/// A level whose rate is constant between edges, and which a timer kicks. Every method is exact on it.
TEST_P(Hybrid, ALevelFollowsItsRelaysWithEveryMethod) {
  const double size = unit();
  const double time = unit();
  const std::array edges{-HUGE_VAL, between(-1, -0.1), between(0.1, 1), HUGE_VAL};
  const std::array rates{between(0.2, 2), between(-2, 2), between(-2, 1)};
  const double period = between(0.5, 2);
  const double kick = between(-2, 2);
  const double start = between(-2, 2);
  const double end = 9.99;

  double level = start;
  for (double t = 0, next_kick = 0; t < end;) {
    if (t == next_kick) level += kick;
    if (t == next_kick) next_kick += period;
    auto piece = static_cast<std::size_t>(std::ranges::upper_bound(edges, level) - edges.begin() - 1);
    const bool on_edge = level == edges[piece];
    const bool slides = on_edge && rates[piece] < 0 && rates[piece - 1] > 0;
    if (on_edge && rates[piece] < 0) --piece;
    const double goal = edges[piece + (rates[piece] > 0 ? 1 : 0)];
    const double arrival = slides ? HUGE_VAL : t + (goal - level) / rates[piece];
    const double next = std::min({arrival, next_kick, end});
    if (!slides) level = next == arrival ? goal : level + rates[piece] * (next - t);
    t = next;
  }

  const std::string scene = fmt::format(
      "parameters = {{L = {:e}, T = {:e}}}\nsimulation = {{dt = '0.37*T', switches = true}}\n"
      "variable = [{{name = 'u', value = '{}*L', rate = '(u < {}*L ? {} : u/L > {} ? {} : {})*L/T'}}]\n"
      "caution = [{{expr = 'mod(t, {}*T) == 0', do = ['u = u + {}*L']}}]",
      size, time, start, edges[1], rates[0], edges[2], rates[2], rates[1], period, kick);
  const auto model = testing_support::model_of(scene);
  for (const integrators::Method& method : methods_for(model->scene())) {
    if (why_unsuited(model->scene(), method)) continue;
    const Ran run(model, end * time, method.id);
    EXPECT_NEAR(run.state().variables[0] / size, level, 1e-8) << method.id << '\n'
                                                              << scene << run.state().message;
  }
}

/// A block under gravity, dry friction and a cushion of constant force, above a floor that it bounces on. Its
/// flights are parabolas, on which every method of second order is exact.
struct Block {
  double cushion, top, friction, restitution, x, v;

  void fly(double end) {
    for (double t = 0; t < end;) {
      const auto pull = [&](double side) { return x < top || (x == top && side < 0) ? cushion - 1 : -1; };
      const double way = v != 0                          ? std::copysign(1.0, v)
                         : pull(1) > friction            ? 1
                         : pull(-1) < -friction && x > 0 ? -1
                                                         : 0;
      if (way == 0) return;
      const double a = pull(way) - friction * way;
      const double wall = way > 0 ? (x < top ? top : HUGE_VAL) : x > top ? top : 0;
      const double squared = v * v + 2 * a * (wall - x);
      const bool arrives = std::isfinite(wall) && squared > 0;
      const double takes = arrives ? 2 * (wall - x) / (v + way * std::sqrt(squared)) : -v / a;
      const double h = std::min(takes, end - t);
      x = h == takes && arrives ? wall : x + h * (v + a * h / 2);
      v = h == takes && !arrives ? 0 : v + a * h;
      t += h;
      if (x == 0) v *= -restitution;
      if (std::abs(v) < 1e-9 && (x == 0 || x == top)) v = 0;
    }
  }
};

TEST_P(Hybrid, ABlockBouncesSlidesAndSticksWithEveryMethodOfSecondOrder) {
  const double size = unit();
  const double time = unit();
  Block block{between(0, 3),   between(0.1, 1), between(0, 0.6),
              between(0, 0.9), between(0.2, 2), between(-2, 2)};
  const std::string scene = fmt::format(
      "parameters = {{L = {:e}, T = {:e}}}\nsimulation = {{dt = '0.21*T', switches = true}}\n"
      "particle = [{{name = 'b', position = ['{}*L', 0], velocity = ['{}*L/T', 0]}}]\n"
      "force = [{{value = ['((x < {}*L)*{} - 1 - {}*sign(vx))*L/T^2', 0]}}]\n"
      "caution = [{{expr = 'b.x', direction = 'falling', do = ['b.vx = -{}*b.vx']}}]",
      size, time, block.x, block.v, block.top, block.cushion, block.friction, block.restitution);
  const double end = between(2, 15);
  block.fly(end);
  const auto model = testing_support::model_of(scene);
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (method.order < 2 || method.two_step()) continue;
    const Ran run(model, end * time, method.id);
    EXPECT_EQ(run.state().status, Status::ok) << method.id << '\n' << scene << run.state().message;
    EXPECT_NEAR(run.x().x / size, block.x, 1e-6) << method.id << '\n' << scene;
  }
}

/// Exponential approaches between two levels, as a thermostat's.
TEST_P(Hybrid, AThermostatKeepsItsPeriodWhateverElseIsCounted) {
  const double low = between(0.1, 0.45);
  const double high = between(0.55, 0.9);
  const double heating = between(0.3, 3);
  const double cooling = between(0.3, 3);
  const double period = std::log((1 - low) / (1 - high)) / heating + std::log(high / low) / cooling;
  const std::string scene = fmt::format(
      "variable = [{{name = 'u', value = {}, rate = 'on ? {}*(1 - u) : -{}*u'}}, {{name = 'on', value = "
      "1}}]\n"
      "[[caution]]\nname = 'off'\nexpr = 'u >= {}'\ndirection = 'rising'\ndo = ['on = 0']\n"
      "[[caution]]\nname = 'on'\nexpr = 'u < {}'\ndirection = 'rising'\ndo = ['on = 1']\n",
      low, heating, cooling, high, low);
  const std::string counters = fmt::format(
      "[[caution]]\nexpr = 'sin({}*t)'\n[[caution]]\nname = 'middle'\nexpr = 'u - 0.5'\n"
      "[[caution]]\nname = 'top'\nexpr = '2*u >= 2*{}'\ndirection = 'rising'\n",
      between(1, 30), high);
  for (const auto& [method, error] : {std::pair("rk4", 1e-6),
                                      {"dopri5", 1e-4},
                                      {"radau5", 1e-5},
                                      {"gauss4", 1e-6},
                                      {"heun", 3e-3},
                                      {"bdf2", 3e-3}}) {
    for (const std::string& text : {scene, scene + counters}) {
      const Ran run(text, 10.01 * period, method);
      const auto count = [&](const char* name) { return std::ranges::count(run.events, name, &Event::name); };
      EXPECT_EQ(count("off"), 10) << method << '\n' << text;
      EXPECT_EQ(count("on"), 10) << method << '\n' << text;
      const auto last = std::ranges::find(run.events.rbegin(), run.events.rend(), "on", &Event::name);
      ASSERT_NE(last, run.events.rend());
      EXPECT_NEAR(last->t / period, 10, 10 * error) << method << '\n' << text;
      if (text == scene) continue;
      EXPECT_EQ(count("middle"), 20) << method << '\n' << text;
      EXPECT_EQ(count("top"), 10) << method << '\n' << text;
    }
  }
}

}  // namespace
}  // namespace phasebox::step
