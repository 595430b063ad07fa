#include "physics/quantity.hpp"

#include <algorithm>
#include <utility>

#include "expr/indices.hpp"
#include "physics/aggregates.hpp"
#include "physics/equations.hpp"
#include "physics/rates.hpp"
#include "scene/particles.hpp"

namespace phasebox::physics {
namespace {

using expr::Interval;
using expr::Op;
using expr::Tree;

/// After a name, this stands for its rate. No author can spell it.
constexpr char rate_mark = '~';

/// A tracer's velocity is no part of the state, but the flow has a formula for it.
Tree with_flow_written_out(Scope& scope, const Model& model, const Tree& tree) {
  if (!model.is_flow()) return tree;
  return expr::substitute(tree, [&](std::string_view name) -> std::optional<Tree> {
    const Source source = scope.source_of(name).value_or(Source{});
    const bool own = source.kind == Source::Kind::own;
    if (!source.is_velocity() || (!own && source.kind != Source::Kind::particle)) return std::nullopt;
    Tree velocity = scope.parse(model.contents().flow->velocity[source.part - 3]);
    if (own) return velocity;
    if (model.fixed(source.index)) return 0.0;
    return expr::substitute(velocity, [&](std::string_view part) -> std::optional<Tree> {
      if (scope.source_of(part).value_or(Source{}).kind != Source::Kind::own) return std::nullopt;
      if (part == "m") return model.mass(source.index);
      return Tree::named(std::string(scene::split_member(name).owner).append(".").append(part));
    });
  });
}

}  // namespace

Quantity::Quantity(Scope& scope, const Model& model, const Mobility& mobility, const Tree& tree,
                   const Rows* rows)
    : scope_(scope),
      model_(model),
      mobility_(mobility),
      rows_(rows),
      tree_(with_flow_written_out(scope, model, tree)),
      value_(compile(tree_)) {
  std::vector<bool> varies(value_.listing.size());
  std::vector<bool> cornered(varies.size());
  for (std::size_t i = 0; i < value_.inputs.size(); ++i) varies[i] = value_.inputs[i].varies();
  for (const expr::Instruction& step : value_.listing.instructions) {
    const auto& [op, result, of] = step;
    varies[result] = varies[of[0]] || varies[of[1]] || varies[of[2]];
    cornered[result] = cornered[of[0]] || cornered[of[1]] || cornered[of[2]] ||
                       (varies[result] && (op == Op::min || op == Op::max || op == Op::abs));
    // The product of two ramps is a pulse.
    const bool is_window = op == Op::multiply && of[0] != of[1] && cornered[of[0]] && cornered[of[1]];
    if (is_window || (varies[result] && !value_.listing.is_polynomial(step))) curved_.push_back(result);
  }
  has_corners_ = cornered[value_.listing.outputs.front()] ||
                 std::ranges::any_of(sums_, [](const Sum& sum) { return sum.term->has_corners(); });
}

Quantity::Routine Quantity::compile(const Tree& tree) {
  Routine routine{expr::Listing(std::span(&tree, 1))};
  for (const expr::Node& node : routine.listing.inputs) {
    const bool is_rate = node.name.ends_with(rate_mark);
    Input input =
        node.op == Op::number
            ? Input{.number = node.number}
            : input_for(std::string_view(node.name).substr(0, node.name.size() - (is_rate ? 1 : 0)));
    input.is_rate = is_rate;
    routine.inputs.push_back(input);
  }
  return routine;
}

Quantity::Input Quantity::input_for(std::string_view name) {
  using Kind = Input::Kind;
  const Source source = scope_.source_of(name).value();
  const auto unknown = [&](Kind kind, std::uint32_t node) {
    const ode::Node place = model_.layout().node(node);
    const std::size_t axis = source.part % 3;
    reads_state_ = true;
    reads_velocity_ =
        reads_velocity_ || (source.is_velocity() && source.at(0).kind != Source::Kind::variable);
    return Input{.kind = kind,
                 .index = source.is_velocity() ? place.highest(axis) : place.index(axis),
                 .number = static_cast<double>(source.part)};
  };
  switch (source.kind) {
    case Source::Kind::time: return {.kind = Kind::time};
    case Source::Kind::side: return {.kind = Kind::side, .sides = &scope_.sides()[source.index]};
    case Source::Kind::own: return name == "m" ? Input{.kind = Kind::mass} : unknown(Kind::own, 0);
    case Source::Kind::apart: return unknown(Kind::apart, 0);
    case Source::Kind::particle:
      if (std::ranges::count(named_particles_, source.index) == 0) named_particles_.push_back(source.index);
      return unknown(Kind::unknown, source.index);
    case Source::Kind::variable:
      if (const auto* place = model_.variables().find(source.index))
        return unknown(Kind::unknown, place->node);
      return {.kind = Kind::variable, .index = source.index};
    case Source::Kind::index: return {.kind = Kind::index};
    case Source::Kind::neighbour:
      if (const auto* place = model_.variables().find(source.index)) return unknown(Kind::own, place->node);
      return {.kind = Kind::element, .index = source.index};
    case Source::Kind::aggregate: {
      auto sum = std::ranges::find(sums_, source.index, &Sum::aggregate);
      if (sum == sums_.end()) {
        auto term =
            std::make_unique<Quantity>(scope_, model_, mobility_, scope_.aggregates()->term(source.index));
        sum = sums_.insert(sum, {std::move(term), source.index});
      }
      reads_state_ = true;
      reads_velocity_ = reads_velocity_ || sum->term->reads_velocity();
      return {.kind = Kind::sum, .index = static_cast<std::size_t>(sum - sums_.begin())};
    }
    default: return {.number = *scope_.resolve(name)};
  }
}

template <class Number>
Number Quantity::add_up(const Input& input, const StateOf<Number>& state) {
  const std::pair key(input.index, input.is_rate);
  if (state.sums != nullptr && state.sums->contains(key)) return state.sums->at(key);
  const auto& [term, aggregate] = sums_[input.index];
  const Population& population = scope_.aggregates()->population(aggregate);
  Number sum(0);
  double count = 0;
  for (std::uint32_t i = population.first; i < population.first + population.count; ++i) {
    if (!population.of_row && mobility_.moving_mass[i] == 0) continue;
    sum = sum + (input.is_rate ? term->rate(state, i) : term->value(state, i));
    ++count;
  }
  const Number divisor(population.is_mean ? std::max(count, 1.0) : 1);
  sum = expr::apply(Op::divide, sum, divisor, divisor);
  if (state.sums != nullptr) state.sums->emplace(key, sum);
  return sum;
}

template <class Number>
Number Quantity::read(const Input& input, const StateOf<Number>& state, std::uint32_t row) {
  const auto unknown = [&](std::size_t i) { return input.is_rate ? state.rate(i) : state.value(i); };
  switch (input.kind) {
    case Input::Kind::time: return input.is_rate ? state.pace : state.t;
    case Input::Kind::variable: return Number(state.variables[input.index]);
    case Input::Kind::element: return Number(state.variables[input.index + row]);
    case Input::Kind::index: return Number(row);
    case Input::Kind::unknown: return unknown(input.index);
    case Input::Kind::own: return unknown(input.index + row);
    case Input::Kind::mass: return Number(mobility_.mass[row]);
    case Input::Kind::side: return Number((*input.sides)[input.sides->size() > 1 ? row : 0]);
    case Input::Kind::sum: return add_up(input, state);
    case Input::Kind::apart: {
      const auto [from, to] = rows_->pairs[row];
      if (to < model_.size()) return unknown(input.index + to) - unknown(input.index + from);
      const auto part = static_cast<int>(input.number);
      const double anchor = input.is_rate || part >= 3 ? 0 : rows_->anchors[to - model_.size()][part];
      return Number(anchor) - unknown(input.index + from);
    }
    default: return Number(input.number);
  }
}

template <class Number>
Number Quantity::run(Routine& routine, const StateOf<Number>& state, std::uint32_t row,
                     std::optional<std::pair<expr::Id, Number>> imposed) {
  auto& values = std::get<std::vector<Number>>(routine.values);
  values.resize(routine.listing.size());
  for (std::size_t i = 0; i < routine.inputs.size(); ++i) values[i] = read(routine.inputs[i], state, row);
  if (imposed) values[imposed->first] = imposed->second;
  for (const expr::Instruction& step : routine.listing.instructions) {
    if (!imposed || imposed->first != step.result) values[step.result] = step.perform(values);
  }
  return values[routine.listing.outputs.front()];
}

template <class Number>
Number Quantity::value(const StateOf<Number>& state, std::uint32_t row) {
  return run(value_, state, row);
}

/// By the chain rule, the sum of each partial derivative times the rate of its name.
template <class Number>
Number Quantity::rate(const StateOf<Number>& state, std::uint32_t row) {
  if (!rate_) {
    Tree sum;
    for (const std::string& name : tree_.names()) {
      if (input_for(name).varies()) sum = sum + expr::derivative(tree_, name) * Tree::named(name + rate_mark);
    }
    rate_ = compile(sum);
  }
  return run(*rate_, state, row);
}

template double Quantity::value(const StateOf<double>&, std::uint32_t);
template double Quantity::rate(const StateOf<double>&, std::uint32_t);
template Interval Quantity::value(const StateOf<Interval>&, std::uint32_t);
template Interval Quantity::rate(const StateOf<Interval>&, std::uint32_t);

Quantity* Quantity::derivative() {
  if (std::exchange(derivative_sought_, true) || !reads_state_) return derivative_.get();
  const Tree rate = drift_of(scope_, model_, tree_);
  if (rate.is_zero()) return nullptr;
  // One formula cannot serve both the elements of a row that reach past an end and those that do not.
  const std::size_t elements = rows_ != nullptr ? rows_->elements : 0;
  if (elements == 0 || expr::interior_of(rate, elements, scope_.vocabulary()).count == elements)
    derivative_ = std::make_unique<Quantity>(scope_, model_, mobility_, rate, rows_);
  return derivative_.get();
}

void Quantity::bound_parts(const StateOf<Interval>& state, std::uint32_t row, std::span<Interval> out) {
  run(value_, state, row);
  for (std::size_t k = 0; k < curved_.size(); ++k) out[k] = std::get<1>(value_.values)[curved_[k]];
}

double Quantity::value_with(const StateOf<double>& state, std::uint32_t row, std::size_t part,
                            double part_value) {
  return run<double>(value_, state, row, std::pair(curved_[part], part_value));
}

bool Quantity::is_curved() const {
  return !curved_.empty() || std::ranges::any_of(sums_, [](const Sum& sum) { return sum.term->is_curved(); });
}

bool Quantity::may_jump() const {
  const auto jumps = [](const expr::Instruction& step) {
    return step.op >= Op::mod || (step.op >= Op::sign && step.op <= Op::round);
  };
  return std::ranges::any_of(value_.listing.instructions, jumps) ||
         std::ranges::any_of(sums_, [](const Sum& sum) { return sum.term->may_jump(); });
}

void Quantity::each_term(const std::function<void(Quantity&, std::uint32_t, std::size_t)>& visit) {
  for (std::size_t k = 0; k < sums_.size(); ++k) {
    const Population& population = scope_.aggregates()->population(sums_[k].aggregate);
    for (std::uint32_t i = population.first; i < population.first + population.count; ++i) {
      if (population.of_row || mobility_.moving_mass[i] != 0) visit(*sums_[k].term, i, k);
    }
  }
}

double Quantity::gain(const StateOf<double>& state, std::uint32_t row, std::size_t sum, double change) {
  const Population& population = scope_.aggregates()->population(sums_[sum].aggregate);
  double& total = state.sums->try_emplace({sum, false}, add_up(Input{.index = sum}, state)).first->second;
  const double before = value(state, row);
  const double known = std::exchange(total, total + change / (population.is_mean ? population.count : 1));
  const double after = value(state, row);
  total = known;
  return std::abs(after - before) / change;
}

}  // namespace phasebox::physics
