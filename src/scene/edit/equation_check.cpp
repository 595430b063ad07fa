// Reading the lines that are typed, and checking them together. equation_lines.cpp writes them into a scene.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/number.hpp"
#include "base/text.hpp"
#include "expr/functions.hpp"
#include "scene/edit/equation_lines.hpp"
#include "scene/edit/names.hpp"
#include "scene/formulas.hpp"
#include "scene/limits.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

constexpr double new_count = 50;

bool take_suffix(std::string& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.resize(text.size() - suffix.size());
  return true;
}

/// Takes the primes off the end of a text, and counts them. Keyboards and word processors have several.
int take_primes(std::string& text) {
  if (take_suffix(text, "'") || take_suffix(text, "′") || take_suffix(text, "´"))
    return 1 + take_primes(text);
  return take_suffix(text, "\"") || take_suffix(text, "″") ? 2 + take_primes(text) : 0;
}

/// Takes Leibniz's d/dt from around a name, and gives its order.
int take_differentials(std::string& text) {
  for (const std::string power : {"", "^2", "²", "2"}) {
    if (!text.starts_with("d" + power) || !take_suffix(text, "/dt" + power)) continue;
    text.erase(0, 1 + power.size());
    return power.empty() ? 1 : 2;
  }
  return 0;
}

/// A line such as `q'(0) = 1`.
struct StartingValue {
  std::string name;
  int order = 0;
  double time = 0;
  std::string value;

  bool belongs_to(const EquationLine& line) const {
    const auto left = left_side_of(line.text);
    return left && left->formula.name == name && left->order > order;
  }
};

std::optional<StartingValue> starting_value_of(std::string_view line) {
  const std::size_t equals = line.find('=');
  std::string text = base::plain_text(line.substr(0, equals));
  std::erase(text, ' ');
  const std::size_t bracket = text.find('(');
  if (equals == std::string_view::npos || bracket == std::string::npos || !take_suffix(text, ")"))
    return std::nullopt;
  const std::optional<double> time = base::parse_number(text.substr(bracket + 1));
  if (!time) return std::nullopt;
  text.resize(bracket);
  const int order = take_primes(text);
  take_suffix(text, "[i]");
  return StartingValue{text, order, *time, std::string(base::trim(line.substr(equals + 1)))};
}

/// The scene that some lines would make, as far as its names go.
class Trial {
 public:
  Trial(std::span<const EquationLine> lines, Scene scene) : lines_(lines), scene_(std::move(scene)) {
    std::erase_if(scene_.variables, [](const Variable& variable) { return variable.stepped(); });
    scene_.formulas.clear();
    check_.waits.resize(lines.size());
    for (const EquationLine& line : lines) check_.mistakes.push_back(declare(line));
  }

  LinesCheck check() {
    each_sound_line([&](std::size_t i, const LeftSide& left) { find_new_names(lines_[i], left); });
    for (const auto& [name, value] : check_.new_sliders) scene_.parameters.push_back({name, value});
    each_sound_line([&](std::size_t i, const LeftSide& left) { count_row(lines_[i], left); });
    const Names names(scene_);
    each_sound_line([&](std::size_t i, const LeftSide& left) { check_right_side(names, i, left); });
    return check_;
  }

 private:
  template <class Visit>
  void each_sound_line(const Visit& visit) {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (const auto left = left_side_of(lines_[i].text); left && !check_.mistakes[i]) visit(i, *left);
    }
  }

  /// Adds a line's name to the scene, or says why not.
  std::optional<expr::Error> declare(const EquationLine& line) {
    if (base::trim(line.text).empty()) return std::nullopt;
    const auto left = left_side_of(line.text);
    const auto mistake = [&](const std::string& message) {
      return expr::Error(message, 0, std::min(line.text.find('='), line.text.size()));
    };
    if (const auto start = starting_value_of(line.text)) {
      if (start->time != scene_.start) {
        return mistake(fmt::format(
            "all values are given at the start, which is now t = {}; \"From\" changes that", scene_.start));
      }
      if (std::ranges::any_of(lines_, [&](const EquationLine& other) { return start->belongs_to(other); }))
        return std::nullopt;
      check_.waits[check_.mistakes.size()] = true;
      return mistake(start->name + std::string(start->order + 1, '\'') + " has no equation yet");
    }
    if (!left && line.text.find('\'') < line.text.find('=') && line.text.find('=') != std::string::npos)
      return mistake("put the highest derivative alone on the left, as in  q'' = -c q' - k q");
    if (!left)
      return mistake("write it as in  S' = -b S I,  q'' = -sin(q),  u[i]' = u[i-1] - u[i]  or  r = 2q");
    if (left->order > 2) return mistake("use at most two primes; give q'' a name and an equation of its own");
    const std::string& name = left->formula.name;
    if (const auto reason = why_not_a_formula(left->formula, particle_count(scene_) > 0))
      return mistake(*reason);
    auto variable = std::ranges::find(scene_.variables, name, &Variable::name);
    const bool is_variable = variable != scene_.variables.end();
    if (!declared_.insert(name).second) return mistake(base::in_quotes(name) + " already has an equation");
    if (is_variable && left->order == 0)
      return mistake(base::in_quotes(name) + " is a variable of the scene");
    std::erase_if(scene_.parameters, [&](const Parameter& parameter) { return parameter.name == name; });
    if (const auto value = slider_value(line, *left)) {
      scene_.parameters.push_back({name, *value});
    } else if (left->order == 0) {
      scene_.formulas.push_back(left->formula);
    } else {
      if (!is_variable) variable = scene_.variables.insert(variable, {.name = name});
      (left->order == 1 ? variable->rate : variable->acceleration) = "0";
      variable->row = left->is_row ? std::optional(Row{}) : std::nullopt;
    }
    return std::nullopt;
  }

  void count_row(const EquationLine& line, const LeftSide& left) {
    if (!left.is_row) return;
    expr::RowShape& shape =
        std::ranges::find(scene_.variables, left.formula.name, &Variable::name)->row->shape;
    shape = {static_cast<std::size_t>(new_count), line.periodic ? std::nullopt : std::optional(line.ends)};
    try {
      const double count = constant_in(vocabulary_of(scene_), line.count);
      if (count >= 1 && count <= limits::row_elements)
        shape.count = static_cast<std::size_t>(std::round(count));
    } catch (const expr::Error&) {
      return;  // Reading the scene will say what is wrong with it.
    }
  }

  /// True for `xy` or `sinx`, which is far more likely a slip than the name of a slider.
  static bool runs_together(std::string_view name, const expr::Vocabulary& known) {
    std::vector<bool> starts_a_part(name.size() + 1);
    starts_a_part[0] = true;
    for (std::size_t from = 0; from < name.size() && name.size() <= limits::name_bytes; ++from) {
      for (std::size_t to = from + 1; starts_a_part[from] && to <= name.size(); ++to) {
        const std::string_view part = name.substr(from, to - from);
        if (known.has(part) || part == "t" || part == "pi" || (expr::find_function(part) && part != "if"))
          starts_a_part[to] = true;
      }
    }
    return starts_a_part.back();
  }

  void find_new_names(const EquationLine& line, const LeftSide& left) {
    const expr::Vocabulary known = vocabulary_of(scene_);
    const Names names(scene_);
    const auto is_new = [&](const std::string& name) {
      const bool is_local = std::ranges::count(left.formula.arguments, name) > 0 || name == "e" ||
                            (name == "i" && !known.rows.empty());
      return !is_local && !known.has(name) && !why_not_a_variable(name, particle_count(scene_) > 0) &&
             !names.is_group_or_particle(name) && !runs_together(name, known) &&
             (left.order > 0 || names.check_formula({.text = name}));
    };
    const auto look_in = [&](const std::string& text, double value) {
      try {
        const std::vector<expr::Token> tokens = expr::tokenize(text);
        for (const expr::Token* token = tokens.data(); token != &tokens.back(); ++token) {
          const bool applied = token[1].is("[") || (token[1].is("(") && token->touches(token[1]));
          const bool is_word = token->text == "and" || token->text == "or" || token->text == "not" ||
                               (token[1].is("(") && !expr::function_hint(token->text).empty());
          if (token->is_name() && !applied && !is_word && is_new(token->text))
            check_.new_sliders.emplace(token->text, value);
        }
      } catch (const expr::Error&) {
        return;  // Checking the line will say what is wrong with it.
      }
    };
    if (left.is_row) look_in(line.count, new_count);
    look_in(left.formula.text, new_slider_value);
    if (left.order > 0) look_in(line.value, new_slider_value);
    if (left.order > 1) look_in(line.velocity, new_slider_value);
    for (std::size_t k = 0; left.is_row && !line.periodic && k < 2; ++k)
      look_in(line.ends[k], new_slider_value);
  }

  void check_right_side(const Names& names, std::size_t i, const LeftSide& left) {
    const std::string& right = left.formula.text;
    std::optional<expr::Error> error = left.order == 0
                                           ? names.check_formula(left.formula)
                                           : names.check_expression(right, Use::equation, left.is_row);
    if (!error) return;
    const std::string marked = right.substr(error->offset, error->length);
    const std::string name = marked.substr(0, marked.find_first_of(".'′’"));
    const expr::Vocabulary known = vocabulary_of(scene_);
    if (expr::is_identifier(name) && !known.has(name) && !expr::find_function(name)) {
      const std::string_view after = std::string_view(right).substr(error->offset + error->length);
      const bool slip = name == marked && !after.starts_with('(') && runs_together(name, known);
      const bool lacks_line = after.starts_with('[') || (name != marked && !names.is_group_or_particle(name));
      check_.waits[i] = slip || lacks_line || (after.starts_with('(') && expr::function_hint(name).empty());
      if (slip || lacks_line) {
        error = expr::Error(
            slip ? fmt::format(
                       "{0} looks like names run together: put a space or * between them, or add a line "
                       "{0} = 1 to make it a slider",
                       name)
                 : name + " has no equation yet",
            error->offset, error->length);
      }
    }
    error->offset += lines_[i].text.size() - right.size();
    check_.mistakes[i] = error;
  }

  std::span<const EquationLine> lines_;
  Scene scene_;
  std::set<std::string> declared_;
  LinesCheck check_;
};

}  // namespace

std::optional<LeftSide> left_side_of(std::string_view line) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  std::string text = base::plain_text(line.substr(0, equals));
  std::erase(text, ' ');
  LeftSide left{.order = take_differentials(text)};
  take_suffix(text, "(t)");
  left.order += take_primes(text);
  left.is_row = take_suffix(text, "[i]");
  left.order += take_primes(text);
  try {
    left.formula = expr::parse_left_side(left.order > 0 ? text : line.substr(0, equals));
  } catch (const expr::Error&) {
    return std::nullopt;
  }
  if (left.order > 0 && !left.formula.arguments.empty()) return std::nullopt;
  left.formula.text = line.substr(equals + 1);
  return left;
}

std::optional<double> slider_value(const EquationLine& line, const LeftSide& left) {
  if (left.order > 0 || !left.formula.arguments.empty() || !line.was.empty()) return std::nullopt;
  return base::parse_number(base::trim(left.formula.text));
}

void take_starting_values(std::span<EquationLine> lines, double start) {
  for (EquationLine& line : lines) {
    const auto given = starting_value_of(line.text);
    if (!given || given->time != start) continue;
    const auto equation =
        std::ranges::find_if(lines, [&](const EquationLine& other) { return given->belongs_to(other); });
    if (equation == lines.end()) continue;
    (given->order == 0 ? equation->value : equation->velocity) = given->value;
    line.text.clear();
  }
}

bool LinesCheck::passed() const {
  return std::ranges::none_of(mistakes, [](const auto& mistake) { return mistake.has_value(); });
}

LinesCheck check_lines(std::span<const EquationLine> lines, const Scene& scene) {
  return Trial(lines, scene).check();
}

}  // namespace phasebox::scene
