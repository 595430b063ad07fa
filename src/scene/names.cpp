#include "scene/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "expr/functions.hpp"
#include "expr/graph.hpp"
#include "scene/formulas.hpp"
#include "scene/generators.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"

namespace phasebox::scene {
namespace {

constexpr std::array<std::string_view, 6> components{"x", "y", "z", "vx", "vy", "vz"};

constexpr std::array<std::string_view, 3> energy_names{"energy", "kinetic", "potential"};

bool is_component(std::string_view name) { return std::ranges::find(components, name) != components.end(); }
bool is_own(std::string_view name) { return is_component(name) || name == "m"; }

template <class Named>
bool has(const std::vector<Named>& all, std::string_view name) {
  return std::ranges::find(all, name, &Named::name) != all.end();
}

bool is_velocity(std::string_view name) {
  const std::string_view part = split_member(name).part;
  return is_component(part) && part.starts_with('v');
}

/// At the first place where a word stands.
expr::Error error_at(std::string_view text, std::string_view word, const std::string& message) {
  const std::vector<expr::Token> tokens = expr::tokenize(text);
  const auto token = std::ranges::find(tokens, word, &expr::Token::text);
  return token == tokens.end() ? expr::Error(message, 0, text.size())
                               : expr::Error(message, token->offset, token->length);
}

}  // namespace

std::optional<Generated> generator_in_sum(const Scene& scene, const expr::Tree& value) {
  for (Generated& group : generators(scene)) {
    if (value == expr::Tree::named(group.name)) return std::move(group);
  }
  return std::nullopt;
}

Names::Names(const Scene& scene) : scene_(&scene), vocabulary_(vocabulary_of(scene)) {
  listed_.reserve(scene.particles.size());
  for (std::uint32_t i = 0; i < scene.particles.size(); ++i) listed_.emplace(scene.particles[i].name, i);
}

std::optional<std::uint32_t> Names::particle(std::string_view name) const {
  const auto found = listed_.find(name);
  return found != listed_.end() ? found->second : find_generated(*scene_, name);
}

std::string Names::no_such_particle(std::string_view name) const {
  std::vector<std::string> known;
  for (const Particle& particle : scene_->particles) {
    if (known.size() < 2000) known.push_back(particle.name);
  }
  const std::string message = "there is no particle " + base::in_quotes(name);
  for (const Generated& group : generators(*scene_)) {
    const std::string first = group.name + "_0";
    if (name.starts_with(group.name) && group.count > 0) {
      return fmt::format("{}; those of {} run from {} to {}", message, base::in_quotes(group.name), first,
                         particle_name(*scene_, group.first + group.count - 1));
    }
    known.push_back(first);
  }
  return message + base::suggestion(name, known);
}

bool Names::is_variable(std::string_view name) const {
  std::optional<expr::Element> element = expr::element_named(name);
  if (!element || !element->relative) return find_slot(*scene_, name).has_value();
  return find_slot(*scene_, expr::Element{element->row, 0, false, element->is_velocity}.name()).has_value();
}

bool Names::sees(std::string_view name, Use use) const {
  if (use == Use::place) return name == "x" || name == "y" || name == "z" || has(scene_->parameters, name);
  if (name == "t" || has(scene_->parameters, name)) return true;
  if (use == Use::exact) return false;
  if (use == Use::distance) return name == "r";
  if (is_variable(name)) return true;
  if (use == Use::end) return sees(name, Use::equation);
  if (use == Use::assignment) return sees(name, Use::rule);
  if (use == Use::histogram) return sees(name, Use::plot) || is_own(name);
  if (use == Use::plot) return sees(name, Use::rule) || std::ranges::count(energy_names, name) > 0;
  if (use == Use::flow) return sees(name, Use::field) && !is_velocity(name);
  if (use == Use::equation && scene_->tracers && is_velocity(name)) return false;
  if (const auto [owner, part] = split_member(name); !owner.empty())
    return is_component(part) && particle(owner);
  return (use == Use::rule && name == "dt") || (use == Use::field && is_own(name));
}

std::string Names::why_unseen(std::string_view name, Use use) const {
  const std::string unknown = "unknown name " + base::in_quotes(name);
  const auto [owner, part] = split_member(name);
  const std::optional<expr::Element> element = expr::element_named(name);
  if (expr::find_function(name) != nullptr) return fmt::format("{0} needs brackets, as in {0}(x)", name);
  if (use == Use::exact)
    return unknown + "; an exact solution, a path or a motion sees only t and the parameters";
  if (use == Use::place) return unknown + "; a wire sees only x, y, z and the parameters";
  if (use == Use::distance)
    return unknown + "; a potential sees only the distance r, t and the parameters" +
           base::suggestion(name, on_offer(use));
  if (const std::string_view row = owner.empty() ? name : owner; vocabulary_.rows.contains(row))
    return fmt::format("{0} is a row; name an element, as in {0}[0], or add them up, as in sum({0}[i], {0})",
                       row);
  if (element && !is_variable(name)) return unknown + "; only a row with an acceleration has velocities";
  if (element || (name == "i" && !vocabulary_.rows.empty()))
    return "i is known only in a row's own keys, and in a sum or a mean over a row, as in sum(u[i], u)";
  if (!owner.empty() && !particle(owner) && is_variable(owner)) {
    return unknown + (is_variable(std::string(owner) + ".v")
                          ? "; that variable's velocity is " + std::string(owner) + ".v"
                          : "; only a variable with an acceleration has a velocity");
  }
  if (use == Use::equation && scene_->tracers && is_velocity(name) && particle(owner))
    return "a tracer's velocity cannot stand here; write out the flow's formula for it";
  if (!owner.empty() && !particle(owner)) return no_such_particle(owner);
  if (use == Use::flow && is_velocity(name)) return "a flow sets the velocities, so it cannot depend on them";
  if (!owner.empty()) return unknown + "; a particle has x, y, z, vx, vy and vz";
  if (name == "dt") return "dt is known only in a rule, a caution's `do` and a plot";
  if (particle(name)) return unknown + "; say which part of the particle, as in " + std::string(name) + ".x";
  if (is_component(name) && particle_count(*scene_) > 0) {
    return unknown + "; say whose, as in " + particle_name(*scene_, 0) + "." + std::string(name);
  }
  return unknown + base::suggestion(name, on_offer(use));
}

/// Throws expr::Error.
void Names::check_sum(std::string_view text, std::string_view function, std::span<const expr::Tree> values,
                      Use use) const {
  if (use == Use::exact || use == Use::distance || use == Use::place)
    throw error_at(text, function,
                   fmt::format("{} runs over particles or a row, which cannot be seen here", function));
  const bool hides_velocities =
      use == Use::flow || ((use == Use::equation || use == Use::end) && scene_->tracers);
  const Use inside = hides_velocities ? Use::flow : Use::field;
  if (const std::string row = values.back().nodes().back().name;
      values.size() > 1 && vocabulary_.rows.contains(row))
    return check_row_sum(text, values[0], row, use);
  check_names(text, values[0], inside, false, sees("dt", use));
  if (values.size() == 1 || generator_in_sum(*scene_, values[1])) return;
  std::vector<std::string> known;
  for (const Generated& group : generators(*scene_)) known.push_back(group.name);
  for (const auto& [row, shape] : vocabulary_.rows) known.push_back(row);
  const std::vector<std::string> given = values[1].names();
  throw error_at(text, function,
                 fmt::format("after its comma, {0} takes the name of a row, a grid, a cloud or an emitter, "
                             "as in {0}(m*x, gas){1}",
                             function, given.empty() ? "" : base::suggestion(given[0], known)));
}

/// Throws expr::Error.
void Names::check_pre(std::string_view text, const expr::Tree& value, Use use) const {
  if (use != Use::assignment) throw error_at(text, "pre", "pre(...) is known only in a `do`");
  const std::vector<std::string> names = value.names();
  if (names.size() != 1 || value != expr::Tree::named(names[0]))
    throw error_at(text, "pre", "pre takes one name, as in pre(ball.vx)");
  if (!sees(names[0], use)) throw error_at(text, names[0], why_unseen(names[0], use));
}

/// Throws expr::Error.
void Names::check_row_sum(std::string_view text, const expr::Tree& term, const std::string& row,
                          Use use) const {
  check_names(text, term, use == Use::flow || use == Use::end ? use : Use::equation, true, sees("dt", use));
  for (const expr::Node& node : term.nodes()) {
    const std::optional<expr::Element> element = expr::element_named(node.name);
    if (use == Use::end && element && element->relative && (element->row != row || element->index != 0))
      throw expr::Error(fmt::format("a sum in an end can read only {}[i]", row), node.offset, node.length);
  }
}

/// Beyond an end, a neighbour's velocity is the rate of that end's formula. Throws expr::Error.
void Names::check_moving_end(const expr::Element& neighbour, const expr::Node& place) const {
  const std::size_t count = vocabulary_.rows.at(neighbour.row).count;
  const auto is_longer = [&](const auto& other) { return other.second.count > count; };
  if (neighbour.index == 0 && std::ranges::none_of(vocabulary_.rows, is_longer)) return;
  const expr::Element end{neighbour.row, neighbour.index < 0 ? -1 : static_cast<std::int64_t>(count), false,
                          true};
  if (const auto error = check_expression(end.name(), Use::equation))
    throw expr::Error(fmt::format("this reaches {}: {}", end.name(), error->what()), place.offset,
                      place.length);
}

/// Throws expr::Error.
void Names::check_names(std::string_view text, const expr::Tree& tree, Use use, bool of_row,
                        bool sees_dt) const {
  for (const expr::Node& node : tree.nodes()) {
    if (node.op != expr::Op::name || (of_row && node.name == "i") || (sees_dt && node.name == "dt")) continue;
    const std::optional<expr::Element> element = expr::element_named(node.name);
    const bool is_neighbour = element && element->relative;
    if (!sees(node.name, use) || (is_neighbour && !of_row)) {
      const std::string_view typed = text.substr(node.offset, node.length);
      const std::string place = vocabulary_.formulas.contains(typed) ? fmt::format("in {}: ", typed) : "";
      throw expr::Error(place + why_unseen(node.name, use), node.offset, node.length);
    }
    if (is_neighbour && element->is_velocity) check_moving_end(*element, node);
  }
}

bool Names::is_group_or_particle(std::string_view name) const {
  return particle(name) || generator_in_sum(*scene_, expr::Tree::named(name));
}

std::optional<expr::Error> Names::check_formula(const expr::Definition& formula) const {
  try {
    const bool has_particles = may_have_particles(*scene_);
    const Use widest = has_particles ? Use::histogram : Use::plot;
    const expr::Tree tree = expr::parse_alone(formula, vocabulary_, expr::in_assignments);
    for (const expr::Node& node : tree.nodes()) {
      const std::string& name = node.name;
      if (node.op != expr::Op::name || sees(name, widest) || (name == "r" && has_particles) ||
          (name == "i" && !vocabulary_.rows.empty()) || vocabulary_.rows.contains(name) ||
          generator_in_sum(*scene_, expr::Tree::named(name)))
        continue;
      return expr::Error(why_unseen(name, widest), node.offset, node.length);
    }
  } catch (const expr::Error& error) {
    return error;
  }
  return std::nullopt;
}

std::optional<expr::Error> Names::check_expression(std::string_view text, Use use, bool of_row) const {
  try {
    const expr::Tree tree = use == Use::distance ? parse_potential(*scene_, text)
                                                 : expr::parse(text, vocabulary_, expr::in_assignments);
    const expr::Tree outside = expr::resolve_calls(tree, [&](std::string_view function, auto values) {
      if (function == "pre") {
        check_pre(text, values[0], use);
      } else {
        check_sum(text, function, values, use);
      }
      return expr::Tree::named("t");
    });
    check_names(text, outside, use, of_row);
  } catch (const expr::Error& error) {
    return error;
  }
  return std::nullopt;
}

std::optional<std::string> Names::why_not_assignable(std::string_view name) const {
  if (find_slot(*scene_, name)) return std::nullopt;
  if (expr::element_named(name)) return why_unseen(name, Use::rule);
  if (vocabulary_.formulas.contains(name))
    return base::in_quotes(name) + " is a formula; assign to what it is made of";
  if (has(scene_->parameters, name)) {
    return base::in_quotes(name) + " is a parameter, which only its slider changes; make it a [[variable]]";
  }
  if (name != "pi" && !sees(name, Use::rule)) return why_unseen(name, Use::rule);
  const auto [owner, part] = split_member(name);
  if (owner.empty()) return "only a variable, or a particle's position or velocity, can be assigned";
  if (is_fixed(*scene_, *particle(owner)))
    return base::in_quotes(owner) + " is fixed, so nothing can move it";
  if (scene_->tracers && part.starts_with('v')) return "in a flow the field sets the velocity";
  return std::nullopt;
}

std::optional<expr::Error> Names::check_assignment(std::string_view text) const {
  try {
    if (expr::is_stop(text)) return std::nullopt;
    const expr::Assignment assignment = expr::split_assignment(text, vocabulary_);
    if (const auto reason = why_not_assignable(assignment.target)) {
      const expr::Token target = expr::tokenize(text).front();
      return expr::Error(*reason, target.offset, target.length);
    }
    std::optional<expr::Error> error = check_expression(assignment.value, Use::assignment);
    if (error) error->offset += text.size() - assignment.value.size();
    return error;
  } catch (const expr::Error& error) {
    return error;
  }
}

std::vector<std::string> Names::on_offer(Use use) const {
  std::vector<std::string> names;
  names.reserve(scene_->parameters.size());
  for (const Parameter& parameter : scene_->parameters) names.push_back(parameter.name);
  for (const expr::Definition& formula : scene_->formulas) {
    if (formula.arguments.empty()) names.push_back(formula.name);
  }
  if (use == Use::place) {
    names.insert(names.end(), {"x", "y", "z", "pi"});
    return names;
  }
  if (use != Use::exact && use != Use::distance) {
    for (const Variable& variable : scene_->variables) {
      if (variable.curve != 0) continue;
      names.push_back(variable.name_of(0));
      if (variable.acceleration) names.push_back(variable.name_of(0) + ".v");
    }
  }
  names.insert(names.end(), {"t", "pi"});
  if (use == Use::distance) names.emplace_back("r");
  if (use == Use::exact || use == Use::distance) return names;
  const bool plotted = use == Use::plot || use == Use::histogram;
  if (use == Use::rule || use == Use::assignment || plotted) names.emplace_back("dt");
  if (plotted) names.insert(names.end(), energy_names.begin(), energy_names.end());
  if (use == Use::histogram || use == Use::field || use == Use::flow)
    names.insert(names.end(), {"x", "y", "z", "vx", "vy", "vz", "m"});
  for (std::size_t i = 0; i < std::min<std::size_t>(particle_count(*scene_), 32); ++i) {
    const std::string owner = particle_name(*scene_, i);
    if (!expr::is_identifier(owner)) continue;
    for (const std::string_view part : components) names.push_back(owner + "." + std::string(part));
  }
  return names;
}

std::optional<std::string> why_not_a_name(std::string_view name) {
  if (!expr::is_identifier(name)) {
    return base::in_quotes(name) +
           " cannot stand in an expression; use letters, digits and _, a letter first";
  }
  if (is_own(name) || name == "t" || name == "dt" || name == "pi") {
    return "the name " + base::in_quotes(name) +
           " is reserved (as are t dt pi x y z vx vy vz m); choose another";
  }
  return std::nullopt;
}

std::optional<std::string> why_not_a_variable(std::string_view name, bool has_particles) {
  if (!is_own(name)) return why_not_a_name(name);
  if (!has_particles) return std::nullopt;
  return "the name " + base::in_quotes(name) +
         " is reserved where there are particles (as are x y z vx vy vz m); choose another";
}

}  // namespace phasebox::scene
