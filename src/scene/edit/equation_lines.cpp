#include "scene/edit/equation_lines.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "expr/expression.hpp"
#include "expr/tokens.hpp"
#include "scene/edit/names.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

struct PrimeMark {
  std::string_view text;
  int order;
};

/// Keyboards and word processors have several.
constexpr std::array<PrimeMark, 7> prime_marks{
    {{"'", 1}, {"’", 1}, {"′", 1}, {"´", 1}, {"\"", 2}, {"”", 2}, {"″", 2}}};

/// Takes the primes off the end of a text, and counts them.
int take_primes(std::string_view& text) {
  for (const PrimeMark& mark : prime_marks) {
    if (!text.ends_with(mark.text)) continue;
    text.remove_suffix(mark.text.size());
    return mark.order + take_primes(text);
  }
  return 0;
}

/// An expression in the file's spelling, and where each of its bytes was typed.
struct Respelled {
  explicit Respelled(std::string_view typed) {
    for (std::size_t at = 0; at < typed.size();) {
      const auto mark = std::ranges::find_if(prime_marks, [&](const PrimeMark& each) {
        return each.order == 1 && typed.substr(at).starts_with(each.text);
      });
      const bool is_prime = mark != prime_marks.end();
      text += is_prime ? ".v" : typed.substr(at, 1);
      typed_at.resize(text.size(), at);
      at += is_prime ? mark->text.size() : 1;
    }
    typed_at.push_back(typed.size());
  }

  expr::Error as_typed(const std::string& message, std::size_t offset, std::size_t length) const {
    const std::size_t from = typed_at[std::min(offset, text.size())];
    return {message, from, typed_at[std::min(offset + length, text.size())] - from};
  }

  std::string text;
  std::vector<std::size_t> typed_at;
};

std::string_view right_side(std::string_view line) { return line.substr(line.find('=') + 1); }

std::string typed_form(const Draft& draft, const Path& path) {
  if (const auto text = draft.string(path)) return *text;
  const auto value = draft.get(path);
  return value ? value->toml : "0";
}

/// Adds a line's variable to the scene, or says why not.
std::optional<expr::Error> declare(std::string_view line, Scene& scene) {
  const auto left = derivative_in(line);
  const std::size_t length = std::min(line.find('='), line.size());
  if (!left) return expr::Error("write it as in  S' = -b*S*I  or  q'' = -sin(q)", 0, length);
  if (left->order > 2)
    return expr::Error("use at most two primes; give q'' a name and an equation of its own", 0, length);
  if (const auto reason = why_not_a_variable(left->name, particle_count(scene) > 0))
    return expr::Error(*reason, 0, length);
  auto variable = std::ranges::find(scene.variables, left->name, &Variable::name);
  if (variable == scene.variables.end()) variable = scene.variables.insert(variable, {.name = left->name});
  if (variable->stepped())
    return expr::Error(base::in_quotes(left->name) + " already has an equation", 0, length);
  (left->order == 1 ? variable->rate : variable->acceleration) = "0";
  std::erase_if(scene.parameters, [&](const Parameter& parameter) { return parameter.name == left->name; });
  return std::nullopt;
}

/// The plain names in a well-formed expression that the scene does not have.
std::vector<std::string> unknown_names_in(const std::string& text, const Names& names) {
  std::vector<std::string> unknown;
  try {
    unknown = expr::names_in(text);
  } catch (const expr::Error&) {
    return {};
  }
  std::erase_if(unknown, [&](const std::string& name) {
    return !expr::is_identifier(name) || name == "dt" || !names.check_expression(name, Use::equation);
  });
  return unknown;
}

void check_right_side(std::string_view line, const Names& names, std::size_t index, LinesCheck& check) {
  const Respelled right(right_side(line));
  const std::optional<expr::Error> error = names.check_expression(right.text, Use::equation);
  if (!error) return;
  std::string message = error->what();
  for (const std::string& name : unknown_names_in(right.text, names)) {
    const bool can_be_slider = !why_not_a_name(name);
    if (can_be_slider && std::ranges::count(check.new_names, name) == 0) check.new_names.push_back(name);
    if (name != right.text.substr(error->offset, error->length)) continue;
    check.lacks_only_names[index] = true;
    if (name == "e") continue;  // Its message already offers exp(x).
    message =
        base::in_quotes(name) + (can_be_slider ? " is new: make it a slider, or give it an equation"
                                               : " has no equation yet, and a slider cannot have that name");
  }
  check.mistakes[index] = right.as_typed(message, error->offset, error->length);
  check.mistakes[index]->offset += line.find('=') + 1;
}

/// A name that another line has taken over still means something, and is left alone.
void follow_new_names(Draft& draft, const Scene& scene, std::span<const EquationLine> lines) {
  Renaming renaming;
  for (const EquationLine& line : lines) {
    const auto left = derivative_in(line.text);
    if (left && line.table) renaming.numbers[scene.variables.at(*line.table).name] = left->name;
  }
  for (const EquationLine& line : lines) {
    if (const auto left = derivative_in(line.text)) renaming.numbers.erase(left->name);
  }
  std::vector<Change> changes;
  for (const auto& [path, renamed] : find_references(draft, scene, renaming))
    changes.push_back({path, Value::text(renamed)});
  draft.change(changes);
}

}  // namespace

std::optional<Derivative> derivative_in(std::string_view line) {
  if (line.find('=') == std::string_view::npos) return std::nullopt;
  std::string_view left = base::trim(line.substr(0, line.find('=')));
  int order = take_primes(left);
  if (order == 0 && left.starts_with('d') && left.ends_with("/dt")) {
    left = left.substr(1, left.size() - 4);
    order = 1;
  }
  const std::string name(base::trim(left));
  if (order == 0 || !expr::is_identifier(name)) return std::nullopt;
  return Derivative{name, order};
}

std::optional<expr::Error> check_with_primes(std::string_view typed, const Scene& scene, Use use) {
  const Respelled right(typed);
  const std::optional<expr::Error> error = Names(scene).check_expression(right.text, use);
  return error ? std::optional(right.as_typed(error->what(), error->offset, error->length)) : std::nullopt;
}

std::string without_primes(std::string_view typed) { return Respelled(base::trim(typed)).text; }

std::string with_primes(std::string_view expression) {
  std::string text(expression);
  const std::vector<expr::Token> tokens = expr::tokenize(expression);
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    if (token->kind == expr::Token::Kind::name && token->text.ends_with(".v"))
      text.replace(token->offset + token->length - 2, 2, "'");
  }
  return text;
}

std::vector<EquationLine> equation_lines(const Draft& draft, const Scene& scene) {
  std::vector<EquationLine> lines;
  for (std::size_t i = 0; i < scene.variables.size(); ++i) {
    const Variable& variable = scene.variables[i];
    if (!variable.stepped()) continue;
    const std::string right = with_primes(variable.rate ? *variable.rate : *variable.acceleration);
    lines.push_back({variable.name + (variable.rate ? "' = " : "'' = ") + right,
                     typed_form(draft, {"variable", i, "value"}),
                     typed_form(draft, {"variable", i, "velocity"}), i});
  }
  return lines;
}

bool LinesCheck::passed() const {
  return std::ranges::none_of(mistakes, [](const auto& mistake) { return mistake.has_value(); });
}

LinesCheck check_lines(std::span<const EquationLine> lines, const Scene& scene) {
  Scene trial = scene;
  std::erase_if(trial.variables, [](const Variable& variable) { return variable.stepped(); });
  LinesCheck check{.lacks_only_names = std::vector<bool>(lines.size())};
  for (const EquationLine& line : lines)
    check.mistakes.push_back(base::trim(line.text).empty() ? std::nullopt : declare(line.text, trial));

  const Names names(trial);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!check.mistakes[i] && !base::trim(lines[i].text).empty())
      check_right_side(lines[i].text, names, i, check);
  }
  return check;
}

void write_lines(Draft& draft, const Scene& scene, std::span<const EquationLine> lines) {
  follow_new_names(draft, scene, lines);
  std::vector<bool> kept(scene.variables.size());
  for (const EquationLine& line : lines) {
    const auto left = derivative_in(line.text);
    if (!left) continue;
    // A variable that only assignments changed so far keeps its table.
    const auto plain = std::ranges::find_if(scene.variables, [&](const Variable& variable) {
      return !variable.stepped() && variable.name == left->name;
    });
    std::optional<std::size_t> index = line.table;
    if (plain != scene.variables.end()) index = static_cast<std::size_t>(plain - scene.variables.begin());
    if (index) kept.at(*index) = true;
    if (!index) index = draft.append({"variable"}, {{"name", Value::text(left->name)}});
    const Path table{"variable", *index};

    const bool second = left->order == 2;
    const Value right = Value::text(without_primes(right_side(line.text)));
    std::optional<Value> velocity;
    if (second) velocity = Value::typed(line.velocity);
    const char* const key = second ? "acceleration" : "rate";
    // Only a variable with an acceleration can have an exact velocity, and it needs both.
    if (!draft.has(table / key))
      draft.change({{table / "exact_value", std::nullopt}, {table / "exact_velocity", std::nullopt}});
    draft.change({{table / "name", Value::text(left->name)},
                  {table / "value", Value::typed(line.value)},
                  {table / "velocity", velocity},
                  {table / (second ? "rate" : "acceleration"), std::nullopt},
                  {table / key, right}});
    draft.remove({"parameters", left->name});
  }
  for (std::size_t i = kept.size(); i-- > 0;) {
    if (!kept[i] && scene.variables[i].stepped()) draft.remove({"variable", i});
  }
}

}  // namespace phasebox::scene
