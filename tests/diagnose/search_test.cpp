// One random slip in a random method on a random scene, printed to five digits. PHASEBOX_SLIPS sets how many.

#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "diagnose/student.hpp"

namespace phasebox::diagnose::student {
namespace {

using Kind = Mistake::Kind;
constexpr int steps_printed = 40;

struct Slip {
  Kind kind;
  std::string what;  ///< A parameter's or an unknown's name, or how the wrong line begins.
  std::optional<double> value{};
};

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  double one_of(const State& values) { return values[below(values.size())]; }
  double tenths(std::size_t least, std::size_t most) {
    return static_cast<double>(least + below(most - least + 1)) / 10;
  }

  Exercise exercise() {
    const State n{tenths(1, 6), tenths(7, 25), tenths(6, 15), tenths(5, 14)};
    const std::vector<Exercise> all{pendulums(n[0], n[1], n[2], n[3]), duffing(n[0], n[2], n[1], n[3]),
                                    spring(n[0], n[1], n[3]), hares(n[1], n[2], n[3]),
                                    hanging_bob(n[1], 4 * n[2], n[3])};
    Exercise chosen = all[below(all.size())];
    chosen.dt = one_of({0.05, 0.1, 0.125, 0.2});
    return chosen;
  }

  std::string method(const Exercise& exercise) {
    constexpr std::array all{"euler",     "midpoint",         "heun",   "rk4",   "rk4", "backward-euler",
                             "trapezoid", "symplectic-euler", "verlet", "taylor"};
    return all[below(exercise.positions > 0 ? all.size() : 7)];
  }

  /// Nothing if the slip that was drawn has no place in this program.
  std::optional<Slip> slip(const Exercise& exercise, Code& code) {
    const bool is_explicit = code.method != "backward-euler" && code.method != "trapezoid";
    const double factor = one_of({-1, 0, 0.5, 2, 1.5});
    switch (below(11)) {
      case 0: {
        const auto& [name, value] =
            *std::next(exercise.parameters.begin(), std::ptrdiff_t(below(exercise.parameters.size())));
        if (name == "w" && factor == 0) return std::nullopt;  // That is a force which ignores the clock.
        return Slip{Kind::parameter, name,
                    code.parameters[name] = value * std::max(factor, is_explicit ? -1 : 0.5)};
      }
      case 1: {
        const std::size_t i = below(code.start.size());
        return Slip{Kind::start, exercise.names[i], code.start[i] += one_of({-0.3, 0.1, 0.5})};
      }
      case 2: return Slip{Kind::step, "h", code.h *= one_of({0.1, 0.5, 0.8})};
      case 3: return Slip{Kind::rows, "", code.shift = below(2) == 0 ? 1 : -1};
      case 4:
        (below(2) == 0 ? code.clock_stands_still : code.clock_ignored) = true;
        return Slip{Kind::time, ""};
      case 5:
        if (!is_explicit) return std::nullopt;
        (code.b.empty() || below(2) == 0 ? code.bodies_in_turn : code.positions_first) = true;
        return Slip{Kind::order, ""};
      case 6:
        code.force_once = true;
        return is_explicit && exercise.positions > 0 ? std::optional(Slip{Kind::stale_force, ""})
                                                     : std::nullopt;
      default: return slip_in_formula(code, factor);
    }
  }

 private:
  std::optional<Slip> slip_in_formula(Code& code, double factor) {
    if (code.method == "verlet" || code.method == "taylor") {
      code.half *= factor;
      return Slip{Kind::weight, "x = "};
    }
    if (code.b.size() < 2) return std::nullopt;
    const std::size_t i = 1 + below(code.b.size() - 1);
    const std::string stage = fmt::format("k{} = ", i + 1);
    switch (below(5)) {
      case 0: code.b[i - below(2)] *= factor; return Slip{Kind::weight, "u = "};
      case 1: std::ranges::fill(code.b, one_of({1. / 6, 0.25, 1})); return Slip{Kind::weight, "u = "};
      case 2: code.a[i][i - 1] *= factor; return Slip{Kind::stage, stage};
      case 3: std::swap(code.a[i][i - 1], code.a[i][0]); return Slip{Kind::stage, stage};
      default: code.c[i] *= factor; return Slip{Kind::time, ""};
    }
  }

  std::mt19937 random_;
};

/// Whether some right method gives nearly the same digits, so that there is nothing to find.
bool is_harmless(const Exercise& exercise, const Code& code) {
  const std::vector<State> rows = run(exercise, code, steps_printed);
  for (const std::string method : {code.method.c_str(), "euler", "euler twice", "euler in turns", "heun",
                                   "midpoint", "kutta3", "taylor", "symplectic-euler"}) {
    Code plain = right_code(exercise, method == "euler twice" ? "euler" : method);
    const std::size_t stride = method == "euler twice" ? 2 : 1;
    plain.h /= static_cast<double>(stride);
    if (method == "euler in turns")
      (plain = right_code(exercise, "euler")).bodies_in_turn = exercise.positions == 0;
    if (plain.b.empty() && exercise.positions == 0 && method != code.method) continue;
    const std::vector<State> right = run(exercise, plain, 2 * steps_printed);
    bool same = true;
    for (std::size_t n = 0; n < rows.size(); ++n) {
      for (std::size_t i = 0; i < rows[n].size(); ++i)
        same =
            same && std::abs(rows[n][i] - right[stride * n][i]) <= 1e-4 * std::max(std::abs(rows[n][i]), 0.1);
    }
    if (same) return true;
  }
  return false;
}

bool is_the_slip(const Mistake& mistake, const Slip& slip) {
  if (mistake.kind != slip.kind) return false;
  // A scene refuses a negative k for a spring, so that one is named by its key.
  if (slip.value)
    return (mistake.name == slip.what || mistake.name == "stiffness") &&
           std::abs(mistake.value.value_or(1e9) - *slip.value) < 1e-3;
  return std::ranges::any_of(mistake.lines, [&](const CodeLine& line) {
    return line.whose == CodeLine::Whose::yours && line.text.starts_with(slip.what);
  });
}

unsigned slips_wanted() {
  const char* const count = std::getenv("PHASEBOX_SLIPS");
  return count == nullptr ? 300 : static_cast<unsigned>(std::stoul(count));
}

/// The share of the slips that are named. Any other verdict but "unknown" is a failure.
double share_named(bool says_method) {
  unsigned named = 0;
  unsigned tried = 0;
  for (unsigned seed = 0; tried < slips_wanted(); ++seed) {
    Dice dice(seed);
    const Exercise exercise = dice.exercise();
    Code code = right_code(exercise, dice.method(exercise));
    const std::optional<Slip> slip = dice.slip(exercise, code);
    if (!slip || is_harmless(exercise, code)) continue;
    ++tried;
    const Verdict verdict = Examiner(exercise.setup(), {.expect = says_method ? code.method : ""})
                                .examine(table_of(exercise, code, steps_printed));
    const std::string story = fmt::format("seed {}: {} {} in {} at h = {}\n{}", seed, word_for(slip->kind),
                                          slip->what, code.method, exercise.dt, as_text(verdict, "table"));
    if (verdict.outcome == Verdict::Outcome::unknown) {
      if (std::getenv("PHASEBOX_SLIPS") != nullptr) std::puts(story.c_str());
      continue;
    }
    const bool found =
        std::ranges::any_of(verdict.mistakes, [&](const Mistake& m) { return is_the_slip(m, *slip); });
    EXPECT_TRUE(found && std::ranges::count(ids_of(verdict), code.method) == 1) << story;
    named += found ? 1 : 0;
  }
  std::printf("%u of %u named\n", named, tried);
  return static_cast<double>(named) / tried;
}

TEST(RandomSlips, AreNamedWhenTheMethodIsKnown) { EXPECT_GE(share_named(true), 0.95); }

TEST(RandomSlips, AreNamedWhenItIsNot) { EXPECT_GE(share_named(false), 0.95); }

TEST(RandomSlips, NoRightProgramIsAccused) {
  for (unsigned seed = 0; seed < slips_wanted(); ++seed) {
    Dice dice(seed);
    const Exercise exercise = dice.exercise();
    const std::string method = seed % 10 == 0 ? "ralston" : seed % 10 == 1 ? "kutta3" : dice.method(exercise);
    const Printing how{static_cast<int>(3 + dice.below(15)),
                       std::array<std::size_t, 4>{1, 1, 2, 5}[dice.below(4)], dice.below(2) == 0,
                       1 + dice.below(5)};
    const Verdict verdict =
        Examiner(exercise.setup(), {})
            .examine(table_of(exercise, right_code(exercise, method), steps_printed, how));
    ASSERT_EQ(verdict.outcome, Verdict::Outcome::matches)
        << seed << ' ' << method << ' ' << as_text(verdict, "table");
    if (seed % 10 <= 1 || how.digits <= 6) continue;
    EXPECT_THAT(ids_of(verdict), testing::Contains(method)) << seed;
  }
}

}  // namespace
}  // namespace phasebox::diagnose::student
