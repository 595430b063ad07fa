#include "expr/condition.hpp"

#include <algorithm>
#include <cmath>

#include "expr/graph.hpp"
#include "expr/interval.hpp"

namespace phasebox::expr {
namespace {

/// What a node that is a condition stands for.
struct Form {
  Id value;
  std::optional<Id> gate;  ///< Only an instant has one: an equality, or what is made of one.
};

class Translator {
 public:
  Translator(const Tree& tree, const std::function<bool(std::string_view)>& is_held) : root_(g_.add(tree)) {
    for (Id id = 0; id <= root_; ++id) {
      const Node node = g_[id];
      held_.push_back(node.op == Op::name
                          ? is_held(node.name)
                          : std::ranges::all_of(node.operands(), [&](Id of) -> bool { return held_[of]; }));
      levels_.push_back(levels_of(node, held_.back()));
      stepwise_.push_back(levels_.back() || is_staircase(node.op) ||
                          (node.count > 0 && std::ranges::all_of(node.operands(), [&](Id of) -> bool {
                             return stepwise_[of];
                           })));
      forms_.push_back(compares_truths(id) ? std::nullopt : form_of(node, held_.back()));
      reckoned_.push_back(!forms_.back() && !held_.back() && levels_.back() && levels_.back()->low == 0);
      if (reckoned_.back()) forms_.back() = Form{as_flag(id)};
    }
  }

  EventFunction result(const std::function<bool(std::string_view)>& is_held) {
    // One that only assignments can change, or that reckons with truths, has no distance from being true.
    if (reckoned_[root_] || (held_[root_] && forms_[root_] && (is_flag(root_) || is_instant(root_))))
      return {.value = g_.tree(as_flag(root_)), .is_condition = true, .is_inequality = true};
    const Form form =
        g_[root_].op == Op::mod ? equality(root_, g_.number(0)) : forms_[root_].value_or(Form{root_});
    EventFunction event{.value = g_.tree(form.value), .is_condition = forms_[root_].has_value()};
    event.is_inequality = !form.gate && !is_flag(root_);
    event.holds_at_zero = !event.is_inequality || holds_on_edge(root_);
    event.is_unequal = g_[root_].op == Op::unequal;
    event.may_hold_at_zero = event.is_inequality && has_closed_part_;
    if (!form.gate) return event;
    if (!g_.is(*form.gate, 1)) event.gate = g_.tree(*form.gate);
    // A bare mod falls at its zero, whichever way its argument runs.
    event.has_no_direction =
        g_[root_].op == Op::mod ||
        (event.gate && std::ranges::all_of(event.value.names(), [&](const std::string& name) {
           return name == "t" || is_held(name);
         }));
    return event;
  }

 private:
  static bool is_comparison(Op op) { return op >= Op::less && op <= Op::unequal; }
  static bool is_staircase(Op op) { return op == Op::floor || op == Op::round || op == Op::ceil; }
  Id as_flag(Id id) { return g_.choice(id, g_.number(1), g_.number(-1)); }

  /// Bounds on a node that is made of truths and constants alone, as 1 - (x > 1) is.
  std::optional<Interval> levels_of(const Node& node, bool held) const {
    if (node.op == Op::number) return Interval(node.number);
    if (node.op >= Op::less && node.op <= Op::either) return Interval(0, 1);
    if (node.op == Op::sign) return Interval(-1, 1);
    if (held) return Interval::everything();
    std::array<Interval, 3> of{Interval(0, 1)};
    for (std::size_t k = node.op == Op::choose ? 1 : 0; k < node.count; ++k) {
      if (!levels_[node.of[k]]) return std::nullopt;
      of[k] = *levels_[node.of[k]];
    }
    return node.count > 0 ? std::optional(apply(node.op, of[0], of[1], of[2])) : std::nullopt;
  }

  /// As (x > 1) == 0 does, which is how one says "not". The sides of floor(t) != n are equal for a while too.
  bool compares_truths(Id id) const {
    const auto [a, b, c] = g_[id].of;
    if (!is_comparison(g_[id].op) || held_[id]) return false;
    return g_[id].op == Op::unequal ? stepwise_[a] && stepwise_[b] : levels_[a] && levels_[b];
  }

  std::optional<Form> form_of(const Node& node, bool held) {
    const auto [a, b, c] = node.of;
    switch (node.op) {
      case Op::less:
      case Op::less_or_equal:
        has_closed_part_ = has_closed_part_ || (node.op == Op::less_or_equal && !held);
        if (node.op == Op::less_or_equal && g_[a].op == Op::mod && g_.is(b, 0)) return equality(a, b);
        return Form{margin(a, b, node.op == Op::less)};
      case Op::equal: return held ? Form{g_.difference(a, b)} : equality(a, b);
      case Op::unequal: return Form{g_.difference(a, b)};
      case Op::both: return both(a, b);
      case Op::either: return either(a, b);
      case Op::multiply: return forms_[a] && forms_[b] ? std::optional(both(a, b)) : std::nullopt;
      case Op::choose: return forms_[b] || forms_[c] ? std::optional(choice(a, b, c)) : std::nullopt;
      default: return std::nullopt;
    }
  }

  /// The u for which a staircase is floor(u), but at the very edges of its steps.
  std::optional<Id> floor_argument(Id id) {
    const Node node = g_[id];
    if (!is_staircase(node.op)) return std::nullopt;
    return g_.sum(node.of[0], g_.number(node.op == Op::floor ? 0 : node.op == Op::round ? 0.5 : 1));
  }

  /// Of a < b, or a <= b. A staircase is flat, so it is what climbs it that is compared: floor(u) >= 3 is
  /// u >= 3, and floor(u) > 3 is u >= 4.
  Id margin(Id a, Id b, bool strict) {
    const auto first_whole = [&](Id bound, bool beyond) {
      return beyond ? g_.sum(g_.add(Op::floor, {bound}), g_.number(1)) : g_.add(Op::ceil, {bound});
    };
    if (const auto u = floor_argument(b)) return g_.difference(*u, first_whole(a, strict));
    if (const auto u = floor_argument(a)) return g_.difference(first_whole(b, !strict), *u);
    return g_.difference(b, a);
  }

  Form equality(Id a, Id b) {
    for (const auto& [side, other] : {std::pair(a, b), std::pair(b, a)}) {
      const Node node = g_[side];
      if (node.op == Op::mod) return multiples(g_.difference(node.of[0], other), node.of[1]);
      if (!floor_argument(side)) continue;
      if (node.of[0] == other) return multiples(other, g_.number(1));
      return {g_.add(Op::min, {margin(other, side, false), margin(side, other, false)})};
    }
    return {g_.difference(a, b), g_.number(1)};
  }

  /// mod(a, b) only touches zero, and jumps there. This triangle wave passes through, up and down by turns.
  Form multiples(Id a, Id b) {
    const Id nearest = g_.add(Op::round, {g_.quotient(a, b)});
    const Id odd = g_.add(Op::mod, {g_.add(Op::abs, {nearest}), g_.number(2)});
    const Id sense = g_.choice(odd, g_.number(-1), g_.number(1));
    return {g_.product(sense, g_.difference(a, g_.product(b, nearest))), sense};
  }

  /// True if the comparisons that can move in a step all allow their sides to be equal.
  bool holds_on_edge(Id id) const {
    const Node& node = g_[id];
    if (node.op == Op::less || node.op == Op::less_or_equal) return node.op == Op::less_or_equal;
    const std::span<const Id> parts = node.operands().subspan(node.op == Op::choose ? 1 : 0);
    return std::ranges::all_of(parts,
                               [&](Id part) { return held_[part] || is_flag(part) || holds_on_edge(part); });
  }

  bool is_instant(Id id) const { return forms_[id] && forms_[id]->gate; }

  /// A part such as `armed`, `n == 0` or `x != 0` is true or false, and has no distance from being so.
  bool is_flag(Id id) const {
    const Op op = g_[id].op;
    return !forms_[id] || op == Op::unequal || reckoned_[id] ||
           (held_[id] && op != Op::less && op != Op::less_or_equal);
  }

  /// A part's distance from being true, or else one of these two values.
  Id part(Id id, double if_true, double if_false) {
    const Id flag = g_.choice(id, g_.number(if_true), g_.number(if_false));
    if (is_flag(id)) return flag;
    // A counter can rest right on the edge of `n >= 1`.
    return held_[id] ? g_.choice(forms_[id]->value, forms_[id]->value, flag) : forms_[id]->value;
  }

  /// How far from zero a flag stands while it leaves the matter to the other part.
  double aside(Id other) const { return is_flag(other) ? 1 : HUGE_VAL; }

  Form both(Id a, Id b) {
    // Of two equalities, one of the time is the one that passes.
    if (is_instant(b) && (!is_instant(a) || g_.tree(forms_[b]->value).reads("t"))) std::swap(a, b);
    if (is_instant(a)) return {forms_[a]->value, g_.choice(b, *forms_[a]->gate, g_.number(0))};
    return {g_.add(Op::min, {part(a, aside(b), -1), part(b, aside(a), -1)})};
  }

  Form either(Id a, Id b) {
    const Id first = part(a, 1, -aside(b));
    const Id second = part(b, 1, -aside(a));
    if (!is_instant(a) && !is_instant(b)) return {g_.add(Op::max, {first, second})};
    // The nearer to zero, with the sign of their product, changes sign with each.
    const auto times_sign = [&](Id id, Id of) { return g_.product(id, g_.add(Op::sign, {of})); };
    const Id first_is_nearer = g_.add(Op::less, {g_.add(Op::abs, {first}), g_.add(Op::abs, {second})});
    return {g_.choice(first_is_nearer, times_sign(first, second), times_sign(second, first)),
            g_.choice(first_is_nearer, times_sign(gate_of(a), second), times_sign(gate_of(b), first))};
  }

  Form choice(Id condition, Id a, Id b) {
    const auto branch = [&](Id id) { return forms_[id] || g_[id].op == Op::number ? part(id, 1, -1) : id; };
    Form form{g_.choice(condition, branch(a), branch(b))};
    if (is_instant(a) || is_instant(b)) form.gate = g_.choice(condition, gate_of(a), gate_of(b));
    return form;
  }

  Id gate_of(Id id) { return is_instant(id) ? *forms_[id]->gate : g_.number(1); }

  Graph g_;
  Id root_;
  bool has_closed_part_ = false;
  // For each node that was typed:
  std::vector<bool> held_;
  std::vector<std::optional<Interval>> levels_;
  std::vector<bool> stepwise_;  ///< It changes only by jumps.
  std::vector<bool> reckoned_;  ///< It is a truth that is worked out from others by arithmetic.
  std::vector<std::optional<Form>> forms_;
};

}  // namespace

EventFunction event_function(const Tree& tree, const std::function<bool(std::string_view)>& is_held) {
  return Translator(tree, is_held).result(is_held);
}

}  // namespace phasebox::expr
