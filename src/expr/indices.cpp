#include "expr/indices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "expr/grammar.hpp"
#include "expr/graph.hpp"

namespace phasebox::expr {
namespace {

/// Puts `index` for i, and what `neighbour` gives for each such as u[i-1], but not inside a sum.
Tree with_index(const Tree& tree, const Tree& index, const std::function<Tree(Element)>& neighbour) {
  Graph graph;
  std::vector<Id> unchanged;
  for (const Node& node : tree.nodes()) unchanged.push_back(graph.add(node.moved(unchanged)));
  std::size_t next = 0;
  return graph.tree(rebuild(tree, [&](const Node& node) {
    const Id as_it_was = unchanged[next++];
    if (node.op != Op::name) return node.op == Op::call ? as_it_was : graph.add(node);
    const std::optional<Element> element = element_named(node.name);
    if (node.name != "i" && !(element && element->relative)) return as_it_was;
    return rebuild(element ? neighbour(*element) : index, [&](Node part) {
      part.offset = node.offset;
      part.length = node.length;
      return graph.add(part);
    });
  }));
}

}  // namespace

std::optional<std::string> read_index(const Tree& index, const Vocabulary& vocabulary, Element& element) {
  const Tree of_i = substitute(index, [&](std::string_view name) -> std::optional<Tree> {
    const auto constant = vocabulary.constants.find(name);
    if (constant == vocabulary.constants.end()) return std::nullopt;
    return constant->second;
  });
  const bool is_sum = std::ranges::all_of(of_i.nodes(), [](const Node& node) {
    return node.op == Op::number || node.op == Op::add || node.op == Op::subtract ||
           (node.op == Op::name && node.name == "i");
  });
  element.relative = of_i.reads("i");
  if (!is_sum || (element.relative && derivative(of_i, "i").number() != 1.0))
    return "an index is a number, or i plus a number, as in u[7] and u[i - 1]";
  const double number = substitute(of_i, [](std::string_view) { return Tree(); }).number().value();
  // Sliders may give it, as in u[L/dx].
  const double whole = std::round(number);
  if (!(std::abs(number - whole) < 1e-9 && std::abs(whole) < 1e15))
    return "an index is a whole number, not " + base::format_number(number) + "; use floor or round";
  element.index = static_cast<std::int64_t>(whole);
  if (element.relative && std::abs(element.index) > max_reach)
    return fmt::format("this neighbour is too far away; the limit is {} places", max_reach);
  return std::nullopt;
}

Stretch interior_of(const Tree& tree, std::size_t count, const Vocabulary& vocabulary) {
  std::int64_t first = 0;
  auto end = static_cast<std::int64_t>(count);
  const auto skip = [](std::string_view, std::span<const Tree>) { return Tree::named("t"); };
  for (const std::string& name : resolve_calls(tree, skip).names()) {
    const std::optional<Element> element = element_named(name);
    if (!element || !element->relative) continue;
    first = std::max(first, -element->index);
    end = std::min(end, static_cast<std::int64_t>(vocabulary.rows.at(element->row).count) - element->index);
  }
  return first < end ? Stretch{static_cast<std::size_t>(first), static_cast<std::size_t>(end - first)}
                     : Stretch{};
}

Tree at_index(const Tree& tree, std::size_t i, const Vocabulary& vocabulary) {
  return with_index(tree, static_cast<double>(i), [&](Element element) {
    element.relative = false;
    element.index += static_cast<std::int64_t>(i);
    return parse(element.name(), vocabulary);
  });
}

Tree shifted(const Tree& tree, std::size_t by) {
  return with_index(tree, Tree::named("i") + static_cast<double>(by), [&](Element element) {
    element.index += static_cast<std::int64_t>(by);
    return Tree::named(element.name());
  });
}

Tree rate_of_change(const Tree& tree, const Vocabulary& vocabulary) {
  if (tree.has_calls()) throw Error("an end that has a sum or a mean has no velocity", 0, 0);
  Tree rate = derivative(tree, "t");
  for (const std::string& name : tree.names()) {
    if (name == "t" || vocabulary.constants.contains(name)) continue;
    const std::size_t dot = name.find('.');
    const std::string velocity =
        dot == std::string::npos ? name + ".v" : std::string(name).insert(dot + 1, "v");
    rate = rate + derivative(tree, name) * Tree::named(velocity);
  }
  return rate;
}

}  // namespace phasebox::expr
