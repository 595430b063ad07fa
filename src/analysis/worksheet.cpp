#include "analysis/worksheet.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <iterator>
#include <map>
#include <numbers>
#include <ranges>

#include "base/text.hpp"

namespace phasebox::analysis {
namespace {

constexpr int result_digits = 6;

Tuple along(Vec3 value, const WorksheetOptions& options) {
  Tuple parts;
  for (const int axis : options.axes) parts.push_back(value[axis]);
  return parts;
}

Tuple slope_at(const StepRecord& record, const StepPoint& point, const WorksheetOptions& options) {
  return state_at(record, {.x = point.v, .v = point.a}, options);
}

WorkedLine written_out(const std::string& formula, const Phrase& phrase, const Tuple& value) {
  WorkedLine line{.formula = formula};
  for (const Worked worked : {Worked::symbols, Worked::arguments, Worked::calls})
    line.steps.push_back(spell(phrase, worked));
  if (phrase.size() == 1) line.steps.pop_back();
  // "f((1, 0))" says no more than the "f(1, 0)" after it.
  if (line.steps[0].find("((") != std::string::npos && line.steps[0].size() == line.steps[1].size() + 2)
    line.steps.erase(line.steps.begin());
  line.steps.push_back(spell(value, result_digits));
  line.steps.erase(std::unique(line.steps.begin(), line.steps.end()), line.steps.end());
  return line;
}

class Worksheet {
 public:
  Worksheet(const StepRecord& record, const integrators::Method& method, const WorksheetOptions& options)
      : record_(record), method_(method), options_(options) {
    if (!options.vocabulary.has("e")) known_["e"] = {std::numbers::e};
    for (const auto& [name, value] : options.vocabulary.constants) known_[name] = {value};
    known_["h"] = known_["dt"] = {record.h};
    known_["t"] = {record.start.t};
    known_["u"] = known_["x"] = state(record.start);
    if (method.needs_acceleration && record.second_order) {
      known_["x"] = part(record.start.x);
      known_["v"] = part(record.start.v);
      known_["a"] = known_["a₀"] = part(record.start.a);
    }
    if (method.keeps_constraints) {
      known_["p"] = part(record.push);
      known_["q"] = part(record.kick);
    }
    if (record.remembered) known_["u₋₁"] = known_["k₋₁"] = state(*record.remembered);
    for (const auto& [name, value] : record.kept_numbers) known_[name] = {value};
    for (const auto& [name, point] : record.kept_vectors)
      known_[name] = method.needs_acceleration ? part(point.x) : state(point);
    if (method.implicit && record.end) give_solution();
  }

  std::vector<WorkedLine> work(const std::string& formula) {
    std::vector<std::string_view> texts;
    for (const auto text : std::views::split(formula, '\n')) texts.emplace_back(text.begin(), text.end());
    std::optional<std::size_t> last_call;
    for (std::size_t i = 0; i < texts.size() && !out_of_evaluations_; ++i) {
      if (add(texts[i]) && lines_.back().evaluation) last_call = i;
      // A corrector goes round its last lines again.
      const bool more = !method_.implicit && next_ < record_.evaluations.size() && lines_.size() < most_lines;
      if (i + 1 == texts.size() && more && last_call) i = *std::exchange(last_call, std::nullopt) - 1;
    }
    if (!arrives()) std::erase_if(lines_, [](const WorkedLine& line) { return !line.evaluation; });
    return std::move(lines_);
  }

 private:
  using Values = std::map<std::string, Tuple, std::less<>>;

  static constexpr std::size_t most_lines = 400;
  static constexpr std::size_t most_formulas = 4000;  ///< Each may name the next one twice.

  Tuple state(const StepPoint& point) const { return state_at(record_, point, options_); }
  Tuple part(Vec3 value) const { return along(value, options_); }

  /// An implicit formula is checked, not solved: what Newton's method found is put into its right-hand side.
  void give_solution() {
    known_["u₁"] = state(*record_.end);
    known_["Δ"] = state({.x = record_.end->x - record_.start.x, .v = record_.end->v - record_.start.v});
    const auto stages = static_cast<std::size_t>(method_.coupled_stages);
    const std::array<const char*, 3> names{"U₁", "U₂", "U₃"};
    for (std::size_t i = 0;
         stages > 1 && stages <= std::min(names.size(), record_.evaluations.size()) && i < stages; ++i)
      known_[names[i]] = state(record_.evaluations[record_.evaluations.size() - stages + i].at);
  }

  /// To Newton's accuracy, which is far finer than the digits that are shown.
  static bool agree(const Tuple& one, const Tuple& other, const Tuple& start) {
    if (one.size() != other.size() || one.size() != start.size()) return false;
    for (std::size_t i = 0; i < one.size(); ++i) {
      if (!(std::abs(one[i] - other[i]) <= 1e-6 * (std::abs(one[i]) + std::abs(start[i])))) return false;
    }
    return true;
  }

  bool arrives() {
    if (!record_.end) return false;
    const auto ends_as = [&](const char* name, const char* typed_name, const Tuple& end, const Tuple& start) {
      return agree(known_[known_.contains(name) ? name : typed_name], end, start);
    };
    if (!method_.needs_acceleration) return ends_as("u₁", "x", state(*record_.end), state(record_.start));
    return ends_as("x₁", "x", part(record_.end->x), part(record_.start.x)) &&
           ends_as("v₁", "v", part(record_.end->v), part(record_.start.v));
  }

  /// Finds the recorded evaluation that a call stands for.
  bool answer(Token& call) {
    const bool of_state = call.text == "f";
    const std::optional<Tuple> place = value_of(call.arguments[0]);
    const std::size_t time_at = of_state ? 1 : 2;
    const std::optional<Tuple> time =
        call.arguments.size() > time_at ? value_of(call.arguments[time_at]) : std::nullopt;
    const auto fits = [&](const StepPoint& point) {
      const auto seen = [&](const StepPoint& each) { return of_state ? state(each) : part(each.x); };
      if (!place || !agree(*place, seen(point), seen(record_.start))) return false;
      if (time && std::abs(time->front() - point.t) > 1e-3 * std::abs(record_.h)) return false;
      call.value = of_state ? slope_at(record_, point, options_) : part(point.a);
      return true;
    };
    if (record_.autonomous) call.arguments.resize(std::min(call.arguments.size(), time_at));
    const std::vector<Evaluation>& made = record_.evaluations;
    if (method_.implicit) {
      return (record_.end && fits(*record_.end)) ||
             std::any_of(made.rbegin(), made.rend(), [&](const Evaluation& each) { return fits(each.at); });
    }
    // Where no force reads the velocity, a method may pass another than its formula says.
    const std::optional<Tuple> velocity =
        !of_state && call.arguments.size() > 1 ? value_of(call.arguments[1]) : std::nullopt;
    for (const bool strictly : {velocity.has_value(), false}) {
      for (std::size_t i = next_; i < made.size(); ++i) {
        if (strictly && !agree(*velocity, part(made[i].at.v), part(record_.start.v))) continue;
        if (!fits(made[i].at)) continue;
        next_ = i + 1;
        return true;
      }
    }
    out_of_evaluations_ = next_ == made.size();
    return false;
  }

  /// `arguments` are those of the formula whose text the phrase is.
  bool fill_in(Phrase& phrase, const Values& arguments = {}) {
    return std::ranges::all_of(phrase, [&](Token& token) {
      if (!std::ranges::all_of(token.arguments, [&](Phrase& each) { return fill_in(each, arguments); }))
        return false;
      if (token.kind == Token::Kind::call) return token.is_evaluation() ? answer(token) : work_formula(token);
      if (token.kind != Token::Kind::symbol) return true;
      const Values& values = arguments.contains(token.text) ? arguments : known_;
      const auto found = values.find(token.text);
      if (found != values.end()) token.value = found->second;
      return found != values.end() || work_formula(token);
    });
  }

  /// False unless the token is one of the scene's formulas, and that can be worked out.
  bool work_formula(Token& token) {
    const auto found = options_.vocabulary.formulas.find(token.text);
    if (found == options_.vocabulary.formulas.end() || ++formulas_worked_ > most_formulas) return false;
    const expr::Definition& formula = found->second;
    Values arguments;
    for (std::size_t i = 0; i < std::min(formula.arguments.size(), token.arguments.size()); ++i)
      arguments[formula.arguments[i]] = value_of(token.arguments[i]).value_or(Tuple());
    std::optional<Phrase> body = read_phrase(formula.text, options_.vocabulary);
    if (body && fill_in(*body, arguments)) token.value = value_of(*body).value_or(Tuple());
    return !token.value.empty();
  }

  /// False for a line of words, or one that cannot be worked out.
  bool add(std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::string name(base::trim(text.substr(0, equals)));
    if (equals == std::string_view::npos || name.find(' ') != std::string::npos) return false;
    // The Boris push is implicit in the velocity alone.
    if (name == "v₁" && text.find(name, equals) != std::string_view::npos && record_.end)
      known_.try_emplace(name, part(record_.end->v));
    std::optional<Phrase> phrase = read_phrase(text.substr(equals + 1), options_.vocabulary);
    const std::optional<Tuple> value = phrase && fill_in(*phrase) ? value_of(*phrase) : std::nullopt;
    if (!value) return false;
    known_[name] = *value;
    lines_.push_back(written_out(name + " = " + spell(*phrase, Worked::not_at_all), *phrase, *value));
    if (phrase->size() == 1 && phrase->front().is_evaluation() && !method_.implicit) {
      lines_.back().evaluation = next_ - 1;
      lines_.back().argument = spell(phrase->front().arguments[0], Worked::not_at_all);
    }
    return true;
  }

  const StepRecord& record_;
  const integrators::Method& method_;
  const WorksheetOptions& options_;
  Values known_;
  std::size_t formulas_worked_ = 0;
  std::vector<WorkedLine> lines_;
  std::size_t next_ = 0;  ///< The first evaluation that no line has used.
  bool out_of_evaluations_ = false;
};

}  // namespace

std::vector<int> moving_axes(const StepRecord& record) {
  Vec3 change = glm::abs(record.h * record.start.v);
  if (record.second_order) {
    // Where the force acts is where methods differ, so that counts first.
    change = 1e-6 * change + glm::abs(record.h * record.h * record.start.a);
  }
  for (const Evaluation& evaluation : record.evaluations)
    change += 1e-6 * glm::abs(evaluation.at.x - record.start.x);
  if (record.end) change += 1e-6 * glm::abs(record.end->x - record.start.x);
  if (!record.truth.empty()) change += 1e-6 * glm::abs(record.truth.back().x - record.start.x);
  std::vector<int> axes{0, 1, 2};
  std::ranges::stable_sort(axes, std::greater(), [&](int axis) { return change[axis]; });
  while (axes.size() > 1 && !(change[axes.back()] > 0)) axes.pop_back();
  return axes;
}

Tuple state_at(const StepRecord& record, const StepPoint& point, const WorksheetOptions& options) {
  Tuple state = along(point.x, options);
  if (record.second_order) std::ranges::copy(along(point.v, options), std::back_inserter(state));
  return state;
}

std::vector<WorkedLine> work_out(const StepRecord& record, const integrators::Method& method,
                                 const WorksheetOptions& options) {
  return Worksheet(record, method, options).work(method.working.empty() ? method.formula : method.working);
}

WorkedLine bare_evaluation(const StepRecord& record, const StepPoint& point, const std::string& symbol,
                           bool acceleration, const WorksheetOptions& options) {
  acceleration = acceleration && record.second_order;
  std::string place = spell(state_at(record, point, options), 4);
  if (!place.starts_with('(')) place = "(" + place + ")";
  const Tuple value = acceleration ? along(point.a, options) : slope_at(record, point, options);
  return {.formula = symbol, .steps = {(acceleration ? "a" : "f") + place, spell(value, result_digits)}};
}

}  // namespace phasebox::analysis
