#pragma once

// Students' programs, written apart from the engine: plain loops over plain vectors, with their own
// equations.

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "diagnose/examiner.hpp"
#include "sim/open.hpp"

namespace phasebox::diagnose::student {

using State = std::vector<double>;
using Numbers = std::map<std::string, double>;

/// The state is all the positions and then all the velocities, or else first order.
struct Exercise {
  std::string tables;  ///< The scene, without its parameters and its step.
  Numbers parameters;
  std::vector<std::string> names;
  State start;
  std::size_t positions = 0;
  std::vector<std::vector<std::size_t>> bodies;
  std::function<State(const State&, double, const Numbers&)> f;
  double dt = 0.1;

  sim::Setup setup() const {
    std::string text = fmt::format("[simulation]\ndt = {}\n[parameters]\n", dt);
    for (const auto& [name, value] : parameters) text += fmt::format("{} = {}\n", name, value);
    return sim::Setup(sim::checked_document(text + tables, "exercise.toml"));
  }
};

struct Code {
  std::string method;
  std::vector<State> a{};  ///< A Runge-Kutta method's tableau.
  State b{}, c{};
  double half = 0.5;  ///< The factor of h² a in Taylor and Verlet.

  Numbers parameters{};
  State start{};
  double h = 0;
  double printed_h = 0;
  bool clock_stands_still = false;
  bool clock_ignored = false;
  bool bodies_in_turn = false;
  bool positions_first = false;
  bool force_once = false;
  int shift = 0;
};

inline Code right_code(const Exercise& exercise, const std::string& method) {
  Code code{method};
  if (method == "euler") code = {method, {{}}, {1}, {0}};
  if (method == "midpoint") code = {method, {{}, {0.5}}, {0, 1}, {0, 0.5}};
  if (method == "heun") code = {method, {{}, {1}}, {0.5, 0.5}, {0, 1}};
  if (method == "ralston") code = {method, {{}, {2. / 3}}, {0.25, 0.75}, {0, 2. / 3}};
  if (method == "kutta3") code = {method, {{}, {0.5}, {-1, 2}}, {1. / 6, 2. / 3, 1. / 6}, {0, 0.5, 1}};
  if (method == "rk4")
    code = {method, {{}, {0.5}, {0, 0.5}, {0, 0, 1}}, {1. / 6, 1. / 3, 1. / 3, 1. / 6}, {0, 0.5, 0.5, 1}};
  code.parameters = exercise.parameters;
  code.start = exercise.start;
  code.h = code.printed_h = exercise.dt;
  return code;
}

inline State along(State u, double h, const State& slope) {
  for (std::size_t i = 0; i < u.size(); ++i) u[i] += h * slope[i];
  return u;
}

inline State step(const Code& code, const std::function<State(const State&, double)>& f, const State& u,
                  double t) {
  const double h = code.h;
  State next = u;
  if (!code.b.empty()) {
    std::vector<State> k;
    for (std::size_t i = 0; i < code.b.size(); ++i) {
      State stage = u;
      for (std::size_t j = 0; j < i; ++j) stage = along(stage, h * code.a[i][j], k[j]);
      next = along(next, h * code.b[i], k.emplace_back(f(stage, t + code.c[i] * h)));
    }
    return next;
  }
  const State k = f(u, t);
  if (code.method == "backward-euler" || code.method == "trapezoid") {
    const double share = code.method == "trapezoid" ? 0.5 : 1;
    for (int i = 0; i < 200; ++i) next = along(along(u, (1 - share) * h, k), share * h, f(next, t + h));
    return next;
  }
  const std::size_t n = u.size() / 2;
  next = along(u, h, k);
  for (std::size_t i = 0; i < n; ++i)
    next[i] += (code.method == "symplectic-euler" ? 1 : code.half) * h * h * k[n + i];
  if (code.method != "verlet") return next;
  const State end = f(next, t + h);
  for (std::size_t i = n; i < 2 * n; ++i) next[i] = u[i] + h / 2 * (k[i] + end[i]);
  return next;
}

inline std::vector<State> run(const Exercise& exercise, const Code& code, int steps) {
  const State first = exercise.f(code.start, 0, code.parameters);
  std::vector<std::vector<std::size_t>> turns(code.positions_first ? 2 : 1);
  for (std::size_t i = 0; i < first.size(); ++i)
    turns[code.positions_first && i >= exercise.positions].push_back(i);
  if (code.bodies_in_turn) turns = exercise.bodies;

  std::vector<State> rows{code.start};
  if (code.shift < 0) rows.push_back(code.start);
  for (int n = 0; n < steps + code.shift; ++n) {
    State u = rows.back();
    for (const std::vector<std::size_t>& turn : turns) {
      const auto f = [&](const State& stage, double t) {
        State slope = exercise.f(stage, code.clock_ignored ? 0 : t, code.parameters);
        for (std::size_t i = exercise.positions; code.force_once && i < slope.size(); ++i)
          slope[i] = first[i];
        State own(slope.size());
        for (const std::size_t i : turn) own[i] = slope[i];
        return own;
      };
      const State next = step(code, f, u, code.clock_stands_still ? 0 : n * code.h);
      for (const std::size_t i : turn) u[i] = next[i];
    }
    rows.push_back(u);
  }
  if (code.shift > 0) rows.erase(rows.begin());
  return rows;
}

struct Printing {
  int digits = 5;
  std::size_t every = 1;
  bool header = true;
  std::size_t columns = 100;  ///< At most, after the time.
};

inline std::string table_of(const Exercise& exercise, const Code& code, int steps, const Printing& how = {}) {
  const std::size_t columns = std::min(how.columns, exercise.names.size());
  std::string text = how.header ? "t" : "";
  for (std::size_t i = 0; how.header && i < columns; ++i) text += " " + exercise.names[i];
  const std::vector<State> rows = run(exercise, code, steps);
  for (std::size_t n = 0; n < rows.size(); n += how.every) {
    text += fmt::format("\n{:.{}e}", static_cast<double>(n) * code.printed_h, how.digits - 1);
    for (std::size_t i = 0; i < columns; ++i) text += fmt::format(" {:.{}e}", rows[n][i], how.digits - 1);
  }
  return text + "\n";
}

inline std::string variable(const char* name, double value, std::optional<double> velocity,
                            const char* right) {
  return fmt::format("[[variable]]\nname = \"{}\"\nvalue = {}\n{} = \"{}\"\n", name, value,
                     velocity ? fmt::format("velocity = {}\nacceleration", *velocity) : "rate", right);
}

inline Exercise pendulums(double c, double k, double drive, double p0) {
  return {variable("p", p0, 0.3, "-sin(p) - c*p.v + k*(q - p) + A*cos(1.7*t)") +
              variable("q", -0.7, 0.6, "-sin(q) - c*q.v + k*(p - q)"),
          {{"c", c}, {"k", k}, {"A", drive}},
          {"p", "q", "p.v", "q.v"},
          {p0, -0.7, 0.3, 0.6},
          2,
          {{0, 2}, {1, 3}},
          [](const State& u, double t, const Numbers& n) -> State {
            const double pull = n.at("k") * (u[1] - u[0]);
            return {u[2], u[3], -std::sin(u[0]) - n.at("c") * u[2] + pull + n.at("A") * std::cos(1.7 * t),
                    -std::sin(u[1]) - n.at("c") * u[3] - pull};
          }};
}

inline Exercise duffing(double c, double b, double w, double x0) {
  return {variable("x", x0, 0, "-x - b*x^3 - c*x.v + sin(w*t)"),
          {{"c", c}, {"b", b}, {"w", w}},
          {"x", "x.v"},
          {x0, 0},
          1,
          {{0, 1}},
          [](const State& u, double t, const Numbers& n) -> State {
            return {u[1],
                    -u[0] - n.at("b") * u[0] * u[0] * u[0] - n.at("c") * u[1] + std::sin(n.at("w") * t)};
          }};
}

inline Exercise spring(double c, double k, double x0) {
  return {variable("x", x0, 0, "-k*x - c*x.v"),
          {{"c", c}, {"k", k}},
          {"x", "x.v"},
          {x0, 0},
          1,
          {{0, 1}},
          [](const State& u, double, const Numbers& n) -> State {
            return {u[1], -n.at("k") * u[0] - n.at("c") * u[1]};
          }};
}

inline Exercise hares(double birth, double death, double hares0) {
  return {variable("H", hares0, {}, "r*H - H*L") + variable("L", 0.4, {}, "H*L - d*L"),
          {{"r", birth}, {"d", death}},
          {"H", "L"},
          {hares0, 0.4},
          0,
          {{0}, {1}},
          [](const State& u, double, const Numbers& n) -> State {
            return {n.at("r") * u[0] - u[0] * u[1], u[0] * u[1] - n.at("d") * u[1]};
          }};
}

/// A bob of mass 2 on a spring of length 1.
inline Exercise hanging_bob(double g, double k, double x0) {
  return {
      fmt::format(
          "[world]\ngravity = [0, \"-g\"]\n[[particle]]\nname = \"bob\"\nmass = 2\nposition = [{}, -1.5]\n"
          "velocity = [0.5, 0]\n[[spring]]\nfrom = \"bob\"\nto = [0, 0]\nstiffness = \"k\"\nrest_length = "
          "1\n",
          x0),
      {{"g", g}, {"k", k}},
      {"bob.x", "bob.y", "bob.vx", "bob.vy"},
      {x0, -1.5, 0.5, 0},
      2,
      {{0, 1, 2, 3}},
      [](const State& u, double, const Numbers& n) -> State {
        const double pull = n.at("k") / 2 * (1 / std::hypot(u[0], u[1]) - 1);
        return {u[2], u[3], pull * u[0], pull * u[1] - n.at("g")};
      }};
}

inline Exercise lorenz() {
  return {variable("x", 1, {}, "s*(y - x)") + variable("y", 2, {}, "x*(r - z) - y") +
              variable("z", 20, {}, "x*y - 8/3*z"),
          {{"s", 10}, {"r", 28}},
          {"x", "y", "z"},
          {1, 2, 20},
          0,
          {{0}, {1}, {2}},
          [](const State& u, double, const Numbers& n) -> State {
            return {n.at("s") * (u[1] - u[0]), u[0] * (n.at("r") - u[2]) - u[1], u[0] * u[1] - 8. / 3 * u[2]};
          },
          0.01};
}

inline std::vector<std::string> ids_of(const Verdict& verdict) {
  std::vector<std::string> ids;
  ids.reserve(verdict.methods.size());
  for (const Verdict::Method& method : verdict.methods) ids.push_back(method.id);
  return ids;
}

}  // namespace phasebox::diagnose::student
