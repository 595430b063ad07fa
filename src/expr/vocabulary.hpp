#pragma once

// What the names of a scene mean to the parser, which writes each named formula out where it is used.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace phasebox::expr {

/// A name for an expression, `r = hypot(x, y)`, or with arguments a function, `f(u, w) = u*(1 - w)`.
struct Definition {
  std::string name;
  std::vector<std::string> arguments;
  std::string text;

  std::string left_side() const;
  bool operator==(const Definition&) const = default;
};

/// Reads `r` or `f(u, w)`, and leaves the text empty. Throws Error.
Definition parse_left_side(std::string_view text);

/// Unknowns that are numbered, u[0] to u[count - 1].
struct RowShape {
  std::size_t count = 1;
  /// What lies before the first and after the last. Without them the row closes into a ring.
  std::optional<std::array<std::string, 2>> ends = std::array<std::string, 2>{"0", "0"};

  bool operator==(const RowShape&) const = default;
};

/// How far from `i` an index may reach.
constexpr std::int64_t max_reach = 1000;

/// One of a row. In a tree it is a name like any other, in one spelling: `u[7]`, `u[i-1].v`.
struct Element {
  std::string row;
  std::int64_t index = 0;
  bool relative = false;  ///< The index is added to `i`.
  bool is_velocity = false;

  std::string name() const;
};

/// Nothing for any other name.
std::optional<Element> element_named(std::string_view name);

struct Vocabulary {
  std::map<std::string, double, std::less<>> constants;  ///< The parameters.
  std::set<std::string, std::less<>> variables;
  std::map<std::string, Definition, std::less<>> formulas;
  std::map<std::string, RowShape, std::less<>> rows;

  bool has(std::string_view name) const {
    return constants.contains(name) || variables.contains(name) || formulas.contains(name) ||
           rows.contains(name);
  }
};

}  // namespace phasebox::expr
