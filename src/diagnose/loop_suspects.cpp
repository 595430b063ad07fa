#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "diagnose/simple_numbers.hpp"
#include "diagnose/suspect.hpp"

namespace phasebox::diagnose {
namespace {

struct HabitWords {
  Habit habit;
  Mistake::Kind kind;
  const char* text;
  const char* yours;
  const char* right;
};

constexpr HabitWords habit_words[] = {
    {Habit::clock_stands_still, Mistake::Kind::time,
     "The clock stands still: every step begins at the starting time.", "u = step(u, t)",
     "u = step(u, t); t = t + h"},
    {Habit::clock_ignored, Mistake::Kind::time, "The force always sees the starting time.", "f(u, t0)",
     "f(u, t)"},
    {Habit::clock_runs_ahead, Mistake::Kind::time,
     "The time moves on before the step is taken, so the force sees it one step late.",
     "t = t + h; u = step(u, t)", "u = step(u, t); t = t + h"},
    {Habit::clock_waits, Mistake::Kind::time, "Every stage sees the time at the start of the step.",
     "k = f(u + ..., t)", "k = f(u + ..., t + ...)"},
    {Habit::force_of_step, Mistake::Kind::stale_force,
     "The stages never refresh the force: all use the one from the start of the step.", "stage_a = a0",
     "stage_a = a(stage_x, stage_v, stage_t)"},
    {Habit::velocity_of_step, Mistake::Kind::stale_force,
     "The force of every stage sees the velocity from the start of the step.", "a(stage_x, v, stage_t)",
     "a(stage_x, stage_v, stage_t)"},
    {Habit::force_of_run, Mistake::Kind::stale_force,
     "The force is worked out once, at the start, and never again.", "a0 = a(x, v, t)  # before the loop",
     "a0 = a(x, v, t)  # in each step"},
    {Habit::force_piles_up, Mistake::Kind::stale_force,
     "The force is never set back to zero: each step's is added to those before.", "a0 = a0 + a(x, v, t)",
     "a0 = a(x, v, t)"},
    {Habit::positions_first, Mistake::Kind::order,
     "The positions are updated before the force is taken, so it sees the new ones.",
     "x = x + ...; a0 = a(x, v, t)", "a0 = a(x, v, t); x = x + ..."},
    {Habit::velocities_first, Mistake::Kind::order,
     "The velocities take their whole step first, and the positions then move with the new ones.",
     "v = step(v); x = step(x)", "x, v = step(x, v)"},
    {Habit::halves_apart, Mistake::Kind::order,
     "Positions and velocities are stepped apart: the stages of one do not see those of the other.",
     "x, v = step(x), step(v)", "x, v = step(x, v)"},
    {Habit::bodies_in_turn, Mistake::Kind::order,
     "{0} takes its whole step before the slopes of {1} are taken.", "{0} = step({0}); {1} = step({1})",
     "{0}, {1} = step({0}, {1})"},
    {Habit::bodies_apart, Mistake::Kind::order,
     "{0} and {1} are stepped apart: the stages of one do not see those of the other.",
     "{0}, {1} = step({0}), step({1})", "{0}, {1} = step({0}, {1})"}};

/// The names of the first two particles or variables that move, if there are two.
std::vector<std::string> first_bodies(const physics::Model& model) {
  std::vector<std::string> names;
  for (const Unknown& unknown : unknowns_of(model)) {
    const std::string owner = unknown.name.substr(0, unknown.name.find('.'));
    if (names.size() < 2 && std::ranges::count(names, owner) == 0) names.push_back(owner);
  }
  return names;
}

Suspect plain_suspect(const Program& program, const Mistake& mistake, int family = 0) {
  return {.program = [program](Values) { return std::optional(program); },
          .mistake = [mistake](Values) { return mistake; },
          .family = family};
}

void add_habits(const Program& right, std::vector<Suspect>& suspects) {
  std::vector<std::string> bodies = first_bodies(*right.equations->model());
  bodies.resize(2);
  const auto fill = [&](const char* text) { return fmt::format(fmt::runtime(text), bodies[0], bodies[1]); };
  for (const HabitWords& words : habit_words) {
    if (!can_have(right, words.habit)) continue;
    Program program = right;
    program.habit = words.habit;
    const Mistake mistake{
        words.kind, fill(words.text), "", {}, yours_and_right(fill(words.yours), fill(words.right))};
    suspects.push_back(plain_suspect(program, mistake, words.kind == Mistake::Kind::time ? of_the_clock : 0));
  }
}

void add_shifts(const Program& right, std::vector<Suspect>& suspects) {
  Program program = right;
  program.shift = 1;
  suspects.push_back(plain_suspect(
      program,
      {Mistake::Kind::rows, "Each row has the state of one step later than its time.", "", 1,
       yours_and_right("u = step(u, t); print(t, u); t = t + h", "u = step(u, t); t = t + h; print(t, u)")}));
  program.shift = -1;
  suspects.push_back(plain_suspect(
      program, {Mistake::Kind::rows, "Each row has the state of one step earlier than its time.", "", -1,
                yours_and_right("print(t + h, u)", "print(t, u)")}));
}

Suspect start_suspect(const Program& right, const std::vector<Unknown>& wrong) {
  Suspect suspect{.program = {}, .mistake = {}, .family = of_the_model};
  const ode::Vector& start = right.equations->model()->start();
  for (const Unknown& unknown : wrong) suspect.right.push_back(start[unknown.entry]);
  const double size = ode::max_norm(suspect.right) > 0 ? ode::max_norm(suspect.right) : ode::max_norm(start);
  suspect.scale = size > 0 ? size : 1;
  suspect.program = [=](Values values) {
    Program program = right;
    for (std::size_t i = 0; i < wrong.size(); ++i) program.start.emplace_back(wrong[i].entry, values[i]);
    return std::optional(program);
  };
  suspect.mistake = [wrong, should = suspect.right](Values values) {
    Mistake mistake{Mistake::Kind::start, "", wrong[0].name, values[0]};
    std::vector<std::string> clauses;
    for (std::size_t i = 0; i < wrong.size(); ++i) {
      const std::string& name = wrong[i].name;
      clauses.push_back(
          fmt::format("{} starts at {}, not {}", name, spell_number(values[i]), spell_number(should[i])));
      std::ranges::move(
          yours_and_right(name + " = " + spell_number(values[i]), name + " = " + spell_number(should[i])),
          std::back_inserter(mistake.lines));
    }
    mistake.text = base::join(clauses, "; ") + ".";
    return mistake;
  };
  return suspect;
}

/// The first row shows which starting values are wrong. Of those that it does not show, any one may be.
void add_starts(const Program& right, const Evidence& evidence, std::vector<Suspect>& suspects) {
  constexpr std::size_t most = 12;
  const physics::Model& model = *right.equations->model();
  std::vector<Unknown> wrong;
  std::vector<Unknown> unseen;
  std::vector<double> printed;
  for (const Unknown& unknown : unknowns_of(model)) {
    const auto column = static_cast<std::size_t>(std::ranges::find(evidence.entries(), unknown.entry) -
                                                 evidence.entries().begin());
    const double start = model.start()[unknown.entry];
    if (evidence.clock().first > 0 || column == evidence.entries().size()) {
      unseen.push_back(unknown);
    } else if (std::abs(evidence.value(0, column) - start) >
               evidence.rounding(0, column) + 2 * single_rounding * std::abs(start)) {
      wrong.push_back(unknown);
      printed.push_back(evidence.value(0, column));
    }
  }
  if (!wrong.empty() && wrong.size() <= most)
    suspects.emplace_back(start_suspect(right, wrong)).usual = {printed};
  for (std::size_t i = 0; wrong.empty() && i < std::min(unseen.size(), most); ++i)
    suspects.push_back(start_suspect(right, {unseen[i]}));
}

}  // namespace

bool can_have(const Program& program, Habit habit) {
  const integrators::Method& method = *program.method;
  const ode::Layout& layout = program.equations->model()->layout();
  if (method.keeps_constraints || method.position_based) return false;
  // With its one stage at t, a method cannot tell a clock that is ignored from one that stands still.
  if (habit == Habit::clock_ignored) return method.order > 1 || method.implicit;
  if (habit <= Habit::clock_waits) return true;
  if (method.implicit) return false;
  if (habit >= Habit::bodies_in_turn)
    return layout.nodes() <= 100 && first_bodies(*program.equations->model()).size() > 1;
  if (layout.second_order.empty()) return false;
  if (habit == Habit::force_piles_up) return method.evaluations == 1;
  return habit < Habit::positions_first || !method.needs_acceleration;
}

Suspect step_suspect(const Program& right, const Clock& clock, bool clock_keeps_pace) {
  const double shown = clock.interval / static_cast<double>(right.stride);
  const auto program = [=](Values h) {
    Program paced = right;
    paced.pace = h[0] / shown;
    paced.clock_keeps_pace = clock_keeps_pace;
    return h[0] > 1e-4 * shown ? std::optional(paced) : std::nullopt;
  };
  const auto mistake = [=](Values h) {
    return Mistake{Mistake::Kind::step,
                   fmt::format("Each step is {} long, but the printed time moves on by {} a step.",
                               spell_number(h[0]), spell_number(shown)),
                   "h", h[0], yours_and_right("h = " + spell_number(h[0]), "h = " + spell_number(shown))};
  };
  return {.right = {shown},
          .program = program,
          .mistake = mistake,
          .usual = {{shown / 10}, {shown / 2}, {2 * shown}, {10 * shown}},
          .scale = shown,
          .family = of_the_step,
          .rank = clock_keeps_pace ? 0 : 1};
}

std::vector<Suspect> loop_suspects(const Program& right, const Evidence& evidence) {
  std::vector<Suspect> suspects;
  add_habits(right, suspects);
  add_shifts(right, suspects);
  add_starts(right, evidence, suspects);
  for (const bool keeps_pace : {true, false})
    suspects.push_back(step_suspect(right, evidence.clock(), keeps_pace));
  return suspects;
}

}  // namespace phasebox::diagnose
