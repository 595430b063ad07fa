#include "physics/rates.hpp"

#include <algorithm>

#include "expr/indices.hpp"
#include "physics/aggregates.hpp"
#include "scene/particles.hpp"

namespace phasebox::physics {
namespace {

using expr::Tree;

Tree rate_of_variable(Scope& scope, const Model& model, const std::string& name) {
  const std::vector<scene::Variable>& all = model.scene().variables;
  const auto variable =
      std::ranges::find(all, name.substr(0, name.find_first_of(".[")), &scene::Variable::name);
  const std::optional<expr::Element> element = expr::element_named(name);
  if (variable == all.end() || !variable->stepped()) return 0.0;
  if (variable->acceleration && !name.ends_with(".v")) return Tree::named(name + ".v");
  const Tree rate = scope.as_typed(variable->rate ? *variable->rate : *variable->acceleration);
  if (!element) return scope.adopt(rate);
  const auto index = static_cast<std::size_t>(element->index);
  return scope.adopt(element->relative ? expr::shifted(rate, index)
                                       : expr::at_index(rate, index, scope.vocabulary()));
}

Tree rate_of_name(Scope& scope, const Model& model, const std::string& name) {
  const Source source = scope.source_of(name).value_or(Source{});
  switch (source.kind) {
    case Source::Kind::neighbour:
    case Source::Kind::variable: return rate_of_variable(scope, model, name);
    case Source::Kind::apart: return source.is_velocity() ? 0.0 : Tree::named(apart_names[3 + source.part]);
    case Source::Kind::particle:
      if (source.is_velocity() || (model.fixed(source.index) && !model.carried(source.index))) return 0.0;
      return Tree::named(std::string(scene::split_member(name).owner) + ".v" + name.back());
    case Source::Kind::aggregate: {
      // The rate of a sum is the sum of its terms' rates.
      Aggregates& sums = *scope.aggregates();
      Tree rate = rate_of_change(scope, model, sums.term(source.index));
      if (rate.is_zero()) return rate;
      const Population population = sums.population(source.index);
      return population.of_row ? scope.sum_over_row(rate, population.count) : sums.add(rate, population);
    }
    default: return 0.0;
  }
}

}  // namespace

Tree change_by_others(Scope& scope, const Model& model, const Tree& tree) {
  Tree change;
  for (const std::string& name : tree.names()) {
    if (const Tree rate = rate_of_name(scope, model, name); !rate.is_zero())
      change = change + expr::derivative(tree, name) * rate;
  }
  return change;
}

Tree rate_of_change(Scope& scope, const Model& model, const Tree& tree) {
  Tree rate = expr::derivative(tree, "t") + change_by_others(scope, model, tree);
  // Where there are no particles, x may be a variable.
  for (std::size_t axis = 0; axis < 3 && model.size() > 0; ++axis)
    rate = rate + expr::derivative(tree, own_names[axis]) * Tree::named(own_names[3 + axis]);
  return rate;
}

Tree drift_of(Scope& scope, const Model& model, const Tree& tree) {
  // No author can spell the names that stand in for them.
  const Tree frozen = expr::substitute(tree, [&](std::string_view name) -> std::optional<Tree> {
    const auto reads_it = [&](const expr::Switch& one) { return one.value.reads(name); };
    if (std::ranges::none_of(expr::switches(rate_of_name(scope, model, std::string(name))), reads_it))
      return std::nullopt;
    return Tree::named('=' + std::string(name));
  });
  return expr::substitute(rate_of_change(scope, model, frozen), [](std::string_view name) {
    return name.starts_with('=') ? std::optional(Tree::named(std::string(name.substr(1)))) : std::nullopt;
  });
}

}  // namespace phasebox::physics
