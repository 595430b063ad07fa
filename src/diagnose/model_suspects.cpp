#include "diagnose/model_suspects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "base/text.hpp"
#include "diagnose/simple_numbers.hpp"
#include "expr/tokens.hpp"
#include "scene/flow.hpp"
#include "sim/compiled_setup.hpp"

namespace phasebox::diagnose {
namespace {

using Dial = ModelSuspects::Dial;
using Shared = std::shared_ptr<const scene::Scene>;
using ExpressionIn = std::function<std::string&(scene::Scene&)>;

constexpr std::size_t most_dials = 60;

// A wrong start comes before all of these.
enum Rank { named_parameter = 1, other_number, whole_term };

std::function<Mistake(double)> wrong_value(const std::string& name, double right) {
  return [=](double value) {
    return Mistake{Mistake::Kind::parameter,
                   fmt::format("{} is {}, not {}{}.", name, spell_number(value), spell_number(right),
                               value == -right ? ": a sign is wrong" : ""),
                   name, value,
                   yours_and_right(name + " = " + spell_number(value), name + " = " + spell_number(right))};
  };
}

void add_numbers(const Shared& scene, std::vector<Dial>& dials) {
  scene::Scene copy = *scene;
  const auto add = [&](const std::string& name, const std::function<double&(scene::Scene&)>& number) {
    const auto with = [=](double value) {
      scene::Scene changed = *scene;
      number(changed) = value;
      return changed;
    };
    if (number(copy) != 0)
      dials.push_back({number(copy), with, wrong_value(name, number(copy)), other_number});
  };
  for (int axis = 0; axis < 3; ++axis)
    add("gravity", [=](scene::Scene& s) -> double& { return s.world.gravity[axis]; });
  add("drag", [](scene::Scene& s) -> double& { return s.world.drag; });
  for (std::size_t i = 0; i < std::min(copy.springs.size(), most_dials); ++i) {
    const std::string whose = copy.springs.size() == 1 ? "" : fmt::format("spring{}.", i + 1);
    add(whose + "stiffness", [=](scene::Scene& s) -> double& { return s.springs[i].stiffness; });
    add(whose + "damping", [=](scene::Scene& s) -> double& { return s.springs[i].damping; });
    if (copy.springs[i].rest_length)
      add(whose + "rest_length", [=](scene::Scene& s) -> double& { return *s.springs[i].rest_length; });
  }
  for (std::size_t i = 0; i < std::min(copy.particles.size(), most_dials); ++i) {
    if (!copy.particles[i].fixed)
      add(copy.particles[i].name + ".mass", [=](scene::Scene& s) -> double& { return s.particles[i].mass; });
  }
}

struct Stretch {
  std::size_t begin;
  std::size_t end;
};

/// The terms of a sum, each with its sign. A comparison or a choice is not a sum.
std::vector<Stretch> terms_of(const std::vector<expr::Token>& tokens) {
  std::vector<Stretch> terms{{tokens.front().offset, 0}};
  int depth = 0;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const expr::Token& token = tokens[i];
    depth +=
        (token.is("(") || token.is("[") ? 1 : 0) - (token.is(")") || token.text.starts_with(']') ? 1 : 0);
    if (depth == 0 && token.kind == expr::Token::Kind::symbol) {
      if (token.text.find_first_of("?<>=&|") != std::string::npos) return {};
      const bool after_operand = i > 0 && (tokens[i - 1].kind != expr::Token::Kind::symbol ||
                                           tokens[i - 1].text.find_first_of(")]'") != std::string::npos);
      if (after_operand && (token.is("+") || token.is("-"))) terms.push_back({token.offset, 0});
    }
    terms.back().end = token.offset + token.length;
  }
  return terms;
}

/// "- c*v" times -1 is "+ c*v", and times 2 it is "- 2*c*v".
std::string times(std::string_view term, double factor, bool first, const std::string& size) {
  const std::string plain = base::plain_text(term);
  const bool negative = plain.starts_with('-') != (factor < 0);
  const std::string body(base::trim(std::string_view(plain).substr(plain.find_first_of("+-") == 0 ? 1 : 0)));
  if (factor == 0) return first ? "0" : "+ 0";
  const char* const sign = first ? (negative ? "-" : "") : (negative ? "- " : "+ ");
  return sign + (std::abs(factor) == 1 ? "" : size + "*") + body;
}

/// `left` is the equation's left-hand side.
void add_expression(const Shared& scene, const std::string& left, const ExpressionIn& expression,
                    std::vector<Dial>& dials) {
  scene::Scene copy = *scene;
  const std::string& text = expression(copy);
  if (text == "0" || dials.size() >= most_dials) return;
  using Spell = std::string (*)(double);
  using Rewrite = std::function<std::string(double, Spell)>;
  const auto add = [&](Stretch stretch, double right, Rank rank, const Rewrite& rewrite,
                       const std::function<std::string(double)>& sentence) {
    const auto rewritten = [=](double value, Spell spell) {
      return text.substr(0, stretch.begin) + rewrite(value, spell) + text.substr(stretch.end);
    };
    const auto with = [=](double value) {
      scene::Scene changed = *scene;
      expression(changed) = rewritten(value, base::format_number);
      return changed;
    };
    const auto mistake = [=](double value) {
      return Mistake{Mistake::Kind::parameter, sentence(value), left, value,
                     yours_and_right(left + " = " + rewritten(value, spell_number), left + " = " + text)};
    };
    dials.push_back({right, with, mistake, rank});
  };

  const std::vector<expr::Token> tokens = expr::tokenize(text);
  for (const Stretch stretch : terms_of(tokens)) {
    const std::string term = text.substr(stretch.begin, stretch.end - stretch.begin);
    const auto rewrite = [=, first = stretch.begin == tokens.front().offset](double factor, Spell spell) {
      return times(term, factor, first, spell(std::abs(factor)));
    };
    add(stretch, 1, whole_term, rewrite, [=](double factor) {
      return fmt::format("In {} the term {} {}.", left, times(term, 1, true, ""),
                         factor == -1  ? "has the wrong sign"
                         : factor == 0 ? "is missing"
                                       : "has a factor " + spell_number(factor));
    });
  }
  bool in_index = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const expr::Token& token = tokens[i];
    in_index = token.is("[") || (in_index && !token.text.starts_with(']'));
    if (token.kind != expr::Token::Kind::number || token.value == 0 || in_index) continue;
    const bool multiplies =
        tokens[i + 1].kind == expr::Token::Kind::name || tokens[i + 1].is("(");  // As in 2x.
    const auto rewrite = [multiplies](double value, Spell spell) {
      const std::string number = spell(value);
      return (value < 0 || number.find('/') != std::string::npos ? "(" + number + ")" : number) +
             (multiplies ? "*" : "");
    };
    add({token.offset, token.offset + token.length}, token.value, other_number, rewrite, [=](double value) {
      return fmt::format("In {} the number {} is {}.", left, spell_number(token.value), spell_number(value));
    });
  }
}

void add_expressions(const Shared& scene, std::vector<Dial>& dials) {
  for (std::size_t i = 0; i < scene->variables.size() && dials.size() < most_dials; ++i) {
    const scene::Variable& variable = scene->variables[i];
    const auto member = variable.rate ? &scene::Variable::rate : &scene::Variable::acceleration;
    if (!variable.stepped()) continue;
    add_expression(
        scene, variable.name + (variable.rate ? "'" : "''"),
        [=](scene::Scene& s) -> std::string& { return *(s.variables[i].*member); }, dials);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    for (std::size_t i = 0; i < scene->forces.size(); ++i)
      add_expression(
          scene, "F" + name, [=](scene::Scene& s) -> std::string& { return s.forces[i].value[axis]; }, dials);
    if (scene->tracers)
      add_expression(
          scene, name + "'",
          [=](scene::Scene& s) -> std::string& { return s.others.of<scene::Flow>()[0].velocity[axis]; },
          dials);
  }
}

}  // namespace

ModelSuspects::ModelSuspects(const sim::Setup& setup) {
  const auto scene = std::make_shared<const scene::Scene>(sim::scene_of(setup));
  for (const scene::Parameter& parameter : scene->parameters) {
    const auto with = [setup, name = parameter.name](double value) {
      return sim::scene_of(setup, {.parameters = {{name, value}}});
    };
    dials_.push_back({parameter.value, with, wrong_value(parameter.name, parameter.value), named_parameter});
  }
  add_numbers(scene, dials_);
  add_expressions(scene, dials_);
  if (dials_.size() > most_dials) dials_.resize(most_dials);
}

std::shared_ptr<Equations> ModelSuspects::turned(std::size_t dial, double value, const ode::Layout& layout) {
  if (!std::isfinite(value)) return nullptr;
  constexpr std::size_t most_kept = 1000;
  if (made_.size() >= most_kept) made_.clear();
  const auto [place, is_new] = made_.try_emplace({dial, value});
  if (!is_new) return place->second;
  try {
    scene::Scene scene = dials_[dial].scene(value);
    if (std::ranges::any_of(scene.particles, [](const scene::Particle& p) { return !(p.mass > 0); }))
      return nullptr;
    auto equations = std::make_shared<Equations>(std::move(scene));
    // A changed expression is first read here.
    equations->for_method(*integrators::find_builtin("euler"));
    if (equations->model()->layout() == layout) place->second = std::move(equations);
  } catch (const std::runtime_error&) {
    return nullptr;  // Such as a negative length.
  } catch (const std::invalid_argument&) {
    return nullptr;  // Such as a rod that cannot reach.
  }
  return place->second;
}

std::vector<Suspect> ModelSuspects::of(const Program& right) {
  std::vector<Suspect> suspects;
  for (std::size_t i = 0; i < dials_.size(); ++i) {
    const double value = dials_[i].right;
    const auto program = [this, i, right](Values values) {
      Program changed = right;
      changed.equations = turned(i, values[0], right.equations->model()->layout());
      return changed.equations ? std::optional(changed) : std::nullopt;
    };
    suspects.push_back({.right = {value},
                        .program = program,
                        .mistake = [this, i](Values values) { return dials_[i].mistake(values[0]); },
                        .usual = {{-value}, {0}, {2 * value}, {value / 2}},
                        .scale = value != 0 ? std::abs(value) : 1,
                        .family = of_the_model,
                        .rank = dials_[i].rank});
  }
  return suspects;
}

}  // namespace phasebox::diagnose
