#pragma once

// An expression after parsing, and the algebra that can be done with it.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expr/error.hpp"

namespace phasebox::expr {

struct Node;

/// It never changes, and is cheap to copy.
class Tree {
 public:
  /// A number. The conversion is implicit, so that one can write 2 * tree.
  Tree(double number = 0);
  static Tree named(std::string_view name);

  /// Its value, if it is a bare number.
  std::optional<double> number() const;
  bool is_zero() const { return number() == 0.0; }

  /// The names that it reads, each once.
  std::vector<std::string> names() const;
  bool reads(std::string_view name) const;
  bool has_calls() const;

  /// True if the two were built alike.
  bool operator==(const Tree& other) const;

  /// Each node comes after its operands, and the root is last. So every walk is a loop, however deep the
  /// tree.
  std::span<const Node> nodes() const;

 private:
  friend class Graph;
  explicit Tree(std::vector<Node> nodes);

  std::shared_ptr<const std::vector<Node>> nodes_;
};

/// A function whose meaning the caller gives, and how many values it takes: three at the most.
struct Call {
  std::string_view name;
  int least = 1;
  int most = 1;
  bool each_counts = false;  ///< Two that are alike stay two.
};

/// sum(e) and mean(e), each perhaps with a generator's name after a comma.
constexpr std::array<Call, 2> over_particles{{{"sum", 1, 2}, {"mean", 1, 2}}};

/// Those, and pre(NAME).
constexpr std::array<Call, 3> in_assignments{{over_particles[0], over_particles[1], {"pre"}}};

/// For a text that names nothing of a scene's; see grammar.hpp. Throws Error.
Tree parse(std::string_view text, std::span<const Call> calls = over_particles);

/// These leave out terms that are 0 and factors that are 1.
Tree operator+(const Tree& a, const Tree& b);
Tree operator-(const Tree& a, const Tree& b);
Tree operator*(const Tree& a, const Tree& b);
Tree operator/(const Tree& a, const Tree& b);
Tree operator-(const Tree& a);

/// Puts a tree in the place of each name for which `replacement` gives one.
Tree substitute(const Tree& tree,
                const std::function<std::optional<Tree>(std::string_view name)>& replacement);

/// Puts a tree in the place of each Call, the innermost first. Calls that are alike are resolved once.
Tree resolve_calls(const Tree& tree,
                   const std::function<Tree(std::string_view name, std::span<const Tree> values)>& meaning);

/// The exact partial derivative. A jump has no slope, and a corner has the mean of the slopes on its sides.
Tree derivative(const Tree& tree, std::string_view name);

/// A place where an expression jumps.
struct Switch {
  Tree value;
  Tree opposite;                  ///< A comparison's other difference, by which `a < b` and `a >= b` are one.
  bool at_whole_numbers = false;  ///< It jumps wherever `value` passes a whole number, and not only at 0.
  bool in_call = false;           ///< It stands inside a sum or a mean.
  /// The bytes of the parsed text that hold it.
  std::size_t offset = 0;
  std::size_t length = 0;

  /// If it is a vector's direction, as vx/hypot(vx, vy) is, `value` is the vector's length. The stand-in is
  /// for one of these parts, and counts only while it is below `loose`.
  std::vector<Tree> parts;
  std::size_t part = 0;
  static constexpr double loose = 1;

  /// A stand-in this near its edge tries out one side, while the value is held right on the edge.
  static constexpr double tried = 0.25;
};

/// One for each comparison, sign, floor, ceil, round and mod.
std::vector<Switch> switches(const Tree& tree);

using StandIn = std::function<std::optional<Tree>(const Switch&)>;

/// Makes the outcome of each switch go by a stand-in for its value, for as long as `holding` is true. The
/// expression is then smooth, since the stand-in keeps to one side. Inner switches come first, and one that
/// gets no stand-in stays as it is.
Tree hold_switches(const Tree& tree, const Tree& holding, const StandIn& stand_in);

/// Spells out the triangle and sawtooth waves asin(sin(u)), acos(cos(u)), atan(tan(u)) and atan2(sin(u),
/// cos(u)). Their edges then show as switches, and their slopes are exact right up to them.
Tree unwound(const Tree& tree);

}  // namespace phasebox::expr
