#include "expr/machine.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace phasebox::expr {
namespace {

template <Op op>
[[gnu::flatten]] double apply_known(double a) {
  return apply(op, a, a, a);
}

/// For each operation up to the last costly one, so that it need not be chosen again at every call.
constexpr auto known_functions = []<std::size_t... K>(std::index_sequence<K...>) {
  return std::array{&apply_known<static_cast<Op>(K)>...};
}(std::make_index_sequence<static_cast<std::size_t>(Op::log) + 1>());

}  // namespace

/// Rounding is as if each operation were done by itself: 1 and -1 multiply exactly, and adding -0 changes
/// nothing.
class Machine::Compiler {
 public:
  Compiler(Machine& machine, const Listing& listing, const Resolver& resolve)
      : machine_(machine), listing_(listing), places_(listing.size()) {
    for (std::size_t i = 0; i < listing.inputs.size(); ++i) {
      const Node& node = listing.inputs[i];
      places_[i] = node.op == Op::number ? number(node.number) : place_of(node, resolve);
    }
    machine.steps_.reserve(listing.instructions.size());  // Steps point at each other.
    const std::vector<bool> needed = find_needed();
    for (const Instruction& instruction : listing.instructions) {
      if (needed[instruction.result]) emit(instruction);
    }
    for (const Id output : listing.outputs) machine.outputs_.push_back(places_[output]);
  }

 private:
  /// left times right, or times `factor` if there is no right.
  struct Product {
    Id left;
    std::optional<Id> right;
    double factor = 1;
  };

  const double* number(double value) { return &machine_.numbers_.emplace_back(value); }
  bool is_number(Id id) const { return id < listing_.inputs.size() && listing_.inputs[id].op == Op::number; }

  /// A value, times 1 or -1, as one term of a sum.
  Product term(Id id, double sign) const {
    if (id < listing_.inputs.size()) return {id, {}, sign};
    const auto& [op, result, of] = listing_.instructions[id - listing_.inputs.size()];
    if (op == Op::negate) return {of[0], {}, -sign};
    if (op != Op::multiply) return {id, {}, sign};
    if (is_number(of[0])) return {of[1], {}, sign * listing_.inputs[of[0]].number};
    if (is_number(of[1])) return {of[0], {}, sign * listing_.inputs[of[1]].number};
    return sign > 0 ? Product{of[0], of[1]} : Product{id, {}, sign};
  }

  /// None if it is no sum or product.
  std::vector<Product> terms(const Instruction& instruction) const {
    const auto& [op, result, of] = instruction;
    if (op == Op::negate || op == Op::multiply) return {term(result, 1)};
    if (op == Op::add || op == Op::subtract) return {term(of[0], 1), term(of[1], op == Op::add ? 1 : -1)};
    return {};
  }

  /// A product that only sums use needs no step of its own.
  std::vector<bool> find_needed() const {
    std::vector<bool> needed(listing_.size());
    for (const Id output : listing_.outputs) needed[output] = true;
    for (const Instruction& instruction : listing_.instructions | std::views::reverse) {
      if (!needed[instruction.result]) continue;
      const std::vector<Product> products = terms(instruction);
      for (const Product& product : products)
        needed[product.left] = needed[product.right.value_or(product.left)] = true;
      for (const Id operand : instruction.of) needed[operand] = needed[operand] || products.empty();
    }
    return needed;
  }

  void emit(const Instruction& instruction) {
    const auto& [op, result, of] = instruction;
    Step step{{places_[of[0]], places_[of[1]], places_[of[2]]}, op};
    if (const std::vector<Product> products = terms(instruction); !products.empty()) {
      step = {{nullptr, nullptr, minus_zero_, one_}, Op::add};
      for (std::size_t k = 0; k < products.size(); ++k) {
        const auto& [left, right, factor] = products[k];
        step.of[2 * k] = places_[left];
        step.of[2 * k + 1] = right ? places_[*right] : factor == 1 ? one_ : number(factor);
      }
    }
    if (is_costly_function(op)) step.function = known_functions.at(static_cast<std::size_t>(op));
    if (!machine_.steps_.empty()) go_on_from(&machine_.steps_.back().value, step);
    places_[result] = &machine_.steps_.emplace_back(step).value;
  }

  static void go_on_from(const double* before, Step& step) {
    auto& [a, b, c, d] = step.of;
    if (step.op == Op::add && (c == before || d == before)) step.of = {c, d, a, b};
    if (step.op == Op::add && b == before) std::swap(a, b);
    if (a == before) a = nullptr;
  }

  Machine& machine_;
  const Listing& listing_;
  std::vector<const double*> places_;
  const double* one_ = number(1);
  const double* minus_zero_ = number(-0.0);
};

Machine::Machine(const Listing& listing, const Resolver& resolve) { Compiler(*this, listing, resolve); }

bool Machine::send(std::size_t formula, std::size_t index) {
  const auto step = std::ranges::find(steps_, outputs_[formula], [](const Step& one) { return &one.value; });
  if (step == steps_.end() || step->sent_to >= 0) return false;
  step->sent_to = static_cast<std::int32_t>(index);
  return true;
}

[[gnu::flatten]] double Machine::Step::perform(double a) const { return apply(op, a, *of[1], *of[2]); }

}  // namespace phasebox::expr
