#include "diagnose/search.hpp"

#include <algorithm>
#include <cmath>

#include "diagnose/simple_numbers.hpp"
#include "diagnose/textbook.hpp"

namespace phasebox::diagnose {

/// A simpler explanation rules out a less simple one.
enum class Simplicity { one_round_number, round_numbers, any_number };

namespace {

/// Nobody is accused unless every right program misses by this many times the rounding. A smaller miss may
/// come of cutting digits off, or of some right method that is not known here, and almost any slip would fit
/// it.
constexpr double margin = 8;

Simplicity simplicity_of(Values values, Values right) {
  std::size_t changed = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] == right[i]) continue;
    if (!is_simple(values[i]) && !is_simple(values[i] / right[i])) return Simplicity::any_number;
    ++changed;
  }
  return changed > 1 ? Simplicity::round_numbers : Simplicity::one_round_number;
}

/// Odd weights can imitate nearly anything. People type small fractions, or cut the right one short: 0.167.
bool are_typed_weights(Values values, Values right) {
  return std::ranges::equal(values, right, [](double value, double should) {
    return as_fraction(value) || as_fraction(value / should, 6) ||
           (is_simple(value) && std::abs(value - should) < 0.01);
  });
}

}  // namespace

struct Search::Finding {
  Explanation explanation;
  Simplicity simplicity;
  int family;
  int rank;
  bool is_habit;
  bool is_odd_value;  ///< Of the model, and not one of the usual slips such as a sign.

  const Program& program() const { return explanation.programs.front(); }

  bool rules_out(const Finding& other) const {
    if (simplicity != other.simplicity) return simplicity < other.simplicity;
    // On a linear spring, moving x first is the same as more damping, by just h k. Nobody types that by
    // chance.
    if (is_habit && other.is_odd_value) return true;
    // A frequency of 0 is one way to ignore the clock.
    if (family == of_the_clock && other.family == of_the_model && other.explanation.mistake.value == 0)
      return true;
    const bool same_method = program().method == other.program().method;
    return family != 0 && family == other.family && rank < other.rank &&
           (same_method || family < of_the_lines);
  }
};

/// Each list counts only if none before it has a match.
std::vector<std::vector<Program>> Search::right_programs(std::size_t stride) const {
  std::vector<std::vector<Program>> lists(3);
  const bool even = evidence_.clock().even();
  for (const integrators::Method& method : candidates_.methods) {
    const bool expected = &method == candidates_.expected;
    // At a fixed step, step doubling is only Euler with every second row printed.
    if (method.id == "step-doubling" && even && !expected) continue;
    lists[method.adaptive() && even && !expected ? 2 : 0].push_back(right(method, stride));
  }
  const bool all_second_order = candidates_.equations->model()->layout().first_order.empty();
  for (const auto& [method, stagger] : textbook_methods()) {
    if (all_second_order || !method.needs_acceleration)
      lists[1].emplace_back(right(method, stride)).stagger = stagger;
  }
  // Another form of the expected method passes, whatever else gives the same digits.
  for (const Program& program : lists[1]) {
    if (candidates_.expected != nullptr && program.method->id == candidates_.expected->id)
      lists[0].push_back(program);
  }
  return lists;
}

std::optional<Match> Search::match_among(std::vector<Program> programs, double precision) const {
  Match match{.programs = {}, .rows = evidence_.rows(), .single = precision == single_rounding};
  for (Program& program : programs) {
    const auto same_id = [&](const Program& known) { return known.method->id == program.method->id; };
    if (std::ranges::any_of(match.programs, same_id)) continue;
    const Agreement agreement = evidence_.compare(program, precision);
    if (!agreement.good()) continue;
    match.rows = std::min(match.rows, agreement.rows);
    match.programs.push_back(std::move(program));
  }
  return match.programs.empty() ? std::nullopt : std::optional(std::move(match));
}

std::optional<Match> Search::match_at(std::span<const std::size_t> strides, double precision) const {
  std::optional<Match> first;
  for (const std::size_t stride : strides) {
    for (std::vector<Program>& programs : right_programs(stride)) {
      std::optional<Match> match = match_among(std::move(programs), precision);
      if (!match) continue;
      const auto is_expected = [&](const Program& program) {
        return program.method->id == candidates_.expected->id;
      };
      if (candidates_.expected == nullptr || std::ranges::any_of(match->programs, is_expected)) return match;
      if (!first) first = std::move(match);
      break;
    }
  }
  return first;
}

/// As the stride grows a method's rows settle on the true path, and once
/// they have settled far from the table's there is no need to go on.
std::optional<Match> Search::match_at_other_strides(double precision, const integrators::Method* only) const {
  if (candidates_.step_is_given || !evidence_.clock().even()) return std::nullopt;
  constexpr std::size_t strides[] = {2,  3,  4,  5,  6,  7,  8,  9,  10,  12,  15,  16,  20,
                                     24, 25, 30, 32, 40, 50, 60, 64, 100, 200, 250, 500, 1000};
  std::vector<std::pair<Program, Agreement>> open;
  const std::vector<Program> programs = right_programs(1).front();
  open.reserve(programs.size());
  for (const Program& program : programs) {
    if (only == nullptr || program.method == only) open.emplace_back(program, Agreement());
  }
  for (const std::size_t stride : strides) {
    // With enough steps to a row, any method gives the few digits of a good one.
    if (only != nullptr && stride > 10) break;
    for (auto& [program, before] : open) {
      const std::size_t shorter = std::exchange(program.stride, stride);
      const Agreement now = evidence_.compare(program, precision);
      if (now.good()) return match_at(std::span(&stride, 1), precision);
      // At first order, the rest of the way is this many times the last change.
      const double rest = static_cast<double>(shorter) / static_cast<double>(stride - shorter);
      const bool settled = now.rows == before.rows && now.misfit > 2 &&
                           2 * rest * std::abs(now.misfit - before.misfit) < now.misfit;
      if (settled || (stride >= 100 && !std::isfinite(now.misfit))) program.method = nullptr;
      before = now;
    }
    std::erase_if(open, [](const auto& entry) { return entry.first.method == nullptr; });
  }
  return std::nullopt;
}

/// A step such as 2π/100 has more digits than the times show.
std::optional<Match> Search::match_within_times() const {
  const Clock& clock = evidence_.clock();
  if (clock.doubt < 1e-12 * clock.interval) return std::nullopt;
  for (const std::size_t stride : candidates_.strides) {
    for (const std::vector<Program>& programs : right_programs(stride)) {
      for (const Program& program : programs) {
        Suspect suspect = step_suspect(program, clock, true);
        suspect.program = [&, paced = suspect.program](Values h) {
          const bool allowed = std::abs(h[0] * static_cast<double>(stride) - clock.interval) <=
                               clock.doubt + 2e-6 * clock.interval;
          return allowed ? paced(h) : std::nullopt;
        };
        const auto h = fit(suspect, evidence_, precision(), evidence_.compare(program, precision()).rows + 2);
        if (!h) continue;
        std::vector<Program> paced = programs;
        for (Program& other : paced) other.pace = suspect.program(*h)->pace;
        return match_among(paced, precision());
      }
    }
  }
  return std::nullopt;
}

std::optional<Match> Search::match() const {
  std::optional<Match> match = match_at(candidates_.strides, double_rounding);
  if (!match && evidence_.may_be_single()) match = loose_match();
  // Many fine steps look like a few of a method of high order, which is the less likely to have been written.
  const auto is_wanted = [&](const Program& program) {
    return candidates_.expected != nullptr ? program.method->id == candidates_.expected->id
                                           : !program.method->adaptive();
  };
  if (match && std::ranges::any_of(match->programs, is_wanted)) return match;
  if (auto finer = match_at_other_strides(double_rounding, match ? candidates_.expected : nullptr)) {
    if (candidates_.expected == nullptr || std::ranges::any_of(finer->programs, is_wanted)) return finer;
    return match_at_other_strides(double_rounding, candidates_.expected).value_or(*finer);
  }
  return match ? match : match_within_times();
}

bool Search::stands_out() const {
  for (const std::size_t stride : candidates_.strides) {
    for (const std::vector<Program>& programs : right_programs(stride)) {
      const auto is_close = [&](const Program& program) {
        return evidence_.compare(program, precision(), margin).good();
      };
      if (std::ranges::any_of(programs, is_close)) return false;
    }
  }
  return true;
}

void Search::try_suspects(const Program& program, ModelSuspects& model,
                          std::vector<Finding>& findings) const {
  const std::size_t clearly_wrong = evidence_.compare(program, precision(), margin).rows;
  for (const auto& suspects :
       {formula_suspects(program), loop_suspects(program, evidence_), model.of(program)}) {
    for (const Suspect& suspect : suspects) {
      const auto values = fit(suspect, evidence_, precision(), clearly_wrong + clearly_wrong / 2 + 2);
      if (!values) continue;
      const Program wrong = *suspect.program(*values);
      Finding finding{
          {suspect.mistake(*values), {wrong}, evidence_.compare(wrong, precision()).rows},
          simplicity_of(*values, suspect.right),
          suspect.family,
          suspect.rank,
          wrong.habit != Habit::none,
          wrong.equations != program.equations && std::ranges::count(suspect.usual, *values) == 0};
      if (wrong.recipe && !are_typed_weights(*values, suspect.right)) continue;
      const auto same = [&](const Finding& known) {
        return known.explanation.mistake == finding.explanation.mistake;
      };
      if (std::ranges::none_of(findings, same)) findings.push_back(std::move(finding));
    }
  }
}

std::vector<Explanation> Search::explain(ModelSuspects& model, bool only_simple) const {
  if (!evidence_.clock().even() || !stands_out()) return {};
  // The expected method first; then those that students write; then the rest.
  const scene::Scene& scene = candidates_.equations->model()->scene();
  const auto round_of = [&](const integrators::Method& method) {
    if (&method == candidates_.expected) return 0;
    return method.adaptive() ? 3 : recipe_of(method.id, scene) ? 1 : 2;
  };
  std::vector<Finding> findings;
  const auto is_simple_one = [](const Finding& finding) {
    return finding.simplicity == Simplicity::one_round_number;
  };
  for (int round = 0; round < 3; ++round) {
    for (const std::size_t stride : candidates_.strides) {
      if (std::ranges::any_of(findings, is_simple_one)) break;
      for (const integrators::Method& method : candidates_.methods) {
        if (round_of(method) == round) try_suspects(right(method, stride), model, findings);
      }
    }
  }

  std::vector<Explanation> best;
  for (const Finding& finding : findings) {
    if (std::ranges::any_of(findings, [&](const Finding& other) { return other.rules_out(finding); }))
      continue;
    if (only_simple && !is_simple_one(finding)) continue;
    Explanation& explanation = best.emplace_back(finding.explanation);
    Program other = finding.program();
    for (const integrators::Method& method : candidates_.methods) {
      if (other.recipe || &method == finding.program().method || method.adaptive()) continue;
      other.method = &method;
      const bool is_possible = other.habit == Habit::none || can_have(other, other.habit);
      if (is_possible && evidence_.compare(other, precision()).good()) explanation.programs.push_back(other);
    }
  }
  return best;
}

Program Search::nearest() const {
  std::optional<std::pair<Program, Agreement>> best;
  for (const std::size_t stride : candidates_.strides) {
    const std::vector<Program> programs = right_programs(stride).front();
    for (const Program& program : programs) {
      const Agreement now = evidence_.compare(program, precision());
      // The first in the menus keeps its place against one that is only a little nearer.
      if (!best || now.rows > best->second.rows ||
          (now.rows == best->second.rows && 2 * now.misfit < best->second.misfit))
        best = {program, now};
    }
  }
  return best->first;
}

std::optional<Mistake> Search::habit_of_expected(std::size_t stride) const {
  for (const Suspect& suspect : loop_suspects(right(*candidates_.expected, stride), evidence_)) {
    if (suspect.right.empty() && fit(suspect, evidence_, precision(), 0)) return suspect.mistake({});
  }
  return std::nullopt;
}

}  // namespace phasebox::diagnose
