#include "diagnose/textbook.hpp"

#include <vector>

#include "integrators/own_methods.hpp"

namespace phasebox::diagnose {
namespace {

using Lines = std::vector<std::string>;

std::vector<TextbookMethod> make_textbook() {
  std::vector<TextbookMethod> all;
  const auto tableau = [&](const char* id, const char* name, std::vector<std::vector<double>> a,
                           const std::vector<double>& b) {
    for (std::vector<double>& row : a) row.resize(b.size());
    all.push_back({integrators::tableau_method(id, a, b)});
    all.back().method.name = name;
  };
  tableau("ralston", "Ralston's method", {{}, {2. / 3}}, {0.25, 0.75});
  tableau("ralston", "Ralston's method, with its stage at 3/4", {{}, {0.75}}, {1. / 3, 2. / 3});
  tableau("kutta3", "Kutta's third-order method", {{}, {0.5}, {-1, 2}}, {1. / 6, 2. / 3, 1. / 6});
  tableau("heun3", "Heun's third-order method", {{}, {1. / 3}, {0, 2. / 3}}, {0.25, 0, 0.75});
  tableau("ssprk3", "Shu and Osher's third-order method", {{}, {1}, {0.25, 0.25}}, {1. / 6, 1. / 6, 2. / 3});
  tableau("rk38", "Kutta's 3/8 rule", {{}, {1. / 3}, {-1. / 3, 1}, {1, -1, 1}}, {0.125, 0.375, 0.375, 0.125});

  const auto typed = [&](const char* id, const char* name, const Lines& step, const Lines& start = {},
                         double stagger = 0) {
    all.push_back({integrators::typed_method(id, step, {}, start), stagger});
    all.back().method.name = name;
  };
  // Books differ in the velocity that Verlet's second force sees, and in whether the next step reuses it.
  for (const std::string velocity : {"v", "v + h/2*a0", "v + h*a0"}) {
    Lines step{"x = x + h*v + h^2/2*a0", "a1 = a(x, " + velocity + ", t + h)", "v = v + h/2*(a0 + a1)",
               "a0 = a1"};
    const char* const name = "Velocity Verlet, with another guess at the new velocity";
    typed("verlet", name, step, {"a0 = a(x, v, t)"});
    step.insert(step.begin(), "a0 = a(x, v, t)");
    typed("verlet", name, step);
  }
  typed("position-verlet", "Position Verlet",
        {"x = x + h/2*v", "v = v + h*a(x, v, t + h/2)", "x = x + h/2*v"});
  const char* const leapfrog = "Leapfrog, with its velocities at the half steps";
  typed("verlet", leapfrog, {"v = v + h*a(x, v, t)", "x = x + h*v"}, {}, -0.5);
  typed("verlet", leapfrog, {"x = x + h*v", "v = v + h*a(x, v, t + h)"}, {}, 0.5);

  // A slope from before the start is made up so that the first step comes out as the starter's.
  const Lines adams{"k = f(x, t)", "x = x + h/2*(3*k - old)", "old = k"};
  typed("adams-bashforth2", "Adams–Bashforth 2, started by Euler", adams, {"old = f(x, t)"});
  typed("adams-bashforth2", "Adams–Bashforth 2, started by the midpoint method", adams,
        {"k1 = f(x, t)", "old = 3*k1 - 2*f(x + h/2*k1, t + h/2)"});
  typed("adams-bashforth2", "Adams–Bashforth 2, started by Runge–Kutta 4", adams,
        {"k1 = f(x, t)", "k2 = f(x + h/2*k1, t + h/2)", "k3 = f(x + h/2*k2, t + h/2)",
         "k4 = f(x + h*k3, t + h)", "old = 3*k1 - (k1 + 2*k2 + 2*k3 + k4)/3"});
  return all;
}

}  // namespace

std::span<const TextbookMethod> textbook_methods() {
  static const std::vector<TextbookMethod> methods = make_textbook();
  return methods;
}

}  // namespace phasebox::diagnose
