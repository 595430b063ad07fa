#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "diagnose/student.hpp"

namespace phasebox::diagnose::student {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Outcome = Verdict::Outcome;

Verdict verdict_on(const Exercise& exercise, const std::string& table, Request request = {}) {
  return Examiner(exercise.setup(), std::move(request)).examine(table);
}

Verdict verdict_on(const std::string& scene, const std::string& table, Request request = {}) {
  return Examiner(sim::Setup(sim::checked_document(scene, "scene.toml")), std::move(request)).examine(table);
}

/// Euler on x'' = -k x from (1, 0), one row for each call of `row`.
template <class Number = double>
std::string euler_rows(Number h, int steps,
                       const std::function<std::string(int, double, double, double)>& row, Number k = 1) {
  std::string text;
  Number t = 0;
  Number x = 1;
  Number v = 0;
  for (int n = 0; n <= steps; ++n, t += h) {
    text += row(n, t, x, v) + "\n";
    v -= h * k * std::exchange(x, x + h * v);
  }
  return text;
}

std::string six_digits(int /*n*/, double t, double x, double v) {
  return fmt::format("{:g} {:g} {:g}", t, x, v);
}

const std::string unit_spring = "[simulation]\ndt = 0.1\n" + variable("x", 1, 0, "-x");

TEST(Examiner, ShowsTheWrongLineBesideTheRightOne) {
  const Exercise exercise = pendulums(0.4, 1.5, 0.9, 1.2);
  Code code = right_code(exercise, "rk4");
  code.a[3][2] = 0.5;
  const Verdict verdict = verdict_on(exercise, table_of(exercise, code, 40));
  ASSERT_EQ(verdict.mistakes.size(), 1);
  using enum CodeLine::Whose;
  EXPECT_THAT(
      verdict.mistakes[0].lines,
      ElementsAre(CodeLine{"k1 = f(u, t)"}, CodeLine{"k2 = f(u + h/2*k1, t + h/2)"},
                  CodeLine{"k3 = f(u + h/2*k2, t + h/2)"}, CodeLine{"k4 = f(u + h/2*k3, t + h)", yours},
                  CodeLine{"k4 = f(u + h*k3, t + h)", right},
                  CodeLine{"u = u + h/6*(k1 + 2*k2 + 2*k3 + k4)"}));
  EXPECT_EQ(verdict.first_bad_row, 1);
  EXPECT_THAT(verdict.cost, HasSubstr("Order 1 in place of 4."));
}

TEST(Examiner, SaysWhenMethodsCannotBeToldApartAndTheProbeCan) {
  const Exercise linear = spring(0.2, 1, 1);
  const Verdict verdict = verdict_on(linear, table_of(linear, right_code(linear, "heun"), 40));
  EXPECT_THAT(ids_of(verdict), ElementsAre("midpoint", "heun"));
  EXPECT_THAT(verdict.message, HasSubstr("probe"));

  Exercise probe = pendulums(0.4, 1.5, 0.9, 1.2);
  probe.dt = 0.25;
  for (const std::string method : {"euler", "midpoint", "heun", "rk4", "taylor", "trapezoid", "ralston"}) {
    const Verdict told = Examiner(sim::Setup(sim::open_builtin("probe")), {})
                             .examine(table_of(probe, right_code(probe, method), 40));
    EXPECT_THAT(ids_of(told), ElementsAre(method));
  }
}

TEST(Examiner, TheErrorIsTheDistanceFromTheTruePath) {
  // Euler multiplies x - iv by 1 + ih at each step.
  const double radius = std::pow(1.01, 20);
  const double angle = 40 * std::atan(0.1);
  const double error = std::max(std::abs(radius * std::cos(angle) - std::cos(4)),
                                std::abs(radius * std::sin(angle) - std::sin(4)));
  EXPECT_NEAR(*verdict_on(unit_spring, euler_rows(0.1, 40, six_digits)).error, error, 1e-5);
}

TEST(Examiner, FindsColumnsWithoutNames) {
  const auto columns = [](const std::function<std::string(int, double, double, double)>& row) {
    const Verdict verdict = verdict_on(unit_spring, euler_rows(0.1, 30, row));
    EXPECT_THAT(ids_of(verdict), ElementsAre("euler")) << verdict.message;
    return fmt::format("{}", fmt::join(verdict.columns, " "));
  };
  EXPECT_EQ(columns([](int n, double t, double x, double v) {
              return fmt::format("{} {:g} {:g} {:g}", n, t, v, x);
            }),
            "- t x.v x");
  EXPECT_EQ(columns([](int n, double, double x, double) { return fmt::format("{} {:g}", n, x); }), "- x");
  EXPECT_EQ(columns([](int, double, double x, double v) { return fmt::format("{:g} {:g}", x, v); }), "x x.v");
  EXPECT_EQ(columns([](int, double t, double x, double v) {
              return fmt::format("{:g} {:g} {:g} {:g}", t, x, (x * x + v * v) / 2, std::cos(t));
            }),
            "t x - -");
  EXPECT_EQ(columns([](int n, double t, double x, double v) { return n == 0 ? "" : six_digits(n, t, x, v); }),
            "t x x.v");
}

TEST(Examiner, ReadsARowInOrderThoughItsElementsStartAlike) {
  const std::string rod = R"(simulation.dt = 0.4
variable = [{name = "u", count = 20, ends = [100, 0], rate = "u[i-1] - 2*u[i] + u[i+1]"}])";
  for (const bool with_ends : {false, true}) {
    std::vector<double> u(22);
    u[0] = 100;
    std::string table;
    for (int n = 0; n < 30; ++n) {
      table += fmt::format("{:g} {:.9g}\n", 0.4 * n,
                           fmt::join(std::span(u).subspan(with_ends ? 0 : 1, with_ends ? 22 : 20), " "));
      const std::vector<double> old = u;
      for (std::size_t i = 1; i <= 20; ++i) u[i] += 0.4 * (old[i - 1] - 2 * old[i] + old[i + 1]);
    }
    const Verdict verdict = verdict_on(rod, table);
    EXPECT_THAT(ids_of(verdict), ElementsAre("euler")) << verdict.message;
    EXPECT_THAT(as_text(verdict, "rod"),
                HasSubstr(with_ends ? "t, -, u[0] to u[19], -:" : "t, u[0] to u[19]:"));
  }
}

TEST(Examiner, ColumnsCanBeCorrected) {
  const std::string table = "t v x\n" + euler_rows(0.1, 30, six_digits);
  EXPECT_NE(verdict_on(unit_spring, table).outcome, Outcome::matches);
  EXPECT_EQ(verdict_on(unit_spring, table, {.columns = {"t", "x", "-"}}).outcome, Outcome::matches);
  EXPECT_THAT(verdict_on(unit_spring, table, {.columns = {"t", "y"}}).message, HasSubstr("no unknown \"y\""));
}

TEST(Examiner, FindsAStepThatIsNotPrinted) {
  const auto tenth = [](int n, double t, double x, double v) {
    return n % 10 == 0 ? six_digits(n, t, x, v) : "";
  };
  const Verdict verdict = verdict_on(unit_spring, euler_rows(0.003, 300, tenth));
  EXPECT_THAT(ids_of(verdict), ElementsAre("euler"));
  EXPECT_DOUBLE_EQ(*verdict.dt, 0.003);

  const auto coarse = [](int, double t, double x, double v) {
    return fmt::format("{:.2f} {:.12f} {:.12f}", t, x, v);
  };
  EXPECT_NEAR(*verdict_on(unit_spring, euler_rows(0.0628318530718, 100, coarse)).dt, 0.0628318530718, 1e-11);

  const Verdict other =
      verdict_on(unit_spring, euler_rows(0.2, 30, six_digits), {.expect = "euler", .dt = 0.1});
  EXPECT_EQ(other.mistakes.at(0).kind, Mistake::Kind::step);
  EXPECT_EQ(other.passed, false);
}

TEST(Examiner, AcceptsSinglePrecision) {
  const auto all = [](int, double t, double x, double v) {
    return fmt::format("{:.9g} {:.9g} {:.9g}", t, x, v);
  };
  const Verdict verdict = verdict_on(unit_spring, euler_rows(0.01F, 2000, all));
  EXPECT_THAT(ids_of(verdict), ElementsAre("euler"));
  EXPECT_DOUBLE_EQ(*verdict.dt, 0.01);
  // Fortran's k = 0.3 is a float, even in a program of doubles.
  const auto every = [](int, double t, double x, double v) { return fmt::format("{} {} {}", t, x, v); };
  EXPECT_EQ(verdict_on(variable("x", 1, 0, "-0.3*x"), euler_rows<double>(0.1, 50, every, 0.3F)).outcome,
            Outcome::matches);
}

TEST(Examiner, JudgesChaosOnlyAsFarAsRightProgramsAgree) {
  const Exercise exercise = lorenz();
  Code code = right_code(exercise, "rk4");
  const Verdict verdict = verdict_on(exercise, table_of(exercise, code, 8000, {.digits = 17}));
  EXPECT_THAT(ids_of(verdict), ElementsAre("rk4"));
  EXPECT_EQ(verdict.limit, Verdict::Limit::chaos);
  code.parameters["r"] = 27;
  EXPECT_EQ(verdict_on(exercise, table_of(exercise, code, 8000)).mistakes.at(0).value, 27);
}

TEST(Examiner, ARightProgramMayBlowUp) {
  Exercise exercise = duffing(0.1, 1, 1, 3);
  exercise.dt = 0.3;
  const std::string table = table_of(exercise, right_code(exercise, "euler"), 40);
  ASSERT_THAT(table, HasSubstr("nan"));
  EXPECT_THAT(ids_of(verdict_on(exercise, table)), ElementsAre("euler"));
  const Verdict calm = verdict_on(unit_spring, euler_rows(0.1, 9, six_digits) + "1 nan nan\n");
  EXPECT_EQ(calm.outcome, Outcome::unknown);
  EXPECT_EQ(calm.first_bad_row, 10);
}

TEST(Examiner, FindsAWrongNumberThatIsNoParameter) {
  const Verdict sign = verdict_on(unit_spring, euler_rows(0.1, 30, six_digits, -1.0));
  EXPECT_EQ(sign.mistakes.at(0).lines.at(0).text, "x'' = x");

  const std::string fall =
      "[world]\ngravity = [0, -9.81]\n[[particle]]\nposition = [0, 5]\nvelocity = [2, 0]\n";
  std::string table = "t x y\n";
  for (int n = 0; n < 20; ++n)
    table += fmt::format("{:g} {:g} {:g}\n", n * 0.1, n * 0.2, 5 - 9.8 * 0.01 * n * (n - 1) / 2);
  EXPECT_EQ(verdict_on(fall, table, {.expect = "euler"}).mistakes.at(0).text, "gravity is -9.8, not -9.81.");
}

TEST(Examiner, AHabitIsLikelierThanTheOddNumberThatImitatesIt) {
  const Exercise exercise = spring(0.2, 1.3, 1);
  Code code = right_code(exercise, "euler");
  code.positions_first = true;
  EXPECT_EQ(verdict_on(exercise, table_of(exercise, code, 40)).mistakes.at(0).kind, Mistake::Kind::order);
}

TEST(Examiner, FineStepsAreNotTakenForAMethodOfHighOrder) {
  const Exercise exercise = spring(0.2, 1.3, 1);
  Code code = right_code(exercise, "rk4");
  code.h = code.printed_h = 0.001;
  const std::string table = table_of(exercise, code, 5000, {.digits = 6, .every = 100});
  EXPECT_EQ(verdict_on(exercise, table, {.expect = "rk4"}).passed, true);
  EXPECT_EQ(verdict_on(exercise, table, {.expect = "euler"}).passed, false);
}

TEST(Examiner, ComparesOnlyUpToAnImpact) {
  const std::string scene =
      "[world]\ngravity = [0, -10]\n[[particle]]\nposition = [0, 5]\n[[wall]]\npoint = [0, 0]\nnormal = [0, "
      "1]\n";
  std::string table = "t y vy\n";
  double y = 5;
  double v = 0;
  for (int n = 0; n < 60; ++n) {
    table += fmt::format("{:g} {:.5f} {:.5f}\n", n * 0.05, y, v);
    y += 0.05 * std::exchange(v, v - 0.5);
    if (y < 0) v = std::abs(v);
  }
  const Verdict verdict = verdict_on(scene, table);
  EXPECT_THAT(ids_of(verdict), ElementsAre("euler"));
  EXPECT_EQ(verdict.limit, Verdict::Limit::event);
}

TEST(Examiner, NeverGuesses) {
  const Exercise exercise = pendulums(0.4, 1.5, 0.9, 1.2);
  Code code = right_code(exercise, "rk4");
  code.a[3][2] = 0.5;
  code.parameters["c"] = 0.8;
  const Verdict two_slips = verdict_on(exercise, table_of(exercise, code, 40));
  EXPECT_EQ(two_slips.outcome, Outcome::unknown);
  EXPECT_EQ(two_slips.first_bad_row, 1);

  const auto measured = [](int n, double t, double, double) {
    return fmt::format("{:g} {:.3f}", t, std::cos(t) + 0.02 * std::sin(n * n + 1));
  };
  const Verdict noisy = verdict_on(unit_spring, euler_rows(0.1, 60, measured));
  EXPECT_EQ(noisy.outcome, Outcome::unknown);
  EXPECT_THAT(noisy.columns, ElementsAre("t", "x"));

  const auto cut_off = [](int, double t, double x, double v) {
    return fmt::format("{:g} {:.3f} {:.3f}", t, std::trunc(1000 * x) / 1000, std::trunc(1000 * v) / 1000);
  };
  EXPECT_NE(verdict_on(unit_spring, euler_rows(0.1, 60, cut_off)).outcome, Outcome::mistake);
}

TEST(Examiner, KeepsAMysteryLanesSecret) {
  const std::string scene = unit_spring + "[[lane]]\nmethod = \"euler\"\nmystery = true\n";
  for (const double k : {1.0, 2.0}) {
    const std::string table = euler_rows(0.1, 30, six_digits, k);
    const Verdict verdict = verdict_on(scene, table);
    EXPECT_THAT(ids_of(verdict), ElementsAre("mystery"));
    EXPECT_THAT(as_text(verdict, "table"), Not(HasSubstr("Euler")));
    EXPECT_THAT(ids_of(verdict_on(unit_spring, table)), Contains("euler"));
  }
}

TEST(Examiner, TimesMustRise) {
  EXPECT_THAT(verdict_on(unit_spring, "t x\n0 1\n0.1 1\n0 1\n").message,
              HasSubstr("line 4: the time goes back"));
  EXPECT_THAT(verdict_on(unit_spring, "t x\n0 1\n0 1\n0 0.99\n").message,
              HasSubstr("line 3: the time stays at 0"));
}

}  // namespace
}  // namespace phasebox::diagnose::student
